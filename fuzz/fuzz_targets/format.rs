//! Formatting twice is formatting once, for a `.bt` file and for a Rust file.

#![no_main]

use bt_formats::layout;
use bt_lang::{Errors, source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = source::decode(bytes) else { return };
    let mut errors = Errors::default();
    if let Some(once) = layout::script(&text, 1, &mut errors) {
        assert_eq!(layout::script(&once, 1, &mut errors).as_ref(), Some(&once));
    }
    let rust = format!("fn main() {{\r\n    bt! {{{}}}\r\n}}", String::from_utf8_lossy(bytes));
    if let Some(once) = layout::rust(&rust, 1, &mut errors) {
        assert_eq!(layout::rust(&once, 1, &mut errors).as_ref(), Some(&once));
    }
});
