//! Either kind of snapshot as one [`Source`], so that a tree's `load` is compiled once for both.
//!
//! Whoever restores links both kinds anyway, as the version is read at run time. Sinks are not joined like this, since
//! a program that writes only compact snapshots must not link the keyed writer.

use serde::Serialize;
use serde::de::{DeserializeOwned, DeserializeSeed, SeqAccess};

use super::compact::Reader;
use super::keyed::Answers;
use crate::__private::outline::Outline;
use crate::__private::snapshot::{Done, Fork, Name, Position, Source};
use crate::Timestamp;

pub(super) enum AnySource<'s, 'a, 'de, A: SeqAccess<'de>> {
    Compact(Reader<'s, 'de, A>),
    Keyed(&'s mut Answers<'a>),
}

macro_rules! of_either {
    ($any:ident.$($call:tt)*) => {
        match $any {
            Self::Compact(source) => source.$($call)*,
            Self::Keyed(source) => source.$($call)*,
        }
    };
}

// A method that was left to its default would read a keyed snapshot as a compact one.
#[deny(clippy::missing_trait_methods)]
impl<'de, A: SeqAccess<'de>> Source for AnySource<'_, '_, 'de, A> {
    fn now(&self) -> Timestamp {
        of_either!(self.now())
    }

    fn read<V, S: for<'any> DeserializeSeed<'any, Value = V>>(&mut self, name: Name<'_>, seed: S) -> Done<V> {
        of_either!(self.read(name, seed))
    }

    fn verify<T: Serialize + ?Sized>(&mut self, value: &T) {
        of_either!(self.verify(value));
    }

    fn take<T: Serialize + DeserializeOwned>(&mut self, name: Name<'_>) -> Done<T> {
        of_either!(self.take(name))
    }

    fn go_without(&mut self) -> Done {
        of_either!(self.go_without())
    }

    fn note(&mut self, number: u32) -> Option<&str> {
        of_either!(self.note(number))
    }

    fn enter(&mut self, outline: &'static Outline) -> Done<Position> {
        of_either!(self.enter(outline))
    }

    fn leave(&mut self, outer: Position) {
        of_either!(self.leave(outer));
    }

    fn has_memory(&mut self, node: u32) -> bool {
        of_either!(self.has_memory(node))
    }

    fn has_slot(&mut self, node: u32, slot: &str) -> bool {
        of_either!(self.has_slot(node, slot))
    }

    fn cursor(&mut self, node: u32, children: usize) -> Done<u8> {
        of_either!(self.cursor(node, children))
    }

    fn counts_stand(&mut self) -> bool {
        of_either!(self.counts_stand())
    }

    fn running_child(&mut self, can_wait: bool) -> Done<u32> {
        of_either!(self.running_child(can_wait))
    }

    fn fork(&mut self, fork: Fork) -> Done<Position> {
        of_either!(self.fork(fork))
    }

    fn branch(&mut self, parent: Position, place: u32) -> Done<u32> {
        of_either!(self.branch(parent, place))
    }
}
