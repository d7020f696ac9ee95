//! The values of a snapshot, one after another. Both back ends write the same ones, in the order
//! that `docs/snapshots.md` gives.

use serde::Serialize;
use serde::de::{DeserializeOwned, DeserializeSeed};

use super::beat::{Beat, ShortBeat};
use super::compiled::Compiled;
use super::deadlines::{Kept, Short};
use super::leaf::{NodeType, RunningLeaf, Waits};
use super::number::deadline;
use crate::inspect::Inspect;
use crate::{Timestamp, Wake, WrappingDeadline};

pub use serde;

/// Ends the work. Whoever made it has kept the reason, and with none the snapshot is damaged.
pub struct Stop;

pub type Done<T = ()> = Result<T, Stop>;

/// A key or a field that can be saved.
///
/// `Lazy` is always `()` in the end. Generated impls are generic over it, so that rustc looks at
/// their bounds only when a snapshot is asked for, and a tree that cannot be saved still compiles.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a snapshot",
    note = "a tree's keys, and its nodes' state and memory, must be `Serialize` and `Deserialize`, and hold no borrow"
)]
pub trait Saved<Lazy = ()>: Sized {
    fn save(&self, sink: &mut impl Sink) -> Done;

    fn load(source: &mut impl Source) -> Done<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned, Lazy> Saved<Lazy> for T {
    fn save(&self, sink: &mut impl Sink) -> Done {
        sink.put(self)
    }

    fn load(source: &mut impl Source) -> Done<Self> {
        source.take()
    }
}

/// Stands for a type that has a `&` in it. It is not [`Saved`], which rustc can tell without looking at lifetimes.
pub struct Borrow;

pub trait Sink {
    fn now(&self) -> Timestamp;

    fn put<T: Serialize + ?Sized>(&mut self, value: &T) -> Done;

    /// Adds the name of a key or a field to the tree's fingerprint.
    fn name(&mut self, name: &str);
}

pub trait Source {
    fn now(&self) -> Timestamp;

    /// Reads a value. The caller must then [`count`](Self::count) it.
    fn read<V, S: for<'de> DeserializeSeed<'de, Value = V>>(&mut self, seed: S) -> Done<V>;

    /// Adds a value to the checksum.
    fn count<T: Serialize + ?Sized>(&mut self, value: &T);

    fn take<T: Serialize + DeserializeOwned>(&mut self) -> Done<T> {
        self.read(core::marker::PhantomData).inspect(|value| self.count(value))
    }

    /// A position among `count` children.
    fn index(&mut self, count: usize) -> Done<u8> {
        <u8 as Slot>::load(self).and_then(|index| if usize::from(index) < count { Ok(index) } else { Err(Stop) })
    }
}

/// A counter, a flag or a deadline, saved so that neither its width nor the clock's origin shows.
pub trait Slot: Sized {
    fn save(&self, sink: &mut impl Sink) -> Done;

    fn load(source: &mut (impl Source + ?Sized)) -> Done<Self>;
}

macro_rules! slots {
    ($($slot:ty as $saved:ty),*) => {$(
        impl Slot for $slot {
            fn save(&self, sink: &mut impl Sink) -> Done {
                sink.put(&<$saved>::from(*self))
            }

            fn load(source: &mut (impl Source + ?Sized)) -> Done<Self> {
                source.take::<$saved>()?.try_into().map_err(|_| Stop)
            }
        }
    )*};
}

slots!(u8 as u32, u16 as u32, u32 as u32, bool as bool);

impl Slot for Timestamp {
    fn save(&self, sink: &mut impl Sink) -> Done {
        sink.put(&self.as_micros().saturating_sub(sink.now().as_micros()))
    }

    fn load(source: &mut (impl Source + ?Sized)) -> Done<Self> {
        // What is due stays due, even if the clock steps back.
        source.take().map(|left| if left == 0 { Timestamp::ZERO } else { deadline(source.now(), left) })
    }
}

/// Saves it as the [`Timestamp`] that it stands for.
fn save_short(deadline: impl Short, sink: &mut impl Sink) -> Done {
    let time = if let Wake::At(time) = deadline.to_wake(sink.now()) { time } else { Timestamp::ZERO };
    Slot::save(&time, sink)
}

impl<const UNIT: u32> Slot for WrappingDeadline<UNIT> {
    fn save(&self, sink: &mut impl Sink) -> Done {
        save_short(*self, sink)
    }

    fn load(source: &mut (impl Source + ?Sized)) -> Done<Self> {
        source.take().map(|left| Self::after(source.now(), left))
    }
}

impl<const UNIT: u32> Slot for Kept<UNIT> {
    fn save(&self, sink: &mut impl Sink) -> Done {
        save_short(*self, sink)
    }

    fn load(source: &mut (impl Source + ?Sized)) -> Done<Self> {
        source.take().map(|left| Self::after(source.now(), left))
    }
}

impl Slot for Beat {
    fn save(&self, sink: &mut impl Sink) -> Done {
        sink.put(&self.offset(sink.now()))
    }

    fn load(source: &mut (impl Source + ?Sized)) -> Done<Self> {
        source.take().map(|offset| Self::at(source.now(), offset))
    }
}

impl<const UNIT: u32> Slot for ShortBeat<UNIT> {
    fn save(&self, sink: &mut impl Sink) -> Done {
        sink.put(&self.offset(sink.now()))
    }

    fn load(source: &mut (impl Source + ?Sized)) -> Done<Self> {
        source.take().map(|offset| Self::at(source.now(), offset))
    }
}

/// A node whose stored fields are all [`Saved`].
pub trait Persist<Lazy = ()>: NodeType {
    fn save_state(state: &Self::State, sink: &mut impl Sink) -> Done;

    fn load_state(source: &mut impl Source) -> Done<Self::State>;

    /// Also gives the sink the names of all its fields, which do not depend on what runs.
    fn save_memory(memory: &Self::Memory, sink: &mut impl Sink) -> Done;

    fn load_memory(source: &mut impl Source) -> Done<Self::Memory>;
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
}

/// A compiled tree that can be put together from its parts.
pub trait Parts: Compiled {
    fn memory(&self) -> &Self::Memory;

    fn from_parts(state: Self::State, memory: Self::Memory) -> Self;
}

impl<T: Parts + Persist> SaveTree for T {
    type Loaded = Self;

    fn save(&self, sink: &mut impl Sink) -> Done {
        T::save_memory(self.memory(), sink)?;
        T::save_state(self.run_state(), sink)
    }

    fn load(&self, source: &mut impl Source) -> Done<Self> {
        let memory = T::load_memory(source)?;
        Ok(T::from_parts(T::load_state(source)?, memory))
    }

    fn install(&mut self, loaded: Self) {
        *self = loaded;
    }
}
