//! Saving values whose types are known only to the dictionary.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::marker::PhantomData;
use std::time::Duration;

use bt_core::__private::leaf::NodeType;
use bt_core::__private::snapshot::last_values::revive;
use bt_core::__private::snapshot::{Done, Name, Persist, Source, Stop};
use bt_core::Timestamp;
use serde::de::{DeserializeOwned, DeserializeSeed, Error as _};
use serde::{Deserializer, Serialize};

use super::erased::{Reader, Writer};
use super::ops::put;
use super::store::Store;
use super::traits::Has;

/// Saves and loads a listed node's memory or its state.
#[derive(Clone, Copy)]
pub struct Saver {
    pub(crate) save: fn(&dyn Any, &mut Writer<'_>) -> Done,
    pub(crate) load: fn(&mut dyn Any, &mut Reader<'_>) -> Done,
}

/// Says whether a value that has been read is of its key's type, where its Rust type leaves that open.
type Fits<'a> = &'a dyn Fn(&dyn Any) -> bool;

/// Reads a `T` that fits.
struct Fitting<'a, T>(Fits<'a>, PhantomData<T>);

impl<'de, T: Any + DeserializeOwned> DeserializeSeed<'de> for Fitting<'_, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        let value = T::deserialize(from)?;
        if self.0(&value) { Ok(value) } else { Err(D::Error::custom("a list has the wrong length")) }
    }
}

/// Saves and loads the cells of one type.
#[derive(Clone, Copy)]
pub(crate) struct CellSaver {
    pub type_name: &'static str,
    pub value: fn(&dyn Any) -> Option<&dyn erased_serde::Serialize>,
    pub load: fn(&mut dyn Any, &str, Fits<'_>, &mut Reader<'_>) -> Done,
    /// Fills it with the last good value of an argument, from that value's note.
    pub revive: fn(&mut dyn Any, Option<&str>) -> Option<()>,
}

/// What can be saved, among a dictionary's types and nodes.
#[doc(hidden)]
#[derive(Clone, Default)]
pub struct Savers {
    /// For cells, by the type of their value.
    pub(crate) values: HashMap<TypeId, CellSaver>,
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
        let saver = CellSaver {
            type_name: std::any::type_name::<T>(),
            value: |cell| Some(cell.downcast_ref::<Option<T>>()?.as_ref()?),
            load: |cell, name, fits, source| {
                let value = source.read(Name::Key(name), Fitting::<T>(fits, PhantomData))?;
                source.verify(&value);
                put(cell, value).ok_or(Stop)
            },
            revive: |cell, note| put(cell, revive::<T>(note)?),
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
            load: |store, source| L::load_memory(&mut store.downcast_mut::<Store<L>>().ok_or(Stop)?.memory, source),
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

fn set_state<L: NodeType + 'static>(store: &mut dyn Any, state: L::State) -> Done {
    store.downcast_mut::<Store<L>>().map(|store| store.state = Some(state)).ok_or(Stop)
}
