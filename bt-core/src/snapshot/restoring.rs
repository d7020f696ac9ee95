//! Opens a snapshot of any version. Each is one serde sequence that starts with its number.

use core::fmt;
use core::marker::PhantomData;

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, SeqAccess};

use super::checksum::{Floats, Version};
use super::error::{Culprit, Refusal, RestoreError};
use super::lost::Lost;
use super::survey::Survey;
use super::{Snapshot, compact, keyed};
use crate::__private::snapshot::{Done, SaveTree, Stop};
use crate::Timestamp;

/// What to do if the tree has been edited since.
pub(super) enum Edits<'a> {
    Refuse,
    Report(&'a mut Lost),
}

pub(super) fn read<'de, D: Deserializer<'de>>(
    tree: &mut impl SaveTree,
    from: D,
    now: Timestamp,
    edits: Edits<'_>,
) -> Result<(), RestoreError<D::Error>> {
    // Some formats drop an error's message, so a refusal is kept apart from theirs.
    let mut refusal = None;
    let loaded = from.deserialize_seq(Visitor { tree: &*tree, now, edits, refusal: &mut refusal });
    tree.install(loaded.map_err(|error| refusal.map_or(RestoreError::Format(error), Refusal::of_any_format))?);
    Ok(())
}

/// What the tree that is being restored would save.
pub(super) fn survey(tree: &impl SaveTree, now: Timestamp, version: Version) -> Result<Survey, Refusal> {
    Survey::of(tree, now, version, Floats::Exact).map_err(|Stop| Refusal::Unsaveable(Culprit::new(tree.obstacle())))
}

impl From<Stop> for Refusal {
    fn from(Stop: Stop) -> Self {
        Self::Damaged
    }
}

/// The rest of the sequence.
pub(super) struct Elements<'de, A: SeqAccess<'de>> {
    access: A,
    error: Option<A::Error>,
}

impl<'de, A: SeqAccess<'de>> Elements<'de, A> {
    pub fn next<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Done<S::Value> {
        self.access.next_element_seed(seed).map_err(|error| self.error = Some(error)).ok().flatten().ok_or(Stop)
    }

    pub fn has_ended(&mut self) -> bool {
        matches!(self.access.next_element::<()>(), Ok(None))
    }

    /// Whether the format could not read an element.
    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }
}

struct Visitor<'a, 'l, T> {
    tree: &'a T,
    now: Timestamp,
    edits: Edits<'l>,
    refusal: &'a mut Option<Refusal>,
}

impl<'de, T: SaveTree> de::Visitor<'de> for Visitor<'_, '_, T> {
    type Value = T::Loaded;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a behaviour tree's snapshot")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<T::Loaded, A::Error> {
        let Self { tree, now, edits, refusal } = self;
        let mut elements = Elements { access, error: None };
        let loaded = match elements.next(PhantomData::<u32>) {
            Ok(1) => compact::read(tree, &mut elements, Version::One, now),
            Ok(2) => compact::read(tree, &mut elements, Version::Two, now),
            Ok(keyed::VERSION) => keyed::read(tree, &mut elements, now, edits),
            Ok(version) => Err(Refusal::Version(version)),
            Err(Stop) => Err(Refusal::Damaged),
        };
        loaded.map_err(|cause| match (cause, elements.error) {
            (Refusal::Damaged, Some(error)) => error,
            _ => de::Error::custom(refusal.insert(cause)),
        })
    }
}

fn in_format<E: de::Error>(error: RestoreError<E>) -> E {
    match error {
        RestoreError::Format(error) => error,
        refusal => E::custom(refusal),
    }
}

pub(super) struct Restoring<'a, T> {
    pub tree: &'a mut T,
    pub now: Timestamp,
}

impl<'de, T: SaveTree> DeserializeSeed<'de> for Restoring<'_, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.tree.restore(from, self.now).map_err(in_format)
    }
}

pub(super) struct Migrating<'a, T> {
    pub tree: &'a mut T,
    pub now: Timestamp,
}

impl<'de, T: SaveTree> DeserializeSeed<'de> for Migrating<'_, T> {
    type Value = Lost;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Lost, D::Error> {
        self.tree.migrate(from, self.now).map_err(in_format)
    }
}
