//! The doser, run by the hand-written twin.

#![cfg_attr(target_os = "none", no_std, no_main)]

use pump::doser::hand::HandDoser;
use static_cell::ConstStaticCell;

static CONTROLLER: ConstStaticCell<HandDoser> = ConstStaticCell::new(HandDoser::new());

#[cfg_attr(target_os = "none", cortex_m_rt::entry)]
fn main() -> ! {
    pump::platform::run(&CONTROLLER)
}
