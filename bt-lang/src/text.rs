//! A token's text. Each stage copies tokens, so a copy must not allocate.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

/// Text that is cheap to clone.
#[derive(Clone)]
pub struct Text(Storage);

#[derive(Clone)]
enum Storage {
    Fixed(&'static str),
    Shared(Arc<str>),
}

impl Text {
    pub(crate) const fn fixed(text: &'static str) -> Self {
        Self(Storage::Fixed(text))
    }

    /// The text itself.
    #[inline(always)]
    pub fn as_str(&self) -> &str {
        match &self.0 {
            Storage::Fixed(text) => text,
            Storage::Shared(text) => text,
        }
    }
}

impl Deref for Text {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(Storage::Shared(text.into()))
    }
}

impl From<&Text> for String {
    fn from(text: &Text) -> Self {
        text.as_str().into()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Text {}

impl PartialEq<&str> for Text {
    #[inline]
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

/// The words that were last read. A tree names the same few keys and nodes again and again, and these share their text.
pub(crate) struct RecentWords(Vec<Text>);

impl RecentWords {
    /// Room that suits a source of this many bytes.
    pub fn for_source(bytes: usize) -> Self {
        Self(vec![Text::fixed(""); (bytes / 8).clamp(1, 256).next_power_of_two()])
    }

    pub fn share(&mut self, word: &str) -> Text {
        // Words that collide only take turns, so a weak hash is safe.
        let hash = word.bytes().fold(0_usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let position = hash & (self.0.len() - 1);
        let recent = &mut self.0[position];
        if *recent != word {
            *recent = word.into();
        }
        recent.clone()
    }
}
