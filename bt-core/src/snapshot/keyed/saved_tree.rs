//! A keyed snapshot as a value of its own.

use alloc::borrow::ToOwned;
use alloc::string::{String, ToString};
use core::convert::Infallible;
use core::fmt;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, DeserializeSeed, IntoDeserializer, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::VERSION;
use super::load::Lent;
use super::write::{Lines, Seal};
use crate::__private::snapshot::SaveTree;
use crate::Timestamp;
use crate::snapshot::error::Refusal;
use crate::snapshot::{Culprit, Lost, RestoreError, Snapshot};

/// A [keyed snapshot](Snapshot::keyed_snapshot) that you own, to be a field of your save file. Needs the feature `alloc`.
///
/// It is stored exactly as a keyed snapshot is, so either opens as the other.
///
/// ```
/// # use bt_core::prelude::*;
/// use bt_core::snapshot::SavedTree;
///
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct SaveFile { gold: u32, trader: SavedTree }
///
/// bt! {
///     tree Shipped for () { Once< Succeed > }
///     tree Patched for () { Selector[Check(1 > 2), Once< Succeed >] }
/// }
///
/// let mut trader = Shipped::new();
/// trader.tick(&mut (), &mut ());
/// let json = serde_json::to_string(&SaveFile { gold: 3, trader: SavedTree::of(&trader, Timestamp::ZERO)? })?;
///
/// let file: SaveFile = serde_json::from_str(&json)?;
/// let mut trader = Patched::new();
/// assert!(file.trader.migrate(&mut trader, Timestamp::ZERO)?.is_empty());
/// assert_eq!(trader.tick(&mut (), &mut ()), Status::Failure);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedTree {
    seal: Seal,
    text: String,
}

impl SavedTree {
    /// The tree's state at the time `now`.
    ///
    /// # Errors
    /// If a value refuses to be serialized, or a script has a key or a node that it cannot save.
    pub fn of(tree: &impl Snapshot, now: Timestamp) -> Result<Self, Culprit> {
        let lines = Lines { tree, now, save: &|writer| SaveTree::save(tree, writer) };
        Ok(Self { seal: lines.seal()?, text: lines.to_string() })
    }

    /// Replaces the state of `tree`, as [`Snapshot::migrate`] does.
    ///
    /// # Errors
    /// If the snapshot is damaged, or the tree cannot take it. The tree is then unchanged.
    pub fn migrate(&self, tree: &mut impl Snapshot, now: Timestamp) -> Result<Lost, RestoreError<Infallible>> {
        let elements = SeqAccessDeserializer::new(Elements { saved: self, next: 0 });
        tree.migrate(elements, now).map_err(RestoreError::without_format)
    }
}

impl Serialize for SavedTree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.seal.write(&self.text, serializer)
    }
}

impl<'de> Deserialize<'de> for SavedTree {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Visitor)
    }
}

struct Visitor;

impl<'de> de::Visitor<'de> for Visitor {
    type Value = SavedTree;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a behaviour tree's keyed snapshot")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<SavedTree, A::Error> {
        let damaged = || de::Error::custom(Refusal::Damaged);
        match elements.next_element()?.ok_or_else(damaged)? {
            VERSION => {}
            1 | 2 => return Err(de::Error::custom("the snapshot is compact, so only `restore` can read it")),
            version => return Err(de::Error::custom(Refusal::Version(version))),
        }
        let fingerprint = elements.next_element()?.ok_or_else(damaged)?;
        let checksum = elements.next_element()?.ok_or_else(damaged)?;
        let text = elements.next_element_seed(Lent(str::to_owned))?.ok_or_else(damaged)?;
        Ok(SavedTree { seal: Seal { fingerprint, checksum }, text })
    }
}

/// Gives a saved tree to the reader as a format would.
struct Elements<'a> {
    saved: &'a SavedTree,
    next: u8,
}

impl<'de> SeqAccess<'de> for Elements<'_> {
    type Error = de::value::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Self::Error> {
        let SavedTree { seal, text } = self.saved;
        let element = match self.next {
            0 => seed.deserialize(VERSION.into_deserializer()),
            1 => seed.deserialize(seal.fingerprint.into_deserializer()),
            2 => seed.deserialize(seal.checksum.into_deserializer()),
            3 => seed.deserialize(text.as_str().into_deserializer()),
            _ => return Ok(None),
        };
        self.next += 1;
        element.map(Some)
    }
}
