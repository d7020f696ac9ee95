//! Words that need no allocator.

use core::fmt::{self, Write};

use crate::__private::text::Visible;

/// Up to `N` bytes of text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct InlineText<const N: usize> {
    bytes: [u8; N],
    length: u16,
}

impl<const N: usize> InlineText<N> {
    /// `words` on one line. If they are too long, their start and two dots.
    pub fn of(words: impl fmt::Display) -> Self {
        let mut text = Self::default();
        if write!(Visible(&mut text), "{words}").is_err() {
            let whole = text.as_str();
            text.length = (0..=N - 2).rfind(|&end| whole.is_char_boundary(end)).unwrap_or(0) as u16;
            text.bytes[text.length.into()..].fill(0);
            text.push("..");
        }
        text
    }

    /// Adds all of `text` or none, and says which.
    pub fn push(&mut self, text: &str) -> bool {
        let Some(room) = self.bytes[self.length.into()..].get_mut(..text.len()) else { return false };
        room.copy_from_slice(text.as_bytes());
        self.length += text.len() as u16;
        true
    }

    pub fn as_str(&self) -> &str {
        core::str::from_utf8(&self.bytes[..self.length.into()]).unwrap_or_default()
    }
}

impl<const N: usize> Default for InlineText<N> {
    fn default() -> Self {
        Self { bytes: [0; N], length: 0 }
    }
}

impl<const N: usize> Write for InlineText<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text).then_some(()).ok_or(fmt::Error)
    }
}

impl<const N: usize> fmt::Debug for InlineText<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
