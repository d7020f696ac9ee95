//! A robot docks, on tokio. Its range finder fails now and then, one read hangs, and it has an emergency stop.
//!
//! `firmware/dock` runs the same tree on a Cortex-M0, with embassy and no allocator.

use std::future::pending;
use std::sync::Arc;
use std::sync::atomic::{AtomicI8, AtomicU16, Ordering::Relaxed};
use std::time::Duration;

use bt_core::prelude::*;
use bt_core::task::{Driver, Heap, Slots, boxed};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep};

/// The simulated hardware.
struct Robot {
    switched_on: Instant,
    speed: AtomicI8,
    mm: AtomicU16,
    reads: AtomicU16,
    button: Notify,
}

impl Robot {
    fn new() -> Arc<Self> {
        let switched_on = Instant::now();
        Arc::new(Self { switched_on, speed: 0.into(), mm: 200.into(), reads: 0.into(), button: Notify::new() })
    }

    fn say(&self, what: impl std::fmt::Display) {
        println!("{:4} ms  {what}", self.switched_on.elapsed().as_millis());
    }

    fn set_speed(&self, speed: i8) {
        self.speed.store(speed, Relaxed);
        self.say(format_args!("motor at {speed}"));
    }

    /// The fourth read hangs, and every seventh fails.
    async fn read_range_finder(&self) -> Result<[u8; 2], BusError> {
        let read = self.reads.fetch_add(1, Relaxed) + 1;
        if read == 4 {
            self.say("the bus hangs");
            pending::<()>().await;
        }
        sleep(Duration::from_millis(2)).await;
        if read.is_multiple_of(7) {
            self.say("the sensor does not answer");
            return Err(BusError::NoAcknowledge);
        }
        self.mm.fetch_sub(u16::from(self.speed.load(Relaxed).unsigned_abs() / 2), Relaxed);
        Ok(self.mm.load(Relaxed).to_be_bytes())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum BusError {
    NoAcknowledge,
}

/// Stops the motor when it is dropped.
struct Turning<'a>(&'a Robot);

impl Drop for Turning<'_> {
    fn drop(&mut self) {
        self.0.set_speed(0);
    }
}

#[action]
async fn range(cx: Arc<Robot>) -> Result<u16, BusError> {
    let mm = u16::from_be_bytes(cx.read_range_finder().await?);
    cx.say(format_args!("{mm} mm to go"));
    Ok(mm)
}

/// Drives until it is halted.
#[action]
async fn drive(speed: i8, cx: Arc<Robot>) {
    cx.set_speed(speed);
    let _turning = Turning(&cx);
    pending().await
}

#[action]
async fn emergency_stop(cx: Arc<Robot>) {
    cx.button.notified().await;
}

#[derive(Blackboard, Debug, Default, PartialEq)]
struct Keys {
    mm: u16,
    fault: Option<BusError>,
}

bt! { tree Dock for Keys { include "examples/trees/dock.bt" } }

#[derive(Slots)]
struct Context {
    origin: Instant,
    range: Heap<'static, range>,
    drive: Heap<'static, drive>,
    emergency_stop: Heap<'static, emergency_stop>,
}

impl Clock for Context {
    fn now(&self) -> Timestamp {
        self.origin.elapsed().into()
    }
}

async fn dock(robot: Arc<Robot>) -> (Status, Keys) {
    let mut cx = Context {
        origin: robot.switched_on,
        range: boxed!(range, robot.clone()),
        drive: boxed!(drive, robot.clone()),
        emergency_stop: boxed!(emergency_stop, robot),
    };
    let mut keys = Keys::default();
    let timer = |micros| sleep(Duration::from_micros(micros));
    let status = Driver::new(Duration::from_millis(10)).run(&mut Dock::new(), &mut keys, &mut cx, timer).await;
    (status, keys)
}

/// Starts a docking as a task of its own, and lets it run for a while.
async fn under_way(robot: &Arc<Robot>) -> tokio::task::JoinHandle<(Status, Keys)> {
    let task = tokio::spawn(dock(robot.clone()));
    sleep(Duration::from_millis(50)).await;
    assert_eq!(robot.speed.load(Relaxed), 40);
    task
}

async fn story() {
    println!("It docks, though one read hangs and one fails:");
    let robot = Robot::new();
    let outcome = under_way(&robot).await.await.unwrap();
    assert_eq!(outcome, (Status::Success, Keys { mm: 20, fault: Some(BusError::NoAcknowledge) }));
    assert_eq!((robot.speed.load(Relaxed), robot.switched_on.elapsed().as_millis()), (0, 210));

    println!("Someone presses the emergency stop:");
    let robot = Robot::new();
    let task = under_way(&robot).await;
    robot.button.notify_one();
    assert_eq!(task.await.unwrap(), (Status::Failure, Keys { mm: 160, fault: None }));
    assert_eq!((robot.speed.load(Relaxed), robot.switched_on.elapsed().as_millis()), (0, 50));

    println!("Its task is aborted:");
    let robot = Robot::new();
    let task = under_way(&robot).await;
    task.abort();
    assert!(task.await.is_err_and(|error| error.is_cancelled()));
    assert_eq!(robot.speed.load(Relaxed), 0);
}

fn main() -> std::io::Result<()> {
    // A paused clock jumps over each sleep, so the story is the same on every run.
    tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build()?.block_on(story());
    Ok(())
}
