//! The static description of a compiled tree.

use crate::node_info::{NodeInfo, Role};

pub struct Outline {
    pub name: &'static str,
    /// `tree Name(ports)`.
    pub header: &'static str,
    /// What stands between its braces, without the trees declared there.
    pub body: &'static str,
    pub entries: &'static [Entry],
}

/// A node, numbered within its own tree.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(super) node: NodeInfo<'static>,
    pub(super) inner: Option<&'static Outline>,
}

/// File, line and column.
pub type Place<'a> = (&'a str, u32, u32);

pub const fn node_info<'a>(
    [id, descendants, depth]: [u32; 3],
    role: Role,
    name: &'a str,
    args: &'a str,
    (file, line, column): Place<'a>,
) -> NodeInfo<'a> {
    NodeInfo { id, descendants, depth, role, name, args, file, line, column }
}

impl Entry {
    /// `shape` is the descendants in this tree alone, and the depth.
    pub const fn new(
        role: Role,
        name: &'static str,
        args: &'static str,
        shape: [u32; 2],
        place: Place<'static>,
    ) -> Self {
        Self { node: node_info([0, shape[0], shape[1]], role, name, args, place), inner: None }
    }
}

/// Gives each entry the id and the descendants that it has once subtrees' nodes are counted.
pub const fn number<const N: usize>(mut entries: [Entry; N]) -> [Entry; N] {
    let mut index = 0;
    let mut next_id = 0;
    while index < N {
        entries[index].node.id = next_id;
        next_id += match entries[index].inner {
            Some(inner) => 2 + inner.entries[0].node.descendants,
            None => 1,
        };
        index += 1;
    }
    index = 0;
    while index < N {
        let after = index + 1 + entries[index].node.descendants as usize;
        let end = if after < N { entries[after].node.id } else { next_id };
        entries[index].node.descendants = end - entries[index].node.id - 1;
        index += 1;
    }
    entries
}

pub type VisitId<'a> = &'a mut dyn FnMut(u32);

/// One use of a tree, somewhere below the outermost root.
#[derive(Clone, Copy)]
pub struct Frame {
    outline: &'static Outline,
    first_id: u32,
    depth: u32,
}

impl Frame {
    pub(super) fn outermost(outline: &'static Outline) -> Self {
        Self { outline, first_id: 0, depth: 0 }
    }

    pub fn node(self, id: u32) -> NodeInfo<'static> {
        let node = self.outline.entries[id as usize].node;
        NodeInfo { id: self.first_id + node.id, depth: self.depth + node.depth, ..node }
    }

    pub fn waits_at(self, id: u32, visit: VisitId<'_>) {
        visit(self.node(id).id);
    }

    /// The frame of the tree that node `id` runs.
    pub fn inside(self, id: u32) -> Self {
        let node = self.node(id);
        let outline = self.outline.entries[id as usize].inner.unwrap_or(self.outline);
        Self { outline, first_id: node.id + 1, depth: node.depth + 1 }
    }

    pub(super) fn visit(self, visit: &mut dyn FnMut(&NodeInfo<'_>, Option<&'static Outline>)) {
        for (id, entry) in (0..).zip(self.outline.entries) {
            visit(&self.node(id), entry.inner);
            if entry.inner.is_some() {
                self.inside(id).visit(visit);
            }
        }
    }
}
