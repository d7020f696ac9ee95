//! The static description of a compiled tree.

use crate::node_info::{NodeInfo, Role};

pub struct Outline {
    pub name: &'static str,
    /// `tree Name(ports)`, with its `for` if it has both.
    pub header: &'static str,
    /// What stands between its braces, without the trees declared there.
    pub body: &'static str,
    pub entries: &'static [Entry],
}

impl Outline {
    /// The id that a node of this tree has once its subtrees' nodes are counted.
    pub fn id_with_subtrees(&self, id: u32) -> u32 {
        self.entries[id as usize].id
    }

    /// Visits its nodes and those of its subtrees.
    pub fn nodes(&'static self, visit: &mut dyn FnMut(&NodeInfo<'_>)) {
        Frame::outermost(self).visit(&mut |node, _| visit(node));
    }
}

/// A node, numbered within its own tree.
#[derive(Clone, Copy)]
pub struct Entry {
    id: u32,
    descendants: u32,
    depth: u32,
    role: Role,
    /// The label and then the name. So a label takes no room but its text, and a byte that would be padding.
    names: &'static str,
    label_length: u8,
    args: &'static str,
    place: Place<'static>,
    /// The id of the node that runs it plus 1, or 0 for the root.
    above: u32,
    inner: Option<&'static Outline>,
}

/// What the nodes of one kind have in common: their role, and their outline if they are a tree.
pub type Kind = (Role, Option<&'static Outline>);

/// An entry as the macro writes it, in literals alone, which cost the compiler least: the names, the arguments, the
/// positions of the kind and the file in their tables, the descendants in this tree, the depth, `above`, the line
/// and the column.
pub type Row = (&'static str, &'static str, u16, u16, u32, u32, u32, u32, u32);

/// File, line and column.
pub type Place<'a> = (&'a str, u32, u32);

/// A node without a label. Other crates cannot write the struct, as it may gain fields.
pub const fn node_info<'a>(
    [id, descendants, depth]: [u32; 3],
    role: Role,
    name: &'a str,
    args: &'a str,
    (file, line, column): Place<'a>,
) -> NodeInfo<'a> {
    NodeInfo { id, descendants, depth, role, name, args, file, line, column, label: "" }
}

pub fn with_label<'a>(node: NodeInfo<'a>, label: Option<&'a str>) -> NodeInfo<'a> {
    NodeInfo { label: label.unwrap_or_default(), ..node }
}

/// `entries`, given the position of each that has a label, and that label's length.
pub const fn labelled<const N: usize>(mut entries: [Entry; N], mut labels: &[(usize, u8)]) -> [Entry; N] {
    while let [(index, length), rest @ ..] = labels {
        entries[*index].label_length = *length;
        labels = rest;
    }
    entries
}

/// The entries of `rows`, each with the id and the descendants that it has once subtrees' nodes are counted.
pub const fn entries<const N: usize>(rows: &[Row; N], kinds: &[Kind], files: &[&'static str]) -> [Entry; N] {
    let blank = Entry {
        id: 0,
        descendants: 0,
        depth: 0,
        role: Role::Action,
        names: "",
        label_length: 0,
        args: "",
        place: ("", 0, 0),
        above: 0,
        inner: None,
    };
    let mut entries = [blank; N];
    let mut index = 0;
    let mut next_id = 0;
    while index < N {
        let (names, args, kind, file, descendants, depth, above, line, column) = rows[index];
        let (role, inner) = kinds[kind as usize];
        let place = (files[file as usize], line, column);
        entries[index] =
            Entry { id: next_id, descendants, depth, role, names, label_length: 0, args, place, above, inner };
        next_id += match inner {
            Some(inner) => 2 + inner.entries[0].descendants,
            None => 1,
        };
        index += 1;
    }
    index = 0;
    while index < N {
        let after = index + 1 + entries[index].descendants as usize;
        let end = if after < N { entries[after].id } else { next_id };
        entries[index].descendants = end - entries[index].id - 1;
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
        let entry = &self.outline.entries[id as usize];
        let (label, name) = entry.names.split_at_checked(entry.label_length.into()).unwrap_or_default();
        let shape = [self.first_id + entry.id, entry.descendants, self.depth + entry.depth];
        NodeInfo { label, ..node_info(shape, entry.role, name, entry.args, entry.place) }
    }

    pub(super) fn above(self, id: u32) -> u32 {
        self.outline.entries[id as usize].above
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
