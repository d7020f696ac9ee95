//! The last good value of an argument that can fail, across a save.
//!
//! A restored action may be halted before its first tick, because that argument has gone. Its hooks are still owed, so
//! they get the value that a keyed snapshot has noted, or else a blank one.
//!
//! No tree may gain a bound by this. So each step is a method that rustc finds first for the types that can take it,
//! with one behind it for any other.

use serde::{Deserialize, Serialize};

use super::stream::{Done, Sink};
use crate::__private::ports::At;
use crate::snapshot::blank::Blank;
use crate::snapshot::keyed::decode::Decoder;

/// `Deserialize<'static>`, since rustc would find out too late that a `&'static str` is not `DeserializeOwned`.
pub fn revive<T: Deserialize<'static>>(note: Option<&str>) -> Option<T> {
    let noted = note.and_then(|note| T::deserialize(&mut Decoder::new(note)).ok());
    // Some types refuse a zero.
    noted.or_else(|| [0, 1].into_iter().find_map(|number| T::deserialize(Blank::new(number)).ok()))
}

/// A port's position, which is the number of its note.
pub trait Numbered {
    const NUMBER: u32;
}

impl<const INDEX: usize> Numbered for At<INDEX> {
    const NUMBER: u32 = INDEX as u32;
}

/// Wraps a reference to what a tree holds for an argument.
pub struct Last<Slot>(pub Slot);

impl<T: Serialize> Last<&Option<T>> {
    pub fn save(self, port: u32, sink: &mut impl Sink) -> Done {
        self.0.as_ref().map_or(Ok(()), |value| sink.note(port, value))
    }
}

impl<T: Deserialize<'static>> Last<&mut Option<T>> {
    pub fn revive(self, note: Option<&str>) {
        *self.0 = revive(note);
    }
}

impl<T: Default> Last<&mut Option<T>> {
    pub fn or_default(self) {
        self.0.get_or_insert_with(T::default);
    }
}

pub trait AnyLast: Sized {
    fn save(self, _: u32, _: &mut impl Sink) -> Done {
        Ok(())
    }

    fn revive(self, _: Option<&str>) {}

    fn or_default(self) {}
}

impl<Slot> AnyLast for Last<Slot> {}
