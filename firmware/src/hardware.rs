//! The board, as the controllers see it.

use core::convert::Infallible;

use embedded_hal::digital::{InputPin, OutputPin, StatefulOutputPin};

#[derive(Clone, Copy, Debug)]
pub enum Input {
    OverCurrent,
    Button,
    DrySoil,
}

#[derive(Clone, Copy, Debug)]
pub enum Output {
    Valve,
    Motor,
    Alarm,
    Heartbeat,
}

/// Any board with these pins and meters. A change of an input or of the battery wakes the processor.
pub trait Hardware {
    fn input(&mut self, input: Input) -> impl InputPin<Error = Infallible>;

    fn output(&mut self, output: Output) -> impl StatefulOutputPin<Error = Infallible>;

    fn battery_millivolts(&mut self) -> u16;

    /// The flow meter's total, which wraps. It wakes nothing.
    fn millilitres(&mut self) -> u16;

    fn is_high(&mut self, input: Input) -> bool {
        let Ok(high) = self.input(input).is_high();
        high
    }

    fn set(&mut self, output: Output, high: bool) {
        let Ok(()) = self.output(output).set_state(high.into());
    }

    fn toggle(&mut self, output: Output) {
        let Ok(()) = self.output(output).toggle();
    }
}
