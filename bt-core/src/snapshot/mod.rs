//! Saving a tree in mid-run, through serde.
//!
//! A snapshot describes the tree as it was written, not the generated enums, so it moves between
//! releases, and between a compiled tree and a script of the same text.

mod any_source;
mod any_tree;
pub(crate) mod blank;
mod checksum;
mod compact;
mod error;
pub(crate) mod keyed;
mod lost;
mod restoring;
mod survey;

use serde::de::DeserializeSeed;
use serde::{Deserializer, Serialize};

use crate::__private::snapshot::SaveTree;
use crate::Timestamp;
pub use error::{Culprit, RestoreError};
use keyed::NoEdits;
#[cfg(feature = "alloc")]
pub use keyed::SavedTree;
pub use lost::Lost;
use restoring::{Migrating, Restoring};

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
    /// The tree's state at the time `now`, for any serde format. It is compact, opens only in the same tree, and
    /// allocates nothing.
    fn snapshot(&self, now: Timestamp) -> impl Serialize {
        compact::Saving { tree: self, now }
    }

    /// As [`snapshot`](Self::snapshot), but it says which node each value belongs to, so that it can
    /// [`migrate`](Self::migrate) to an edited tree. It is about as long as the tree's text.
    fn keyed_snapshot(&self, now: Timestamp) -> impl Serialize {
        keyed::Saving { tree: self, now }
    }

    /// Replaces the tree's state with a snapshot's, of either kind. Waits and cooldowns go on from `now`.
    ///
    /// No hook runs, neither for what was running nor for what now is.
    ///
    /// # Errors
    /// If the snapshot is damaged, of another tree, or of a later release. The tree is then unchanged.
    fn restore<'de, D: Deserializer<'de>>(&mut self, from: D, now: Timestamp) -> Result<(), RestoreError<D::Error>> {
        restoring::read(self, from, now, &mut NoEdits)
    }

    /// As [`restore`](Self::restore), for a snapshot inside a larger value that you are deserializing.
    fn restorer<'de>(&mut self, now: Timestamp) -> impl DeserializeSeed<'de, Value = ()> {
        Restoring { tree: self, now }
    }

    /// As [`restore`](Self::restore), but the tree may have been edited since a keyed snapshot of it. All that still has
    /// a place is restored, and the rest is reported.
    ///
    /// ```
    /// # use bt_core::prelude::*;
    /// use bt_core::snapshot::Snapshot;
    ///
    /// bt! {
    ///     tree Shipped for () { Once< Succeed > }
    ///     tree Patched for () { Selector[Check(1 > 2), Once< Succeed >] }
    /// }
    ///
    /// let mut shipped = Shipped::new();
    /// shipped.tick(&mut (), &mut ());
    /// let saved = serde_json::to_string(&shipped.keyed_snapshot(Timestamp::ZERO))?;
    ///
    /// let mut patched = Patched::new();
    /// let lost = patched.migrate(&mut serde_json::Deserializer::from_str(&saved), Timestamp::ZERO)?;
    /// assert!(lost.is_empty());
    /// assert_eq!(patched.tick(&mut (), &mut ()), Status::Failure);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the snapshot is damaged, of a later release, or a compact one of another tree. The tree is then unchanged.
    fn migrate<'de, D: Deserializer<'de>>(&mut self, from: D, now: Timestamp) -> Result<Lost, RestoreError<D::Error>> {
        let mut lost = Lost::default();
        restoring::read(self, from, now, &mut lost).map(|()| lost)
    }

    /// As [`migrate`](Self::migrate), for a snapshot inside a larger value that you are deserializing.
    fn migrator<'de>(&mut self, now: Timestamp) -> impl DeserializeSeed<'de, Value = Lost> {
        Migrating { tree: self, now }
    }
}

impl<T: SaveTree> Snapshot for T {}
