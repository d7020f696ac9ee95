//! A crate with neither `std` nor `alloc`.

#![no_std]
#![deny(warnings)]

use bt_core::prelude::*;

/// If anything linked `std`, this would be a second panic handler, and an error.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

/// The sensors.
#[derive(Blackboard, Debug)]
pub struct Readings {
    dry: bool,
    millivolts: u16,
    history: [u16; 4],
}

/// Opens or closes the valve.
pub trait Valve {
    /// Drives the pin.
    fn set(&mut self, open: bool);
}

#[action]
fn valve(open: bool, cx: &mut impl Valve) {
    cx.set(open);
}

bt! {
    /// Waters when the soil is dry.
    #[derive(Clone)]
    pub tree Pump for Readings {
        let sample: u16 = 0;
        ReactiveSwitch[
            Case[Check(millivolts < 3300), ForEach(history, => sample)< Log("{sample} mV") >],
            Case[Check(dry), Cooldown(1h)< Retry(3)< Finally[Sequence[valve(true), Wait(30s)], valve(false)] > >],
            WaitFor::<u16>(=> millivolts),
        ]
    }
}

/// A tree is built at compile time.
pub static PUMP: Pump = Pump::new();
