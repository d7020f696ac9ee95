//! A battery-powered pump, controlled by a [tree] and by a [hand]-written twin. See `docs/firmware.md`.

#![no_std]

pub mod doser;
pub mod hand;
pub mod hardware;
mod leaves;
pub mod platform;
pub mod simulator;
pub mod tree;

use hardware::Hardware;

/// What the main loop runs.
pub trait Controller {
    /// Does what is due, and gives the microseconds that it can sleep if no input changes.
    ///
    /// `counter` counts microseconds, and wraps.
    fn step(&mut self, counter: u32, hardware: &mut impl Hardware) -> u32;
}
