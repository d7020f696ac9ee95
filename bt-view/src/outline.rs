//! An owned copy of a tree's nodes, which every view works from.

use bt_core::__private::outline::{node_info, with_label};
use bt_core::inspect::{Inspect, NodeInfo, Role};
use serde::{Deserialize, Serialize};

/// A node's index in [`Outline::nodes`], which is its id.
pub(crate) type Id = usize;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outline {
    pub name: String,
    pub nodes: Vec<Node>,
}

/// The fields that are not skipped are part of the recording format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Node {
    pub depth: u32,
    pub role: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub name: String,
    pub args: String,
    pub file: String,
    pub line: u32,
    pub column: u32,
    #[serde(skip)]
    pub parent: Option<Id>,
    #[serde(skip)]
    pub children: Vec<Id>,
    #[serde(skip)]
    pub descendants: u32,
}

/// [`Role`], as a recording spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Composite,
    Decorator,
    Action,
    Condition,
    Arm,
    Subtree,
}

impl Kind {
    fn of(role: Role) -> Self {
        let kinds = [Self::Composite, Self::Decorator, Self::Action, Self::Condition, Self::Arm, Self::Subtree];
        kinds.into_iter().find(|kind| kind.role() == role).unwrap_or(Self::Action)
    }

    fn role(self) -> Role {
        match self {
            Self::Composite => Role::Composite,
            Self::Decorator => Role::Decorator,
            Self::Action => Role::Action,
            Self::Condition => Role::Condition,
            Self::Arm => Role::Arm,
            Self::Subtree => Role::Subtree,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Composite => "composite",
            Self::Decorator => "decorator",
            Self::Action => "action",
            Self::Condition => "condition",
            Self::Arm => "arm",
            Self::Subtree => "subtree",
        }
    }
}

impl Node {
    /// `file:line:column`, unless the node was written in no file.
    pub fn place(&self) -> Option<String> {
        (self.line > 0).then(|| format!("{}:{}:{}", self.file, self.line, self.column))
    }
}

impl Outline {
    pub fn of(tree: &dyn Inspect) -> Self {
        let mut nodes = Vec::new();
        tree.nodes(&mut |node| {
            nodes.push(Node {
                depth: node.depth,
                role: Kind::of(node.role),
                label: node.label().map(Into::into),
                name: node.name.into(),
                args: node.args.into(),
                file: node.file.into(),
                line: node.line,
                column: node.column,
                parent: None,
                children: Vec::new(),
                descendants: 0,
            });
        });
        Self::link(tree.tree_name().into(), nodes)
    }

    /// Finds each node's relatives from the depths.
    pub fn link(name: String, mut nodes: Vec<Node>) -> Self {
        let mut path = Vec::new();
        for id in 0..nodes.len() {
            path.truncate(nodes[id].depth as usize);
            nodes[id].parent = path.last().copied();
            if let Some(&parent) = path.last() {
                nodes[parent].children.push(id);
            }
            path.push(id);
        }
        for id in (0..nodes.len()).rev() {
            if let Some(parent) = nodes[id].parent {
                nodes[parent].descendants += nodes[id].descendants + 1;
            }
        }
        Self { name, nodes }
    }

    pub fn info(&self, id: Id) -> NodeInfo<'_> {
        let node = &self.nodes[id];
        let place = (node.file.as_str(), node.line, node.column);
        let shape = [id as u32, node.descendants, node.depth];
        with_label(node_info(shape, node.role.role(), &node.name, &node.args, place), node.label.as_deref())
    }

    /// The id of `node`, unless it is from another tree.
    pub fn find(&self, node: &NodeInfo<'_>) -> Option<Id> {
        let id = node.id as Id;
        (id < self.nodes.len() && self.info(id) == *node).then_some(id)
    }

    /// Whether `tree` has these nodes and no others.
    pub fn describes(&self, tree: &dyn Inspect) -> bool {
        let mut count = 0;
        let mut same = self.name == tree.tree_name();
        tree.nodes(&mut |node| {
            count += 1;
            same = same && self.find(node).is_some();
        });
        same && count == self.nodes.len()
    }

    /// The `Case` or `Score` whose child this node is.
    pub fn arm(&self, id: Id) -> Option<Id> {
        self.nodes[id].parent.filter(|&parent| self.nodes[parent].role == Kind::Arm)
    }

    /// Whether this node is the test of a `Case`.
    pub fn is_test(&self, id: Id) -> bool {
        self.arm(id).is_some_and(|arm| self.nodes[arm].children.last() != Some(&id))
    }

    /// The node that ticks this one: its parent, or the parent of its arm.
    pub fn runner(&self, id: Id) -> Option<Id> {
        let parent = self.nodes[id].parent?;
        if self.nodes[parent].role == Kind::Arm { self.nodes[parent].parent } else { Some(parent) }
    }
}
