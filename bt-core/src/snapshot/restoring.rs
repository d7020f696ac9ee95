//! Opens a snapshot of any version. Each is one serde sequence that starts with its number.

use core::fmt;
use core::marker::PhantomData;

use serde::Deserializer;
use serde::de::{self, DeserializeSeed, SeqAccess};

use super::any_source::AnySource;
use super::any_tree::AnyTree;
use super::checksum::{Floats, Version};
use super::error::{Culprit, Refusal, RestoreError};
use super::keyed::Edits;
use super::lost::Lost;
use super::survey::Survey;
use super::{Snapshot, compact, keyed};
use crate::__private::snapshot::scratch::Work;
use crate::__private::snapshot::{Done, SaveTree, Stop};
use crate::Timestamp;

pub(super) fn read<'de, D: Deserializer<'de>>(
    tree: &mut impl SaveTree,
    from: D,
    now: Timestamp,
    edits: &mut dyn Edits,
) -> Result<(), RestoreError<D::Error>> {
    // Some formats drop an error's message, so a refusal is kept apart from theirs.
    let mut refusal = None;
    let mut loaded = None;
    let outcome =
        from.deserialize_seq(Visitor { tree: &*tree, now, edits, loaded: &mut loaded, refusal: &mut refusal });
    if let (Ok(()), Some(loaded)) = (&outcome, loaded) {
        tree.install(loaded);
    }
    with_cause(outcome, refusal)
}

fn with_cause<E>(outcome: Result<(), E>, refusal: Option<Refusal>) -> Result<(), RestoreError<E>> {
    outcome.map_err(|error| refusal.map_or(RestoreError::Format(error), Refusal::without_format))
}

/// The tree that is being restored, without its type.
pub(super) struct Target<'a, 'de, A: SeqAccess<'de>> {
    pub tree: &'a dyn AnyTree,
    pub now: Timestamp,
    pub with_scratch: fn(usize, Work<'_>),
    pub loader: &'a mut dyn Loader<'de, A>,
}

/// It is no closure, as Rust 1.88 cannot infer the bounds of one that takes this source.
pub(super) trait Loader<'de, A: SeqAccess<'de>> {
    /// Loads a state, and sets it aside until all of the snapshot has been read.
    fn load(&mut self, source: &mut AnySource<'_, '_, 'de, A>) -> Done;
}

impl<'de, A: SeqAccess<'de>, T: SaveTree> Loader<'de, A> for (&T, &mut Option<T::Loaded>) {
    fn load(&mut self, source: &mut AnySource<'_, '_, 'de, A>) -> Done {
        let (tree, loaded) = self;
        **loaded = Some(tree.load(source)?);
        Ok(())
    }
}

impl<'de, A: SeqAccess<'de>> Target<'_, 'de, A> {
    /// What the tree would save.
    pub fn survey(&self, version: Version) -> Result<Survey, Refusal> {
        let survey = Survey::of(self.tree, self.now, version, Floats::Exact);
        survey.map_err(|obstacle| Refusal::Unsaveable(Culprit::new(obstacle)))
    }

    fn read(self, access: A, edits: &mut dyn Edits, refusal: &mut Option<Refusal>) -> Result<(), A::Error> {
        let mut elements = Elements { access, error: None };
        let outcome = match elements.next(PhantomData::<u32>) {
            Ok(1) => compact::read(self, &mut elements, Version::One),
            Ok(2) => compact::read(self, &mut elements, Version::Two),
            Ok(keyed::VERSION) => keyed::read(self, &mut elements, edits),
            Ok(version) => Err(Refusal::Version(version)),
            Err(Stop) => Err(Refusal::Damaged),
        };
        outcome.map_err(|cause| match (cause, elements.error) {
            (Refusal::Damaged, Some(error)) => error,
            _ => de::Error::custom(refusal.insert(cause)),
        })
    }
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

struct Visitor<'a, T: SaveTree> {
    tree: &'a T,
    now: Timestamp,
    edits: &'a mut dyn Edits,
    loaded: &'a mut Option<T::Loaded>,
    refusal: &'a mut Option<Refusal>,
}

impl<'de, T: SaveTree> de::Visitor<'de> for Visitor<'_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a behaviour tree's snapshot")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, access: A) -> Result<(), A::Error> {
        let Self { tree, now, edits, loaded, refusal } = self;
        Target { tree, now, with_scratch: T::with_scratch, loader: &mut (tree, loaded) }.read(access, edits, refusal)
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
