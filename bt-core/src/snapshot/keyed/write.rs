//! Writes a keyed snapshot.

use core::fmt::{self, Display, Write};

use serde::ser::{self, SerializeSeq};
use serde::{Serialize, Serializer};

use super::encode::Encoder;
use super::records::{Line, NodeLine, What};
use super::{VERSION, checksum, fingerprint};
use crate::__private::edits::fingerprint::Hash;
use crate::__private::outline::Outline;
use crate::__private::snapshot::{Done, Name, Position, SaveTree, Sink, Stop};
use crate::Timestamp;
use crate::snapshot::any_tree::AnyTree;
use crate::snapshot::checksum::{Floats, Version};
use crate::snapshot::error::Culprit;
use crate::snapshot::survey::Survey;

pub(in crate::snapshot) struct Saving<'a, T> {
    pub tree: &'a T,
    pub now: Timestamp,
}

impl<T: SaveTree> Serialize for Saving<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self { tree, now } = self;
        Lines { tree, now, save: &|writer| SaveTree::save(tree, writer) }.serialize(serializer)
    }
}

/// What stands between a snapshot's version and its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Seal {
    pub fingerprint: u64,
    pub checksum: u32,
}

impl Seal {
    pub fn write<S: Serializer>(self, text: &dyn Display, serializer: S) -> Result<S::Ok, S::Error> {
        let mut elements = serializer.serialize_seq(Some(4))?;
        elements.serialize_element(&VERSION)?;
        elements.serialize_element(&self.fingerprint)?;
        elements.serialize_element(&self.checksum)?;
        elements.serialize_element(&format_args!("{text}"))?;
        elements.end()
    }
}

/// Displays as the snapshot's text. The tree's type is left out, so that a program has one copy of this code.
pub(super) struct Lines<'a> {
    pub tree: &'a dyn AnyTree,
    pub now: Timestamp,
    pub save: &'a dyn Fn(&mut Writer<'_>) -> Done,
}

impl Lines<'_> {
    /// Fails with the key or field whose value would not serialize, or else because `out` did.
    fn write(&self, out: &mut dyn Write) -> Result<(), Option<Culprit>> {
        let mut written = Ok(());
        self.tree.nodes(&mut |node| written = written.and_then(|()| write!(out, "{}", NodeLine(node))));
        written.map_err(|_| None)?;
        let mut writer = Writer { out, now: self.now, position: Position::default(), culprit: None };
        (self.save)(&mut writer).map_err(|Stop| writer.culprit)
    }

    pub fn seal(&self) -> Result<Seal, Culprit> {
        let survey = Survey::of(self.tree, self.now, Version::Two, Floats::Exact).map_err(Culprit::new)?;
        let fingerprint = fingerprint(&survey);
        // This pass also finds each value that cannot be written. A format may panic if a `Display` fails.
        let mut hashing = Hashing(Hash::EMPTY);
        self.write(&mut hashing)
            .map_err(|culprit| culprit.unwrap_or_else(|| Culprit::new("a node's value refuses to be serialized")))?;
        Ok(Seal { fingerprint, checksum: checksum(hashing.0, fingerprint) })
    }
}

impl Serialize for Lines<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.seal().map_err(ser::Error::custom)?.write(self, serializer)
    }
}

impl Display for Lines<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f).map_err(|_| fmt::Error)
    }
}

struct Hashing(Hash);

impl Write for Hashing {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = self.0.bytes(text.as_bytes());
        Ok(())
    }
}

pub(super) struct Writer<'a> {
    out: &'a mut dyn Write,
    now: Timestamp,
    position: Position,
    culprit: Option<Culprit>,
}

impl Writer<'_> {
    fn line(&mut self, what: What<'_>, value: &dyn Fn(&mut Encoder<'_>) -> fmt::Result) -> Done {
        write!(self.out, "{}", Line { node: self.position.node, what, value: "" }).map_err(|_| Stop)?;
        value(&mut Encoder(self.out)).map_err(|_| {
            if let What::Value(Name::Key(key)) = what {
                self.culprit = Some(Culprit::new(format_args!("the value of `{key}` refuses to be serialized")));
            }
            Stop
        })?;
        self.out.write_char('\n').map_err(|_| Stop)
    }
}

impl Sink for Writer<'_> {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn put<T: Serialize + ?Sized>(&mut self, name: Name<'_>, value: &T) -> Done {
        self.line(What::Value(name), &|encoder| value.serialize(encoder))
    }

    fn note<T: Serialize + ?Sized>(&mut self, number: u32, value: &T) -> Done {
        // A save is not lost for want of a note.
        let can_be_written = value.serialize(&mut Encoder(&mut Hashing(Hash::EMPTY))).is_ok();
        if can_be_written { self.put(Name::Note(number), value) } else { Ok(()) }
    }

    fn enter(&mut self, outline: &'static Outline) -> Done<Position> {
        Ok(self.position.enter(outline))
    }

    fn leave(&mut self, outer: Position) {
        self.position = outer;
    }

    fn memory(&mut self, node: u32) {
        self.position.go_to(node);
    }

    fn run(&mut self, node: u32, _: u32, has_hooks: bool) -> Done {
        self.position.go_to(node);
        self.line(What::Run { has_hooks }, &|_| Ok(()))
    }

    fn no_run(&mut self) -> Done {
        Ok(())
    }
}
