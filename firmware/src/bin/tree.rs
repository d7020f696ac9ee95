//! The pump, run by the tree.

#![cfg_attr(target_os = "none", no_std, no_main)]

use pump::tree::TreeController;
use static_cell::ConstStaticCell;

static CONTROLLER: ConstStaticCell<TreeController> = ConstStaticCell::new(TreeController::new());

#[cfg_attr(target_os = "none", cortex_m_rt::entry)]
fn main() -> ! {
    pump::platform::run(&CONTROLLER)
}
