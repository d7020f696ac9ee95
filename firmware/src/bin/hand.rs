//! The pump, run by the hand-written twin.

#![cfg_attr(target_os = "none", no_std, no_main)]

use pump::hand::HandController;
use static_cell::ConstStaticCell;

static CONTROLLER: ConstStaticCell<HandController> = ConstStaticCell::new(HandController::new());

#[cfg_attr(target_os = "none", cortex_m_rt::entry)]
fn main() -> ! {
    pump::platform::run(&CONTROLLER)
}
