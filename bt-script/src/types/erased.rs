//! A snapshot's sink and source as trait objects, for values whose types only the dictionary knows.
//!
//! A script sees a compiled tree that its dictionary lists as one leaf. So that tree's values, with its places and
//! cursors, pass as that leaf's, in order. They only open in the same compiled tree.

use bt_core::__private::edits::fingerprint::Hash;
use bt_core::__private::outline::Outline;
use bt_core::__private::snapshot::{Done, Name, Position, Sink, Source, Stop};
use bt_core::Timestamp;
use serde::de::{DeserializeSeed, Error as _};
use serde::{Deserializer, Serialize};

/// The number of the note that holds the hash of a listed tree. No port has it.
const LISTED_TREE: u32 = u32::MAX;

fn hash_of(outline: &'static Outline) -> u32 {
    let mut hash = Hash::EMPTY;
    outline.nodes(&mut |node| hash = hash.bytes(&node.depth.to_le_bytes()).code(node.name).code(node.args));
    hash.bits(32) as u32
}

pub trait AnySink {
    fn put_erased(&mut self, name: Name<'_>, value: &dyn erased_serde::Serialize) -> Done;

    fn note_erased(&mut self, number: u32, value: &dyn erased_serde::Serialize) -> Done;

    fn declare_erased(&mut self, name: &str, type_name: &str);
}

impl<S: Sink> AnySink for S {
    fn put_erased(&mut self, name: Name<'_>, value: &dyn erased_serde::Serialize) -> Done {
        self.put(name, value)
    }

    fn note_erased(&mut self, number: u32, value: &dyn erased_serde::Serialize) -> Done {
        self.note(number, value)
    }

    fn declare_erased(&mut self, name: &str, type_name: &str) {
        self.declare(name, type_name);
    }
}

/// Takes the values of one key or listed node.
pub struct Writer<'a> {
    now: Timestamp,
    sink: &'a mut dyn AnySink,
    is_in_listed_tree: bool,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(sink: &'a mut impl Sink) -> Self {
        Self { now: sink.now(), sink, is_in_listed_tree: false }
    }
}

impl Sink for Writer<'_> {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn put<T: Serialize + ?Sized>(&mut self, name: Name<'_>, value: &T) -> Done {
        self.sink.put_erased(name, &value)
    }

    fn note<T: Serialize + ?Sized>(&mut self, number: u32, value: &T) -> Done {
        if self.is_in_listed_tree { Ok(()) } else { self.sink.note_erased(number, &value) }
    }

    fn declare(&mut self, name: &str, type_name: &str) {
        self.sink.declare_erased(name, type_name);
    }

    fn enter(&mut self, outline: &'static Outline) -> Done<Position> {
        self.note(LISTED_TREE, &hash_of(outline))?;
        self.is_in_listed_tree = true;
        Ok(Position::default())
    }
}

type Read<'a> = &'a mut dyn FnMut(&mut dyn erased_serde::Deserializer<'_>) -> erased_serde::Result<()>;

pub trait AnySource {
    fn read_erased(&mut self, name: Name<'_>, read: Read<'_>) -> Done;

    fn verify_erased(&mut self, value: &dyn erased_serde::Serialize);

    fn go_without_erased(&mut self) -> Done;

    fn note_erased(&mut self, number: u32) -> Option<&str>;
}

struct Seed<'a>(Read<'a>);

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        self.0(&mut <dyn erased_serde::Deserializer>::erase(from)).map_err(D::Error::custom)
    }
}

impl<S: Source> AnySource for S {
    fn read_erased(&mut self, name: Name<'_>, read: Read<'_>) -> Done {
        self.read(name, Seed(read))
    }

    fn verify_erased(&mut self, value: &dyn erased_serde::Serialize) {
        self.verify(value);
    }

    fn go_without_erased(&mut self) -> Done {
        self.go_without()
    }

    fn note_erased(&mut self, number: u32) -> Option<&str> {
        self.note(number)
    }
}

/// Gives the values of one key or listed node.
pub struct Reader<'a> {
    now: Timestamp,
    source: &'a mut dyn AnySource,
    is_in_listed_tree: bool,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(source: &'a mut impl Source) -> Self {
        Self { now: source.now(), source, is_in_listed_tree: false }
    }
}

impl Source for Reader<'_> {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn read<V, S: for<'de> DeserializeSeed<'de, Value = V>>(&mut self, name: Name<'_>, seed: S) -> Done<V> {
        let mut seed = Some(seed);
        let mut value = None;
        self.source.read_erased(name, &mut |from| {
            seed.take().map(|seed| seed.deserialize(from)).transpose().map(|read| value = read)
        })?;
        value.ok_or(Stop)
    }

    fn verify<T: Serialize + ?Sized>(&mut self, value: &T) {
        self.source.verify_erased(&value);
    }

    /// Values that are known by their order cannot be passed over.
    fn go_without(&mut self) -> Done {
        if self.is_in_listed_tree { Err(Stop) } else { self.source.go_without_erased() }
    }

    fn enter(&mut self, outline: &'static Outline) -> Done<Position> {
        let is_outermost = !std::mem::replace(&mut self.is_in_listed_tree, true);
        let noted = self.source.note_erased(LISTED_TREE).filter(|_| is_outermost);
        let is_same_tree = noted.is_none_or(|noted| noted.trim_end().parse() == Ok(hash_of(outline)));
        is_same_tree.then(Position::default).ok_or(Stop)
    }
}
