//! The robot, run by the tree of `examples/dock.rs`.

#![no_std]
#![no_main]

use core::future::pending;
use core::time::Duration;

use bt_core::prelude::*;
use bt_core::task::{Driver, Slots, Stack, pinned};
use dock::{Bus, Button, DOCKINGS, EMERGENCY_STOP, Motor, SharedBus};
use embassy_executor::Spawner;
use embassy_time::{Instant, Timer};
use embedded_hal_async::i2c::ErrorKind;

#[action]
async fn range(cx: &SharedBus<'_>) -> Result<u16, ErrorKind> {
    dock::read_range(cx).await
}

#[action]
async fn drive(speed: i8, cx: &Motor) {
    let _turning = cx.turn(speed);
    pending().await
}

#[action]
async fn emergency_stop(cx: &Button) {
    cx.wait().await;
}

#[derive(Blackboard, Default)]
struct Keys {
    mm: u16,
    fault: Option<ErrorKind>,
}

bt! {
    #[bt(deadline_unit = 1us)]
    tree Dock for Keys { include "../../examples/trees/dock.bt" }
}

#[derive(Slots)]
struct Context<'a> {
    range: Stack<'a, range>,
    drive: Stack<'a, drive>,
    emergency_stop: Stack<'a, emergency_stop>,
}

impl Clock for Context<'_> {
    fn now(&self) -> Timestamp {
        Timestamp::from_micros(Instant::now().as_micros())
    }
}

#[embassy_executor::main]
async fn main(spawner: Spawner) {
    dock::world().into_iter().for_each(|world| spawner.spawn(world));
    for _ in 0..DOCKINGS {
        let motor = Motor::default();
        let bus = Bus::new(&motor);
        let mut cx = Context {
            range: pinned!(range, &bus),
            drive: pinned!(drive, &motor),
            emergency_stop: pinned!(emergency_stop, &EMERGENCY_STOP),
        };
        let mut keys = Keys::default();
        let mut driver = Driver::new(Duration::from_millis(10));
        let status = driver.run(&mut Dock::new(), &mut keys, &mut cx, Timer::after_micros).await;
        dock::report(status.is_success(), keys.mm, keys.fault);
    }
    dock::finish()
}
