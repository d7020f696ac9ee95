//! The tree's leaves, for any [`Hardware`].
//!
//! A leaf that waits for an input says [`Wake::OnEvent`], as the main loop ticks after each interrupt.

use bt_core::prelude::*;

use crate::hardware::{Hardware, Input, Output};

/// What the leaves act on during one tick.
pub struct Context<'a, H> {
    pub now: Timestamp,
    pub hardware: &'a mut H,
}

impl<H> Context<'_, H> {
    /// Adding a `Duration` that is not a constant would take a wide multiplication and a division.
    fn after(&self, micros: u32) -> Timestamp {
        Timestamp::from_micros(self.now.as_micros() + u64::from(micros))
    }
}

impl<H> Clock for Context<'_, H> {
    fn now(&self) -> Timestamp {
        self.now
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
    /// Zero while the input is low.
    #[bt(state)]
    due: Timestamp,
}

impl<H: Hardware> Tick<Context<'_, H>> for Held {
    fn tick(&mut self, cx: &mut Context<H>) -> Status {
        if !cx.hardware.is_high(self.input) {
            self.due = Timestamp::ZERO;
            return Status::Running;
        }
        if self.due == Timestamp::ZERO {
            self.due = cx.after(self.micros);
        }
        until(cx.now >= self.due)
    }

    fn next_tick(&mut self, _: &mut Context<H>) -> Wake {
        if self.due == Timestamp::ZERO { Wake::OnEvent } else { Wake::At(self.due) }
    }
}

/// Flashes a lamp until it is halted, and leaves it off.
#[derive(Action)]
pub struct Blink {
    lamp: Output,
    micros: u32,
    #[bt(state)]
    due: Timestamp,
}

impl<H: Hardware> Tick<Context<'_, H>> for Blink {
    fn tick(&mut self, cx: &mut Context<H>) -> Status {
        if cx.now >= self.due {
            self.due = cx.after(self.micros);
            cx.hardware.toggle(self.lamp);
        }
        Status::Running
    }

    fn stop(&mut self, cx: &mut Context<H>) {
        cx.hardware.set(self.lamp, false);
    }

    fn next_tick(&mut self, _: &mut Context<H>) -> Wake {
        Wake::At(self.due)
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
