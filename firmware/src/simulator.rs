//! A simulated board, and the main loop that runs a controller on it.
//!
//! The pins and meters are never inlined, so each image has one copy of them and the optimiser
//! cannot tell a controller what they will read.

use core::convert::Infallible;

use embedded_hal::digital::{ErrorType, InputPin, OutputPin, StatefulOutputPin};

use crate::Controller;
use crate::hardware::{Hardware, Input, Output};

/// The timer wakes the processor only on multiples of this.
pub const TICK_MILLIS: u32 = 10;

/// A first reading of the counter, 100 ms before it wraps.
pub const BEFORE_WRAP: u32 = 0_u32.wrapping_sub(100_000);

/// Something that happens to the board. All inputs start low, the battery full and the pipe clear.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    High(Input),
    Low(Input),
    Battery(u16),
    Blocked(bool),
    PowerOff,
}

/// Changes in order, each with its time in milliseconds.
pub type Story = [(u32, Change)];

/// Visits each of the controller's states, and outlasts a second wrap of the counter.
pub const LONG_STORY: &Story = &[
    // A dry spell that is too short, then watering.
    (0, Change::High(Input::DrySoil)),
    (400, Change::Low(Input::DrySoil)),
    (1_000, Change::High(Input::DrySoil)),
    // No flow, when the lock-out ends.
    (10_000, Change::Blocked(true)),
    // A fault in the next watering. The first press is too short to clear it.
    (7_310_000, Change::High(Input::OverCurrent)),
    (7_310_100, Change::Low(Input::OverCurrent)),
    (7_311_000, Change::High(Input::Button)),
    (7_312_000, Change::Low(Input::Button)),
    (7_313_000, Change::High(Input::Button)),
    (7_316_000, Change::Low(Input::Button)),
    // The battery holds up the watering after that, until it is well charged.
    (10_900_000, Change::Battery(3200)),
    (10_920_000, Change::Battery(3400)),
    (10_930_000, Change::Battery(3600)),
    (10_930_000, Change::Blocked(false)),
    (10_940_000, Change::PowerOff),
];

pub struct Board<'a> {
    millis: u32,
    inputs: [bool; 3],
    outputs: [bool; 4],
    millivolts: u16,
    millilitres: u16,
    blocked: bool,
    on_edge: &'a mut dyn FnMut(u32, Output, bool),
}

impl<'a> Board<'a> {
    /// `on_edge` hears each change of an output, with its time in milliseconds.
    pub fn new(on_edge: &'a mut dyn FnMut(u32, Output, bool)) -> Self {
        let inputs = [false; 3];
        let outputs = [false; 4];
        Self { millis: 0, inputs, outputs, millivolts: 3700, millilitres: 0, blocked: false, on_edge }
    }

    /// The main loop: a step, then sleep until the time that it asked for or an interrupt.
    pub fn run(&mut self, controller: &mut impl Controller, mut story: &Story, first_reading: u32) {
        let mut sleep = 0;
        while self.sleep(sleep, &mut story) {
            sleep = controller.step(first_reading.wrapping_add(self.millis.wrapping_mul(1_000)), self);
            self.pass_tick();
        }
    }

    /// Passes the rest of `micros`, of which one tick has gone. Says whether there is still power.
    #[inline(never)]
    fn sleep(&mut self, mut micros: u32, story: &mut &Story) -> bool {
        loop {
            micros = micros.saturating_sub(TICK_MILLIS * 1_000);
            while let [(time, change), rest @ ..] = *story
                && *time <= self.millis
            {
                match *change {
                    Change::High(input) => self.inputs[input as usize] = true,
                    Change::Low(input) => self.inputs[input as usize] = false,
                    Change::Battery(millivolts) => self.millivolts = millivolts,
                    Change::Blocked(blocked) => self.blocked = blocked,
                    Change::PowerOff => return false,
                }
                (*story, micros) = (rest, 0);
            }
            if micros == 0 {
                return true;
            }
            self.pass_tick();
        }
    }

    #[inline(never)]
    fn pass_tick(&mut self) {
        let flows = self.outputs[Output::Valve as usize] && self.outputs[Output::Motor as usize] && !self.blocked;
        self.millilitres = self.millilitres.wrapping_add(flows.into());
        self.millis += TICK_MILLIS;
    }

    #[inline(never)]
    fn read(&self, input: Input) -> bool {
        core::hint::black_box(self.inputs[input as usize])
    }

    #[inline(never)]
    fn write(&mut self, output: Output, high: bool) {
        if core::mem::replace(&mut self.outputs[output as usize], high) != high {
            (self.on_edge)(self.millis, output, high);
        }
    }

    #[inline(never)]
    fn flip(&mut self, output: Output) {
        self.write(output, !self.outputs[output as usize]);
    }
}

impl Hardware for Board<'_> {
    fn input(&mut self, input: Input) -> impl InputPin<Error = Infallible> {
        Pin(self, input)
    }

    fn output(&mut self, output: Output) -> impl StatefulOutputPin<Error = Infallible> {
        Pin(self, output)
    }

    #[inline(never)]
    fn battery_millivolts(&mut self) -> u16 {
        core::hint::black_box(self.millivolts)
    }

    #[inline(never)]
    fn millilitres(&mut self) -> u16 {
        core::hint::black_box(self.millilitres)
    }
}

struct Pin<'a, 'b, Name>(&'a mut Board<'b>, Name);

impl<Name> ErrorType for Pin<'_, '_, Name> {
    type Error = Infallible;
}

impl InputPin for Pin<'_, '_, Input> {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        Ok(self.0.read(self.1))
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        Ok(!self.0.read(self.1))
    }
}

impl OutputPin for Pin<'_, '_, Output> {
    fn set_low(&mut self) -> Result<(), Infallible> {
        self.0.write(self.1, false);
        Ok(())
    }

    fn set_high(&mut self) -> Result<(), Infallible> {
        self.0.write(self.1, true);
        Ok(())
    }
}

impl StatefulOutputPin for Pin<'_, '_, Output> {
    fn is_set_high(&mut self) -> Result<bool, Infallible> {
        Ok(self.0.outputs[self.1 as usize])
    }

    fn is_set_low(&mut self) -> Result<bool, Infallible> {
        Ok(!self.0.outputs[self.1 as usize])
    }

    fn toggle(&mut self) -> Result<(), Infallible> {
        self.0.flip(self.1);
        Ok(())
    }
}
