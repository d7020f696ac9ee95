//! Formatting keeps the tree, and twice is once, for a `.bt` file and for a Rust file. No block panics the lints.

#![no_main]

use bt_formats::layout;
use bt_lang::analysis::{self, Program};
use bt_lang::{Errors, parse, source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = source::decode(bytes) else { return };
    let mut errors = Errors::default();
    if let Some(once) = layout::script(&text, 1, &mut errors) {
        assert_eq!(layout::script(&once, 1, &mut errors).as_ref(), Some(&once));
        let body = parse::text(&text, 1, &mut errors);
        assert!(parse::text(&once, 1, &mut errors) == body, "{once}");
        // Only a block may have `cfg`, so only this reaches the lints of each build.
        analysis::blocks(&[body], &Program::default(), &mut errors);
    }
    let rust = format!("fn main() {{\r\n    bt! {{{}}}\r\n}}", String::from_utf8_lossy(bytes));
    let mut errors = Errors::default();
    if let Some(once) = layout::rust(&rust, 1, &mut errors) {
        assert_eq!(layout::rust(&once, 1, &mut errors).as_ref(), Some(&once));
    }
});
