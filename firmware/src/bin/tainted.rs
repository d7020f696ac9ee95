//! Panics, formats and uses floats, to show that the check of symbols finds each.

#![cfg_attr(target_os = "none", no_std, no_main)]

use pump::Controller;
use pump::hardware::Hardware;
use static_cell::ConstStaticCell;

struct Tainted;

impl Controller for Tainted {
    fn step(&mut self, counter: u32, _: &mut impl Hardware) -> u32 {
        assert!(counter != 8);
        core::hint::black_box(format_args!("{counter}"));
        (f64::from(counter) * 0.3) as u32
    }
}

static CONTROLLER: ConstStaticCell<Tainted> = ConstStaticCell::new(Tainted);

#[cfg_attr(target_os = "none", cortex_m_rt::entry)]
fn main() -> ! {
    pump::platform::run(&CONTROLLER)
}
