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
    system::report_stack();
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

/// It takes the same stack for any number, so the deepest call in an image is its controller's deepest.
pub fn print_number(print: &mut impl FnMut(&[u8]), number: u32) {
    const PLACES: [u32; 10] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];
    for &place in PLACES.iter().rev().filter(|&&place| place <= number.max(1)) {
        print(&[b'0' + (number.checked_div(place).unwrap_or(0) % 10) as u8]);
    }
}

#[cfg(target_os = "none")]
pub mod system {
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

    /// Writes to the debugger's standard error how many bytes of the stack have lost the paint that start-up gave them.
    #[inline(never)]
    pub fn report_stack() {
        let used = cortex_m_stack::stack_size() - cortex_m_stack::stack_painted();
        let Ok(mut errors) = hio::hstderr() else { exit(false) };
        let mut print = |text: &[u8]| errors.write_all(text).unwrap_or_else(|()| exit(false));
        print(b"stack ");
        super::print_number(&mut print, used);
        print(b"\n");
    }

    #[panic_handler]
    #[inline(never)]
    fn panic(_: &core::panic::PanicInfo) -> ! {
        exit(false)
    }
}

#[cfg(not(target_os = "none"))]
pub mod system {
    extern crate std;
    use std::io::Write;

    pub fn console() -> Option<impl FnMut(&[u8])> {
        Some(|text: &[u8]| std::io::stdout().write_all(text).unwrap_or_else(|_| exit(false)))
    }

    /// The host's stack is not painted.
    pub fn report_stack() {}

    pub fn exit(success: bool) -> ! {
        std::process::exit((!success).into())
    }
}
