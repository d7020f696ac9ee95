//! All of the robot's firmware but a controller. Sizes are measured above this.

#![no_std]
#![no_main]

use dock::{Bus, EMERGENCY_STOP, Motor};
use embassy_executor::Spawner;

/// Calls each driver once, so that neither controller is charged for them.
#[embassy_executor::main]
async fn main(spawner: Spawner) {
    dock::world().into_iter().for_each(|world| spawner.spawn(world));
    let motor = Motor::default();
    let bus = Bus::new(&motor);
    let turning = motor.turn(40);
    let reading = dock::read_range(&bus).await;
    EMERGENCY_STOP.wait().await;
    drop(turning);
    dock::report(reading.is_ok(), reading.unwrap_or(0), reading.err());
    dock::finish()
}
