//! Finds the leaves that can share one site: those that differ at most in their literals.
//!
//! A site is most of what a leaf costs the compiler, and real trees repeat `Play(12)` and `Play(30)` many times.

use std::collections::HashMap;

use bt_lang::ir::{Node, NodeId, Op, UserArg};
use bt_lang::literal::Literal;

use crate::sorted_map::SortedMap;

/// The optimiser looks at a site's table of literals once for each of its leaves, so the table stays short.
const MAX_LEAVES: usize = 32;

/// The users' nodes of a tree, in groups that each have one site.
#[derive(Default)]
pub struct Sharing {
    /// The nodes of each group, by the id of its first.
    pub groups: SortedMap<NodeId, Vec<NodeId>>,
    /// For each node, the first of its group, and its own position there.
    pub seats: SortedMap<NodeId, (NodeId, usize)>,
}

impl Sharing {
    pub fn new(root: &Node) -> Self {
        let mut sharing = Self::default();
        sharing.add(root, None, &mut HashMap::new());
        sharing
    }

    /// `scope` is the nearest ancestor that binds keys, and `open` the latest group of each shape in each scope.
    fn add(&mut self, node: &Node, scope: Option<NodeId>, open: &mut HashMap<(Option<NodeId>, String), NodeId>) {
        if node.op.path().is_some() {
            let mut alone = node.id;
            let first = shape(node).map_or(&mut alone, |shape| open.entry((scope, shape)).or_insert(node.id));
            if self.groups.get(first).is_some_and(|group| group.len() == MAX_LEAVES) {
                *first = node.id;
            }
            let group = self.groups.get_or_insert(*first, Vec::new());
            self.seats.insert(node.id, (*first, group.len()));
            group.push(node.id);
        }
        // The child of a detached node has no key of an ancestor.
        let has_own_keys = matches!(node.op, Op::With(_) | Op::Detached(_));
        let inner = if has_own_keys { Some(node.id) } else { scope };
        node.children.iter().for_each(|child| self.add(child, inner, open));
    }
}

/// The node as text, with only the kind of each literal. `None` if it needs a site of its own.
fn shape(node: &Node) -> Option<String> {
    let mut shape = format!("{} {}", node.name, node.must_be_condition);
    if matches!(node.op, Op::Subtree(_)) {
        shape += &node.args;
    }
    for UserArg { port, written, value } in node.op.args() {
        shape += &format!(" | {} {written} ", port.as_ref().map_or("", |port| port.as_str()));
        match value.expr.signed_literal().map(|(_, literal)| literal) {
            // The tree keeps a value for each use of such an argument.
            _ if value.expr.may_panic() => return None,
            Some(Literal::Int(_, suffix)) if !suffix.is_empty() || value.expr.integer().is_some() => {
                shape += &format!("#int {suffix}");
            }
            Some(Literal::Float(_, suffix)) => shape += &format!("#float {suffix}"),
            Some(Literal::Duration(_)) => shape += "#duration",
            Some(Literal::Text(_)) => shape += "#text",
            Some(Literal::Char(_)) => shape += "#char",
            _ => shape += &value.expr.to_string(),
        }
    }
    // Each `$crate` may be another crate.
    (node.children.is_empty() && !shape.contains("$crate")).then_some(shape)
}
