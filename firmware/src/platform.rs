//! What an image does around its controller, on a Cortex-M under a debugger or on the host.

use static_cell::ConstStaticCell;

use crate::Controller;
use crate::hardware::Output;
use crate::simulator::{BEFORE_WRAP, Board, LONG_STORY};

/// Runs the long story, prints each change of an output, and exits.
pub fn run(controller: &'static ConstStaticCell<impl Controller>) -> ! {
    let (Some(controller), Some(mut print)) = (controller.try_take(), system::console()) else { system::exit(false) };
    let mut on_edge = |millis, output, high| print_edge(&mut print, millis, output, high);
    // Without the hint, the optimiser could keep the controller in registers, and hide its size.
    Board::new(&mut on_edge).run(core::hint::black_box(controller), core::hint::black_box(LONG_STORY), BEFORE_WRAP);
    system::exit(true)
}

/// Writes a line without `core::fmt`, so that the whole image can be checked for formatting routines.
fn print_edge(print: &mut impl FnMut(&[u8]), millis: u32, output: Output, high: bool) {
    print_number(print, millis);
    print(match output {
        Output::Valve => b" valve",
        Output::Motor => b" motor",
        Output::Alarm => b" alarm",
        Output::Heartbeat => b" heartbeat",
    });
    print(if high { b" on\n" } else { b" off\n" });
}

fn print_number(print: &mut impl FnMut(&[u8]), number: u32) {
    if number >= 10 {
        print_number(print, number / 10);
    }
    print(&[b'0' + (number % 10) as u8]);
}

#[cfg(target_os = "none")]
mod system {
    // It provides the critical section.
    use cortex_m as _;
    use cortex_m_semihosting::{debug, hio};

    pub fn console() -> Option<impl FnMut(&[u8])> {
        let mut console = hio::hstdout().ok()?;
        Some(move |text: &[u8]| console.write_all(text).unwrap_or_else(|()| exit(false)))
    }

    pub fn exit(success: bool) -> ! {
        loop {
            debug::exit(if success { debug::EXIT_SUCCESS } else { debug::EXIT_FAILURE });
        }
    }

    #[panic_handler]
    #[inline(never)]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        exit(false)
    }
}

#[cfg(not(target_os = "none"))]
mod system {
    extern crate std;
    use std::io::Write;

    pub fn console() -> Option<impl FnMut(&[u8])> {
        Some(|text: &[u8]| std::io::stdout().write_all(text).unwrap_or_else(|_| exit(false)))
    }

    pub fn exit(success: bool) -> ! {
        std::process::exit((!success).into())
    }
}
