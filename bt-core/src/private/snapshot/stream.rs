//! Where a tree's values go, and where they come from.
//!
//! A tree says what each value is and whose. A compact snapshot ignores that, and has the values in order, as the
//! methods' defaults do. A keyed one writes it down, and answers by it after an edit.

use serde::Serialize;
use serde::de::{DeserializeOwned, DeserializeSeed};

use crate::__private::edits::carry::Fork;
use crate::__private::outline::Outline;
use crate::Timestamp;

/// Ends the work. Whoever made it has kept the reason, and with none the snapshot is damaged.
pub struct Stop;

pub type Done<T = ()> = Result<T, Stop>;

/// What a value is called within its node.
#[derive(Clone, Copy, PartialEq)]
pub enum Name<'a> {
    /// A built-in node's slot.
    Slot(&'a str),
    /// A key, or a field of a user's node.
    Key(&'a str),
    /// A value that only helps to restore the others, and is no loss.
    Note(u32),
}

/// The node whose values come next.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// Its id in the outermost tree. Without one, the values are that tree's own keys.
    pub node: Option<u32>,
    /// The compiled tree whose ids are being given, and the id of its root in the outermost.
    tree: Option<(&'static Outline, u32)>,
}

impl Position {
    pub(crate) fn go_to(&mut self, id: u32) {
        self.node = Some(self.tree.map_or(id, |(outline, root)| root + outline.id_with_subtrees(id)));
    }

    pub(crate) fn enter(&mut self, outline: &'static Outline) -> Self {
        let tree = Some((outline, self.node.map_or(0, |node| node + 1)));
        core::mem::replace(self, Self { tree, ..*self })
    }
}

#[allow(unused_variables)]
pub trait Sink {
    fn now(&self) -> Timestamp;

    fn put<T: Serialize + ?Sized>(&mut self, name: Name<'_>, value: &T) -> Done;

    /// Saves a [`Name::Note`], if there is room for such.
    fn note<T: Serialize + ?Sized>(&mut self, number: u32, value: &T) -> Done {
        Ok(())
    }

    /// Adds a key or a field to the tree's fingerprint.
    fn declare(&mut self, name: &str, type_name: &str) {}

    /// The current node runs this compiled tree, whose ids count until it is left.
    fn enter(&mut self, outline: &'static Outline) -> Done<Position> {
        Ok(Position::default())
    }

    fn leave(&mut self, outer: Position) {}

    /// The next values are this node's memory.
    fn memory(&mut self, node: u32) {}

    /// This node runs, and the next values are its run's. `has_hooks` says that users' code is owed its end.
    fn run(&mut self, node: u32, place: u32, has_hooks: bool) -> Done {
        self.put(in_order::PLACE, &place)
    }

    /// Stands where a run could have.
    fn no_run(&mut self) -> Done {
        self.put(in_order::PLACE, &0_u32)
    }
}

#[allow(unused_variables)]
pub trait Source {
    fn now(&self) -> Timestamp;

    /// Reads a value. The caller must then [`verify`](Self::verify) it.
    fn read<V, S: for<'de> DeserializeSeed<'de, Value = V>>(&mut self, name: Name<'_>, seed: S) -> Done<V>;

    /// Adds a value to the checksum.
    fn verify<T: Serialize + ?Sized>(&mut self, value: &T) {}

    fn take<T: Serialize + DeserializeOwned>(&mut self, name: Name<'_>) -> Done<T> {
        self.read(name, core::marker::PhantomData).inspect(|value| self.verify(value))
    }

    /// A key or field could not be read. Goes on if it may keep its first value.
    fn go_without(&mut self) -> Done {
        Err(Stop)
    }

    /// The text of the current node's [`Name::Note`].
    fn note(&mut self, number: u32) -> Option<&str> {
        None
    }

    /// As [`Sink::enter`].
    fn enter(&mut self, outline: &'static Outline) -> Done<Position> {
        Ok(Position::default())
    }

    fn leave(&mut self, outer: Position) {}

    /// Goes to a user's node or a subtree, and says whether there is memory for it.
    fn has_memory(&mut self, node: u32) -> bool {
        true
    }

    /// Goes to a built-in node, and says whether there is a value for this slot of its memory.
    fn has_slot(&mut self, node: u32, slot: &str) -> bool {
        true
    }

    /// The position of the child that this node runs, or will run next.
    fn cursor(&mut self, node: u32, children: usize) -> Done<u8> {
        in_order::cursor(self, children)
    }

    /// Whether values that count the current node's children, or their results, still mean what they did.
    fn counts_stand(&mut self) -> bool {
        true
    }

    /// Goes to the running child of the current node, and gives its place. If there is none that is 0, which is wrong
    /// unless the node `can_wait`.
    fn running_child(&mut self, can_wait: bool) -> Done<u32> {
        self.take(in_order::PLACE)
    }

    /// The current node runs its children side by side. Its own values come next, and then each [branch](Self::branch).
    fn fork(&mut self, fork: Fork) -> Done<Position> {
        Ok(Position::default())
    }

    /// Goes to a child of `parent`, and gives its `place` if it runs, or else 0.
    fn branch(&mut self, parent: Position, place: u32) -> Done<u32> {
        self.take(in_order::PLACE)
    }
}

/// A tree's structure, as plain values.
pub mod in_order {
    use super::{Done, Name, Source, Stop};

    pub const PLACE: Name<'static> = Name::Slot("place");
    pub const CURSOR: Name<'static> = Name::Slot("cursor");

    pub fn cursor(source: &mut (impl Source + ?Sized), children: usize) -> Done<u8> {
        let cursor = source.take::<u32>(CURSOR)?;
        u8::try_from(cursor).ok().filter(|&cursor| usize::from(cursor) < children).ok_or(Stop)
    }
}
