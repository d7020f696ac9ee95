//! Saving values whose types are known only to the dictionary.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::time::Duration;

use bt_core::__private::leaf::NodeType;
use bt_core::__private::snapshot::{Done, Persist, Sink, Source, Stop};
use bt_core::Timestamp;
use serde::de::{DeserializeOwned, DeserializeSeed, Error as _};
use serde::{Deserializer, Serialize};

use super::ops::put;
use super::store::Store;
use super::traits::Has;

/// A [`Sink`] that can be a trait object.
pub trait AnySink {
    fn put_erased(&mut self, value: &dyn erased_serde::Serialize) -> Done;

    fn add_name(&mut self, name: &str);
}

impl<S: Sink> AnySink for S {
    fn put_erased(&mut self, value: &dyn erased_serde::Serialize) -> Done {
        self.put(value)
    }

    fn add_name(&mut self, name: &str) {
        self.name(name);
    }
}

pub struct Writer<'a> {
    pub(crate) now: Timestamp,
    pub(crate) sink: &'a mut dyn AnySink,
}

impl Sink for Writer<'_> {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn put<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        self.sink.put_erased(&value)
    }

    fn name(&mut self, name: &str) {
        self.sink.add_name(name);
    }
}

type Read<'a> = &'a mut dyn FnMut(&mut dyn erased_serde::Deserializer<'_>) -> erased_serde::Result<()>;

/// A [`Source`] that can be a trait object.
pub trait AnySource {
    fn read_erased(&mut self, read: Read<'_>) -> Done;

    fn count_erased(&mut self, value: &dyn erased_serde::Serialize);
}

struct Seed<'a>(Read<'a>);

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0(&mut <dyn erased_serde::Deserializer>::erase(from)).map_err(D::Error::custom)
    }
}

impl<S: Source> AnySource for S {
    fn read_erased(&mut self, read: Read<'_>) -> Done {
        self.read(Seed(read))
    }

    fn count_erased(&mut self, value: &dyn erased_serde::Serialize) {
        self.count(value);
    }
}

pub struct Reader<'a> {
    pub(crate) now: Timestamp,
    pub(crate) source: &'a mut dyn AnySource,
}

impl Source for Reader<'_> {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn read<V, S: for<'de> DeserializeSeed<'de, Value = V>>(&mut self, seed: S) -> Done<V> {
        let mut seed = Some(seed);
        let mut value = None;
        self.source.read_erased(&mut |from| {
            seed.take().map(|seed| seed.deserialize(from)).transpose().map(|read| value = read)
        })?;
        value.ok_or(Stop)
    }

    fn count<T: Serialize + ?Sized>(&mut self, value: &T) {
        self.source.count_erased(&value);
    }
}

/// Saves and loads one thing behind `dyn Any`.
#[derive(Clone, Copy)]
pub struct Saver {
    pub(crate) save: fn(&dyn Any, &mut Writer<'_>) -> Done,
    pub(crate) load: fn(&mut dyn Any, &mut Reader<'_>) -> Done,
}

/// What can be saved, among a dictionary's types and nodes.
#[doc(hidden)]
#[derive(Clone, Default)]
pub struct Savers {
    /// For cells, by the type of their value.
    pub(crate) values: HashMap<TypeId, Saver>,
    /// For each node's memory and state.
    pub(crate) nodes: Vec<Option<[Saver; 2]>>,
}

#[doc(hidden)]
impl Savers {
    pub fn add_type(&mut self, add: Option<fn(&mut Self)>) {
        add.into_iter().for_each(|add| add(self));
    }

    pub fn add_node(&mut self, savers: Option<[Saver; 2]>) {
        self.nodes.push(savers);
    }

    fn add<T: Any + Serialize + DeserializeOwned>(&mut self) {
        let saver = Saver {
            save: |cell, sink| sink.put(cell.downcast_ref::<Option<T>>().and_then(Option::as_ref).ok_or(Stop)?),
            load: |cell, source| put(cell, source.take::<T>()?).ok_or(Stop),
        };
        self.values.insert(TypeId::of::<T>(), saver);
    }

    /// Adds `T`, and the forms of it that any script may declare a key of.
    fn add_forms<T: Any + Serialize + DeserializeOwned>(&mut self) {
        self.add::<T>();
        self.add::<Option<T>>();
        self.add::<Vec<T>>();
        self.add::<Option<Vec<T>>>();
    }

    pub(crate) fn add_built_in(&mut self) {
        macro_rules! add {
            ($($ty:ty),*) => { $(self.add_forms::<$ty>();)* };
        }
        add!(bool, char, f32, f64, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, String, Duration, Timestamp);
    }
}

/// For types and nodes that cannot be saved. See [`Has`].
#[doc(hidden)]
pub trait Unsaved {
    const SAVED_TYPE: Option<fn(&mut Savers)> = None;
    const SAVED_NODE: Option<[Saver; 2]> = None;
}

impl<T> Unsaved for Has<T> {}

#[doc(hidden)]
impl<T: Any + Serialize + DeserializeOwned> Has<T> {
    pub const SAVED_TYPE: Option<fn(&mut Savers)> = Some(Savers::add_forms::<T>);
}

#[doc(hidden)]
impl<L: Persist + 'static> Has<L> {
    pub const SAVED_NODE: Option<[Saver; 2]> = Some([
        Saver {
            save: |store, sink| L::save_memory(&store_of::<L>(store)?.memory, sink),
            load: |store, source| L::load_memory(source).and_then(|memory| set_memory::<L>(store, memory)),
        },
        Saver {
            save: |store, sink| L::save_state(store_of::<L>(store)?.state.as_ref().ok_or(Stop)?, sink),
            load: |store, source| L::load_state(source).and_then(|state| set_state::<L>(store, state)),
        },
    ]);
}

fn store_of<L: NodeType + 'static>(store: &dyn Any) -> Done<&Store<L>> {
    store.downcast_ref().ok_or(Stop)
}

fn set_memory<L: NodeType + 'static>(store: &mut dyn Any, memory: L::Memory) -> Done {
    store.downcast_mut::<Store<L>>().map(|store| store.memory = memory).ok_or(Stop)
}

fn set_state<L: NodeType + 'static>(store: &mut dyn Any, state: L::State) -> Done {
    store.downcast_mut::<Store<L>>().map(|store| store.state = Some(state)).ok_or(Stop)
}
