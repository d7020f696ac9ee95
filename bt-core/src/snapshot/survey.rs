//! A pass over a tree that writes nothing: it counts and hashes what a snapshot will hold.

use serde::Serialize;

use super::any_tree::AnyTree;
use super::checksum::{Checksum, Floats, Version};
use crate::__private::edits::fingerprint::Hash;
use crate::__private::snapshot::{Done, Name, Sink, Stop};
use crate::Timestamp;

pub(super) struct Survey {
    now: Timestamp,
    version: Version,
    pub values: usize,
    pub checksum: Checksum,
    /// Of each node's depth, name and arguments, and of the names of keys and fields.
    pub tree: Hash,
    /// Of the types of keys and fields.
    pub types: Hash,
}

impl Survey {
    /// Fails with why the tree cannot be saved.
    pub fn of(tree: &dyn AnyTree, now: Timestamp, version: Version, floats: Floats) -> Result<Self, &str> {
        let checksum = Checksum::new(version, floats);
        let mut survey = Self { now, version, values: 0, checksum, tree: Hash::EMPTY, types: Hash::EMPTY };
        tree.nodes(&mut |node| {
            survey.tree = survey.tree.bytes(&node.depth.to_le_bytes());
            survey.add_code(node.name);
            match version {
                Version::One => tree.args_of_version_1(node.args, &mut |args| survey.add_code(args)),
                Version::Two => survey.add_code(node.args),
            }
        });
        tree.save(&mut survey).map(|()| survey).map_err(|Stop| tree.obstacle())
    }

    fn add_code(&mut self, code: &str) {
        self.tree = match self.version {
            // It leaves out the spaces in strings too.
            Version::One => code.split(' ').fold(self.tree, |hash, part| hash.bytes(part.as_bytes())).bytes(&[0]),
            Version::Two => self.tree.code(code),
        };
    }
}

impl Sink for Survey {
    fn now(&self) -> Timestamp {
        self.now
    }

    fn put<T: Serialize + ?Sized>(&mut self, _: Name<'_>, value: &T) -> Done {
        self.values += 1;
        self.checksum.add(value);
        Ok(())
    }

    /// A type's name is the compiler's to choose, so it only ever tells why values that are wrong are so.
    fn declare(&mut self, name: &str, type_name: &str) {
        self.add_code(name);
        let pieces = type_name.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_');
        let without_modules = pieces.filter(|piece| !piece.ends_with(':'));
        self.types = without_modules.fold(self.types, |hash, piece| hash.bytes(piece.as_bytes())).bytes(&[0]);
    }
}
