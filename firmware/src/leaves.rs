//! The tree's leaves, for any [`Hardware`].
//!
//! A leaf that waits for an input says [`Wake::OnEvent`], as the main loop ticks after each interrupt.

use bt_core::{WrappingDeadline, prelude::*};

use crate::hardware::{Hardware, Input, Output};

/// What the leaves act on during one tick.
pub struct Context<'a, H> {
    /// Microseconds, which wrap.
    pub counter: u32,
    pub hardware: &'a mut H,
}

impl<H> Clock for Context<'_, H> {
    fn now(&self) -> Timestamp {
        Timestamp::from_micros(self.counter.into())
    }
}

fn until(done: bool) -> Status {
    if done { Status::Success } else { Status::Running }
}

/// Waits for over-current.
#[derive(Action)]
pub struct Over;

impl<H: Hardware> Tick<Context<'_, H>> for Over {
    fn tick(&mut self, cx: &mut Context<H>) -> Status {
        until(cx.hardware.is_high(Input::OverCurrent))
    }

    fn next_tick(&mut self, _: &mut Context<H>) -> Wake {
        Wake::OnEvent
    }
}

/// Waits for the battery to fall below a level.
#[derive(Action)]
pub struct BatteryBelow {
    millivolts: u16,
}

impl<H: Hardware> Tick<Context<'_, H>> for BatteryBelow {
    fn tick(&mut self, cx: &mut Context<H>) -> Status {
        until(cx.hardware.battery_millivolts() < self.millivolts)
    }

    fn next_tick(&mut self, _: &mut Context<H>) -> Wake {
        Wake::OnEvent
    }
}

/// Waits for the battery to rise above a level.
#[derive(Action)]
pub struct BatteryAbove {
    millivolts: u16,
}

impl<H: Hardware> Tick<Context<'_, H>> for BatteryAbove {
    fn tick(&mut self, cx: &mut Context<H>) -> Status {
        until(cx.hardware.battery_millivolts() > self.millivolts)
    }

    fn next_tick(&mut self, _: &mut Context<H>) -> Wake {
        Wake::OnEvent
    }
}

/// Waits until an input has been high for some time without a break.
#[derive(Action)]
pub struct Held {
    input: Input,
    micros: u32,
    #[bt(state)]
    is_high: bool,
    #[bt(state)]
    due: WrappingDeadline<1>,
}

impl<H: Hardware> Tick<Context<'_, H>> for Held {
    fn tick(&mut self, cx: &mut Context<H>) -> Status {
        if !self.is_high {
            self.due = WrappingDeadline::after(cx.now(), self.micros.into());
        }
        self.is_high = cx.hardware.is_high(self.input);
        until(self.is_high && self.due.is_due(cx.now()))
    }

    fn next_tick(&mut self, cx: &mut Context<H>) -> Wake {
        if self.is_high { self.due.wake(cx.now()) } else { Wake::OnEvent }
    }
}

/// Flashes a lamp until it is halted, and leaves it off.
#[derive(Action)]
pub struct Blink {
    lamp: Output,
    micros: u32,
    #[bt(state)]
    due: WrappingDeadline<1>,
}

impl<H: Hardware> Tick<Context<'_, H>> for Blink {
    fn start(&mut self, cx: &mut Context<H>) {
        self.due = WrappingDeadline::after(cx.now(), 0);
    }

    fn tick(&mut self, cx: &mut Context<H>) -> Status {
        if self.due.is_due(cx.now()) {
            self.due = WrappingDeadline::after(cx.now(), self.micros.into());
            cx.hardware.toggle(self.lamp);
        }
        Status::Running
    }

    fn stop(&mut self, cx: &mut Context<H>) {
        cx.hardware.set(self.lamp, false);
    }

    fn next_tick(&mut self, cx: &mut Context<H>) -> Wake {
        self.due.wake(cx.now())
    }
}

/// Runs the motor until a volume has passed. It polls the flow meter.
#[derive(Action)]
pub struct Pump {
    millilitres: u16,
    #[bt(state)]
    first_reading: u16,
}

impl<H: Hardware> Tick<Context<'_, H>> for Pump {
    fn start(&mut self, cx: &mut Context<H>) {
        self.first_reading = cx.hardware.millilitres();
        cx.hardware.set(Output::Motor, true);
    }

    fn tick(&mut self, cx: &mut Context<H>) -> Status {
        until(cx.hardware.millilitres().wrapping_sub(self.first_reading) >= self.millilitres)
    }

    fn stop(&mut self, cx: &mut Context<H>) {
        cx.hardware.set(Output::Motor, false);
    }
}

#[derive(Action)]
pub struct OpenValve;

impl<H: Hardware> Tick<Context<'_, H>> for OpenValve {
    fn tick(&mut self, cx: &mut Context<H>) -> Status {
        cx.hardware.set(Output::Valve, true);
        Status::Success
    }
}

#[derive(Action)]
pub struct CloseValve;

impl<H: Hardware> Tick<Context<'_, H>> for CloseValve {
    fn tick(&mut self, cx: &mut Context<H>) -> Status {
        cx.hardware.set(Output::Valve, false);
        Status::Success
    }
}
