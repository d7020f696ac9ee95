//! The simulated robot of `examples/dock.rs`, on embassy. The images in `bin` control it. See `docs/async.md`.

#![no_std]

use core::cell::Cell;
use core::future::pending;

use embassy_futures::yield_now;
use embassy_sync::blocking_mutex::raw::{CriticalSectionRawMutex, NoopRawMutex};
use embassy_sync::mutex::Mutex;
use embassy_sync::signal::Signal;
use embassy_time::{Duration, Instant, MockDriver, Timer};
use embedded_hal_async::i2c::{ErrorKind, ErrorType, I2c, NoAcknowledgeSource, Operation};
use pump::platform::{print_number, system};

pub type Button = Signal<CriticalSectionRawMutex, ()>;
pub type SharedBus<'a> = Mutex<NoopRawMutex, Bus<'a>>;

/// As an interrupt would signal it.
pub static EMERGENCY_STOP: Button = Signal::new();

/// The robot docks twice, and the second time is stopped.
pub const DOCKINGS: u8 = 2;
const STOPPED_AT: Instant = Instant::from_millis(260);

/// Moves the clock on by a millisecond whenever the robot has nothing to do, and presses the button.
#[embassy_executor::task]
pub async fn world() {
    for millis in 0..1_000 {
        if Instant::from_millis(millis) == STOPPED_AT {
            EMERGENCY_STOP.signal(());
        }
        // More turns than the robot's task ever takes in one instant.
        for _ in 0..8 {
            yield_now().await;
        }
        MockDriver::get().advance(Duration::from_millis(1));
    }
    system::exit(false);
}

/// Prints the time in microseconds, a text and perhaps a number, without `core::fmt`.
#[inline(never)]
pub fn say(text: &str, number: Option<u16>) {
    let Some(mut print) = system::console() else { system::exit(false) };
    print_number(&mut print, Instant::now().as_micros() as u32);
    print(b" ");
    print(text.as_bytes());
    number.into_iter().for_each(|number| print_number(&mut print, number.into()));
    print(b"\n");
}

/// What a controller tells of one docking.
#[inline(never)]
pub fn report(has_docked: bool, mm: u16, fault: Option<ErrorKind>) {
    say(if has_docked { "docked at " } else { "stopped at " }, Some(mm));
    if fault.is_some() {
        say("after a fault", None);
    }
}

pub fn finish() -> ! {
    system::report_stack();
    system::exit(true)
}

#[derive(Default)]
pub struct Motor {
    speed: Cell<i8>,
}

impl Motor {
    /// It turns until the guard is dropped.
    pub fn turn(&self, speed: i8) -> Turning<'_> {
        self.set(speed);
        Turning(self)
    }

    #[inline(never)]
    fn set(&self, speed: i8) {
        self.speed.set(speed);
        say("motor ", Some(speed.unsigned_abs().into()));
    }
}

pub struct Turning<'a>(&'a Motor);

impl Drop for Turning<'_> {
    fn drop(&mut self) {
        self.0.set(0);
    }
}

/// An I2C bus with a range finder on it. The fourth read hangs, and every seventh fails.
pub struct Bus<'a> {
    motor: &'a Motor,
    mm: u16,
    reads: u8,
}

impl<'a> Bus<'a> {
    pub fn new(motor: &'a Motor) -> SharedBus<'a> {
        Mutex::new(Self { motor, mm: 200, reads: 0 })
    }
}

impl ErrorType for Bus<'_> {
    type Error = ErrorKind;
}

impl I2c for Bus<'_> {
    async fn transaction(&mut self, _: u8, operations: &mut [Operation<'_>]) -> Result<(), ErrorKind> {
        self.reads += 1;
        if self.reads == 4 {
            say("the bus hangs", None);
            pending::<()>().await;
        }
        Timer::after_millis(2).await;
        if self.reads.is_multiple_of(7) {
            say("the sensor does not answer", None);
            return Err(ErrorKind::NoAcknowledge(NoAcknowledgeSource::Address));
        }
        self.mm -= u16::from(self.motor.speed.get().unsigned_abs() / 2);
        say("range ", Some(self.mm));
        if let [.., Operation::Read([high, low])] = operations {
            [*high, *low] = self.mm.to_be_bytes();
        }
        Ok(())
    }
}

/// The range finder's driver.
pub async fn read_range(bus: &SharedBus<'_>) -> Result<u16, ErrorKind> {
    let mut bytes = [0; 2];
    bus.lock().await.write_read(0x29, &[0x1e], &mut bytes).await?;
    Ok(u16::from_be_bytes(bytes))
}
