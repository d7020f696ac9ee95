//! One node of an outline.

use core::fmt;

/// A node, as written. It displays as its label, name and arguments.
///
/// ```
/// # use bt_core::prelude::*;
/// let mut lines = Vec::new();
/// bt! { Repeat(3)< Succeed > }.nodes(&mut |node| lines.push(format!("{} {} {node}", node.id, node.depth)));
/// assert_eq!(lines, ["0 0 Repeat(3)", "1 1 Succeed"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeInfo<'a> {
    /// Its position in source order, counting the nodes of subtrees. The root is 0.
    pub id: u32,
    /// How many descendants it has. Their ids follow its own.
    pub descendants: u32,
    /// How many ancestors it has.
    pub depth: u32,
    /// What kind of node it is.
    pub role: Role,
    /// Its name. A built-in node has its main spelling.
    pub name: &'a str,
    /// Its arguments, without the parentheses. For `Subtree`, the tree's name.
    pub args: &'a str,
    /// The file that it was written in.
    pub file: &'a str,
    /// Its line, from 1.
    pub line: u32,
    /// Its column, from 1.
    pub column: u32,
    /// Empty if it has none.
    pub(crate) label: &'a str,
}

impl<'a> NodeInfo<'a> {
    /// Its label, without the quote. A label is unique in the tree that it is written in, so each use of a subtree has it.
    ///
    /// ```
    /// # use bt_core::prelude::*;
    /// let mut labels = Vec::new();
    /// bt! { 'twice: Repeat(2)< Succeed > }.nodes(&mut |node| labels.push(node.label().map(String::from)));
    /// assert_eq!(labels, [Some("twice".into()), None]);
    /// ```
    #[must_use]
    pub const fn label(&self) -> Option<&'a str> {
        if self.label.is_empty() { None } else { Some(self.label) }
    }

    /// Whether the node with this id is this one or one of its descendants.
    pub fn contains(&self, id: u32) -> bool {
        id >= self.id && id - self.id <= self.descendants
    }
}

impl fmt::Display for NodeInfo<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(label) = self.label() {
            write!(f, "'{label}: ")?;
        }
        if self.args.is_empty() { f.write_str(self.name) } else { write!(f, "{}({})", self.name, self.args) }
    }
}

/// The kinds of node.
///
/// ```
/// # use bt_core::{inspect::Role, prelude::*};
/// let mut roles = Vec::new();
/// bt! { Invert< Fail > }.nodes(&mut |node| roles.push(node.role));
/// assert_eq!(roles, [Role::Decorator, Role::Condition]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A node with several children.
    Composite,
    /// A node with one child.
    Decorator,
    /// A leaf that may act, and may take several ticks.
    Action,
    /// A leaf that only tests.
    Condition,
    /// A `Case` or a `Score`. Its parent runs its children, so an observer hears nothing of it.
    Arm,
    /// A `Subtree` or a tree with ports. Its child is that tree's root.
    Subtree,
}
