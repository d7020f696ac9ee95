//! The doser, run by the tree.

#![cfg_attr(target_os = "none", no_std, no_main)]

use pump::doser::tree::Dosing;
use static_cell::ConstStaticCell;

static CONTROLLER: ConstStaticCell<Dosing> = ConstStaticCell::new(Dosing::new());

#[cfg_attr(target_os = "none", cortex_m_rt::entry)]
fn main() -> ! {
    pump::platform::run(&CONTROLLER)
}
