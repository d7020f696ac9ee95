//! Text that needs no allocator.

use core::fmt::{self, Write};

/// Up to `N` bytes of text. A write that does not fit fails, and adds nothing.
pub(crate) struct TextBuffer<const N: usize> {
    bytes: [u8; N],
    length: usize,
}

impl<const N: usize> TextBuffer<N> {
    pub const fn new() -> Self {
        Self { bytes: [0; N], length: 0 }
    }

    pub fn as_str(&self) -> &str {
        core::str::from_utf8(&self.bytes[..self.length]).unwrap_or_default()
    }
}

impl<const N: usize> Write for TextBuffer<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let end = self.length + text.len();
        self.bytes.get_mut(self.length..end).ok_or(fmt::Error)?.copy_from_slice(text.as_bytes());
        self.length = end;
        Ok(())
    }
}

#[test]
fn a_write_that_does_not_fit_adds_nothing() {
    let mut text = TextBuffer::<4>::new();
    let fits = ["abc", "é", "d", "e"].map(|part| text.write_str(part).is_ok());
    assert_eq!((fits, text.as_str()), ([true, false, true, false], "abcd"));
}
