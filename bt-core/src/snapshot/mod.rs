//! Saving a tree in mid-run, through serde.
//!
//! A snapshot describes the tree as it was written, not the generated enums, so it moves between
//! releases, and between a compiled tree and a script of the same text.

mod checksum;
mod envelope;

use core::fmt;

use serde::de::DeserializeSeed;
use serde::{Deserializer, Serialize};

use crate::__private::snapshot::SaveTree;
use crate::Timestamp;
use envelope::{Restoring, Saving};

/// Saves and restores what runs, memory and `let` keys. The blackboard is yours to save.
///
/// A tree has it if its `let` and `With` keys, and its nodes' state and memory, are all `Serialize`
/// and `Deserialize`.
///
/// ```
/// # use bt_core::{prelude::*, testing::TestContext};
/// use bt_core::snapshot::Snapshot;
///
/// bt! { tree Nap { Wait(10s) } }
///
/// let mut tree = Nap::new();
/// let mut cx = TestContext::new(1);
/// tree.tick(&mut (), &mut cx);
/// let mut buffer = [0; 64];
/// let saved = postcard::to_slice(&tree.snapshot(Timestamp::from_secs(4)), &mut buffer)?;
///
/// // Under a clock with another origin, six seconds are still left.
/// let mut later = Nap::new();
/// later.restore(&mut postcard::Deserializer::from_bytes(saved), Timestamp::from_secs(100))?;
/// assert_eq!(later.next_tick(&mut (), &mut cx), Wake::At(Timestamp::from_secs(106)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Snapshot: SaveTree {
    /// The tree's state at the time `now`, for any serde format. It allocates nothing.
    fn snapshot(&self, now: Timestamp) -> impl Serialize {
        Saving { tree: self, now }
    }

    /// Replaces the tree's state with a snapshot's. Waits and cooldowns go on from `now`.
    ///
    /// No hook runs, neither for what was running nor for what now is.
    ///
    /// # Errors
    /// If the snapshot is damaged, of another tree, or of a later release. The tree is then unchanged.
    fn restore<'de, D: Deserializer<'de>>(&mut self, from: D, now: Timestamp) -> Result<(), RestoreError<D::Error>> {
        Restoring { tree: self, now }.read(from)
    }

    /// As [`restore`](Self::restore), for a snapshot inside a larger value that you are deserializing.
    fn restorer<'de>(&mut self, now: Timestamp) -> impl DeserializeSeed<'de, Value = ()> {
        Restoring { tree: self, now }
    }
}

impl<T: SaveTree> Snapshot for T {}

/// Why a snapshot was refused. `E` is the serde format's error.
///
/// ```
/// # use bt_core::prelude::*;
/// use bt_core::snapshot::{RestoreError, Snapshot};
///
/// let json = serde_json::to_string(&bt! { Once< Fail > }.snapshot(Timestamp::ZERO))?;
/// let refusal = bt! { Once< Succeed > }.restore(&mut serde_json::Deserializer::from_str(&json), Timestamp::ZERO);
/// assert!(matches!(refusal, Err(RestoreError::OtherTree)));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError<E> {
    /// It has this version, which this release does not know.
    Version(u32),
    /// It is of a tree with other nodes, arguments, keys or fields.
    OtherTree,
    /// Its values are impossible, or do not match its checksum.
    Damaged,
    /// The format could not read it.
    Format(E),
}

impl<E: fmt::Display> fmt::Display for RestoreError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(version) => {
                write!(f, "the snapshot has version {version}, and this release reads version {}", envelope::VERSION)
            }
            Self::OtherTree => f.write_str("the snapshot is of another tree"),
            Self::Damaged => f.write_str("the snapshot is damaged"),
            Self::Format(error) => write!(f, "the snapshot cannot be read: {error}"),
        }
    }
}

impl<E: fmt::Debug + fmt::Display> core::error::Error for RestoreError<E> {}
