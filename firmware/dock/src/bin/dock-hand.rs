//! The robot, run by a `select` that does what the tree does.

#![no_std]
#![no_main]

use dock::{Bus, DOCKINGS, EMERGENCY_STOP, Motor, SharedBus};
use embassy_executor::Spawner;
use embassy_futures::select::select;
use embassy_time::{Duration, TimeoutError, Timer, with_timeout};
use embedded_hal_async::i2c::ErrorKind;

async fn approach(bus: &SharedBus<'_>, mm: &mut u16, fault: &mut Option<ErrorKind>) {
    loop {
        Timer::after_millis(20).await;
        for _ in 0..3 {
            match with_timeout(Duration::from_millis(10), dock::read_range(bus)).await {
                Ok(Ok(reading)) => {
                    *mm = reading;
                    if reading < 30 {
                        return;
                    }
                    break;
                }
                Ok(Err(error)) => *fault = Some(error),
                Err(TimeoutError) => {}
            }
        }
    }
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    dock::world().into_iter().for_each(|world| spawner.spawn(world));
    for _ in 0..DOCKINGS {
        let motor = Motor::default();
        let bus = Bus::new(&motor);
        let mut mm = 0;
        let mut fault = None;
        let turning = motor.turn(40);
        let first = select(EMERGENCY_STOP.wait(), approach(&bus, &mut mm, &mut fault)).await;
        drop(turning);
        dock::report(first.is_second(), mm, fault);
    }
    dock::finish()
}
