//! Text that needs no allocator.

use core::fmt::{self, Write};

/// Up to `N` bytes of text. A write that does not fit fails, and adds nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TextBuffer<const N: usize> {
    bytes: [u8; N],
    length: u16,
}

impl<const N: usize> TextBuffer<N> {
    /// `words` on one line. If they are too long, their start and two dots.
    #[cfg(feature = "serde")]
    pub fn of(words: impl fmt::Display) -> Self {
        let mut text = Self::default();
        if write!(super::text::Visible(&mut text), "{words}").is_err() {
            let whole = text.as_str();
            text.length = (0..=N - 2).rfind(|&end| whole.is_char_boundary(end)).unwrap_or(0) as u16;
            text.bytes[text.length.into()..].fill(0);
            text.push("..");
        }
        text
    }

    /// Adds all of `text` or none, and says which.
    pub fn push(&mut self, text: &str) -> bool {
        let start = usize::from(self.length);
        let Some(room) = self.bytes.get_mut(start..start + text.len()) else { return false };
        room.copy_from_slice(text.as_bytes());
        self.length += text.len() as u16;
        true
    }

    pub fn as_str(&self) -> &str {
        core::str::from_utf8(&self.bytes[..self.length.into()]).unwrap_or_default()
    }
}

impl<const N: usize> Default for TextBuffer<N> {
    fn default() -> Self {
        Self { bytes: [0; N], length: 0 }
    }
}

impl<const N: usize> Write for TextBuffer<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text).then_some(()).ok_or(fmt::Error)
    }
}

impl<const N: usize> fmt::Debug for TextBuffer<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

#[test]
fn a_write_that_does_not_fit_adds_nothing() {
    let mut text = TextBuffer::<4>::default();
    let fits = ["abc", "é", "d", "e"].map(|part| text.write_str(part).is_ok());
    assert_eq!((fits, text.as_str()), ([true, false, true, false], "abcd"));
}
