//! All of the firmware but a controller. Sizes are measured above this.

#![cfg_attr(target_os = "none", no_std, no_main)]

use pump::Controller;
use pump::hardware::{Hardware, Input, Output};
use static_cell::ConstStaticCell;

struct Empty;

impl Controller for Empty {
    /// Calls each driver once, so that neither controller is charged for them.
    fn step(&mut self, counter: u32, hardware: &mut impl Hardware) -> u32 {
        let high = hardware.is_high(core::hint::black_box(Input::Button));
        hardware.set(Output::Valve, high);
        hardware.toggle(Output::Heartbeat);
        hardware.battery_millivolts();
        hardware.millilitres();
        counter
    }
}

static CONTROLLER: ConstStaticCell<Empty> = ConstStaticCell::new(Empty);

#[cfg_attr(target_os = "none", cortex_m_rt::entry)]
fn main() -> ! {
    pump::platform::run(&CONTROLLER)
}
