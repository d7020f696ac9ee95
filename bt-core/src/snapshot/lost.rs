//! The report of a migration.

use core::fmt;

use crate::__private::text_buffer::TextBuffer;

/// What a [migration](super::Snapshot::migrate) has dropped: runs first, then memory and keys. It displays as a list.
///
/// It needs no allocator, so it names as many as fit in a kilobyte, and counts the rest.
///
/// ```
/// # use bt_core::{prelude::*, testing::TestContext};
/// use bt_core::snapshot::Snapshot;
///
/// let mut shipped = bt! { Wait(10s) };
/// shipped.tick(&mut (), &mut TestContext::new(1));
/// let saved = serde_json::to_string(&shipped.keyed_snapshot(Timestamp::ZERO))?;
///
/// let lost = bt! { Succeed }.migrate(&mut serde_json::Deserializer::from_str(&saved), Timestamp::ZERO)?;
/// assert_eq!(lost.len(), 1);
/// assert_eq!(lost.iter().next(), Some("the run of `Wait(10s)`"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Lost {
    lines: TextBuffer<1024>,
    count: usize,
}

impl Lost {
    /// Whether everything found a place.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// How many things were dropped.
    #[must_use]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Those that it names, each in words.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.lines.as_str().lines()
    }

    pub(super) fn add(&mut self, words: impl fmt::Display) {
        self.count += 1;
        let mut line = TextBuffer::<121>::default();
        line.push(TextBuffer::<120>::of(words).as_str());
        line.push("\n");
        self.lines.push(line.as_str());
    }
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("nothing");
        }
        for (index, line) in self.iter().enumerate() {
            write!(f, "{}{line}", if index == 0 { "" } else { "; " })?;
        }
        match self.count - self.iter().count() {
            0 => Ok(()),
            unnamed => write!(f, "; and {unnamed} more"),
        }
    }
}

impl fmt::Debug for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Lost({self})")
    }
}
