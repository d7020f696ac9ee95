//! How a tree gives its values to a snapshot, and takes them back. Both back ends give the same ones, in the order
//! that `docs/snapshots.md` lists.

pub mod last_values;
pub(crate) mod scratch;
mod slots;
mod stream;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::compiled::Compiled;
use super::leaf::{NodeType, RunningLeaf, Waits};
use crate::inspect::Inspect;

pub use serde;

pub use super::edits::carry::Fork;
pub use scratch::{Record, Scratch};
pub use slots::{Slot, count, pending};
pub use stream::{Done, Name, Position, Sink, Source, Stop, in_order};

/// A key or a field that can be saved.
///
/// `Lazy` is always `()` in the end. Generated impls are generic over it, so that rustc looks at
/// their bounds only when a snapshot is asked for, and a tree that cannot be saved still compiles.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a snapshot",
    note = "a tree's keys, and its nodes' state and memory, must be `Serialize` and `Deserialize`, and hold no borrow"
)]
pub trait Saved<Lazy = ()>: Sized {
    fn save(&self, name: &str, sink: &mut impl Sink) -> Done;

    fn load(name: &str, source: &mut impl Source) -> Done<Self>;

    /// Adds a key or field of this type to the tree's fingerprint.
    fn declare(name: &str, sink: &mut impl Sink) {
        sink.declare(name, core::any::type_name::<Self>());
    }

    /// Loads memory, which after an edit may have to stay at its first value.
    fn recall(&mut self, name: &str, source: &mut impl Source) -> Done {
        Self::load(name, source).map(|value| *self = value).or_else(|Stop| source.go_without())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned, Lazy> Saved<Lazy> for T {
    fn save(&self, name: &str, sink: &mut impl Sink) -> Done {
        sink.put(Name::Key(name), self)
    }

    fn load(name: &str, source: &mut impl Source) -> Done<Self> {
        source.take(Name::Key(name))
    }
}

/// Stands for a type that has a `&` in it. It is not [`Saved`], which rustc can tell without looking at lifetimes.
pub struct Borrow;

/// A node whose stored fields are all [`Saved`].
pub trait Persist<Lazy = ()>: NodeType {
    fn save_state(state: &Self::State, sink: &mut impl Sink) -> Done;

    fn load_state(source: &mut impl Source) -> Done<Self::State>;

    /// Also declares all its fields, which do not depend on what runs.
    fn save_memory(memory: &Self::Memory, sink: &mut impl Sink) -> Done;

    /// `memory` has its first value.
    fn load_memory(memory: &mut Self::Memory, source: &mut impl Source) -> Done;
}

/// Evidence that a node can be running, which a snapshot cannot make for a condition.
pub fn evidence<W: Waits>() -> Done<W> {
    W::EVIDENCE.ok_or(Stop)
}

pub fn load_running<Lazy, L: Persist<Lazy>>(source: &mut impl Source) -> Done<RunningLeaf<L>> {
    Ok(RunningLeaf { waits: evidence()?, state: L::load_state(source)? })
}

/// A whole tree, of either back end.
#[diagnostic::on_unimplemented(
    message = "the tree `{Self}` cannot be saved",
    note = "its `let` and `With` keys, and its nodes' state and memory, must all be `Serialize` and `Deserialize`",
    note = "to learn which type is not, write the call as `Snapshot::snapshot(&tree, now)`"
)]
pub trait SaveTree: Inspect + Sized {
    type Loaded;

    fn save(&self, sink: &mut impl Sink) -> Done;

    fn load(&self, source: &mut impl Source) -> Done<Self::Loaded>;

    fn install(&mut self, loaded: Self::Loaded);

    /// Why the tree cannot be saved, if `save` stopped by itself.
    fn obstacle(&self) -> &str {
        ""
    }

    /// Lends room for `count` nodes and as many values, unless that is too much.
    fn with_scratch(count: usize, work: &mut dyn FnMut(Scratch<'_>)) {
        Scratch::on_the_stack(count, work);
    }
}

/// A compiled tree that can be put together from its parts.
pub trait Parts: Compiled {
    fn memory(&self) -> &Self::Memory;

    fn first_memory() -> Self::Memory;

    fn from_parts(state: Self::State, memory: Self::Memory) -> Self;
}

impl<T: Parts + Persist> SaveTree for T {
    type Loaded = Self;

    fn save(&self, sink: &mut impl Sink) -> Done {
        T::save_memory(self.memory(), sink)?;
        T::save_state(self.run_state(), sink)
    }

    fn load(&self, source: &mut impl Source) -> Done<Self> {
        let mut memory = T::first_memory();
        T::load_memory(&mut memory, source)?;
        Ok(T::from_parts(T::load_state(source)?, memory))
    }

    fn install(&mut self, loaded: Self) {
        *self = loaded;
    }
}
