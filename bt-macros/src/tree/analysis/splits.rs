//! Splits a flat region that would be too large for rustc.

use std::collections::HashSet;

use bt_lang::ir::{Node, NodeId, Op};
use bt_lang::spec;

use crate::tree::COMPACT;

/// The labels that a flat region aims to stay under. They nest, and rustc's stack overflows near 700.
const MAX_LABELS: usize = 200;

/// The most children that a chain keeps. More are put in groups, which can then be split off.
const MAX_CHAIN: usize = 64;

/// The labels that a region costs in its parent.
const NESTED: usize = 2;

/// Groups the children of wide chains, under ids from `next_id` on, and gives the nodes to make regions of.
pub(super) fn choose(root: &mut Node, next_id: NodeId) -> HashSet<NodeId> {
    let mut splitter = Splitter { next_id, splits: HashSet::new() };
    splitter.labels(root);
    splitter.splits
}

struct Splitter {
    next_id: NodeId,
    splits: HashSet<NodeId>,
}

impl Splitter {
    /// The labels that `node` adds to its region, once its heaviest parts are split off.
    fn labels(&mut self, node: &mut Node) -> usize {
        if node.children.is_empty() {
            return 1 + usize::from(COMPACT);
        }
        self.group(node);
        let mut parts: Vec<(usize, NodeId)> = node.parts_mut().map(|part| (self.labels(part), part.id)).collect();
        if super::is_supervisor(&spec::of(node)) {
            return NESTED;
        }
        let mut labels = 3 + parts.iter().map(|(labels, _)| labels).sum::<usize>();
        parts.sort_unstable();
        while let Some((heaviest, id)) = parts.pop().filter(|&(heaviest, _)| labels > MAX_LABELS && heaviest > NESTED) {
            self.splits.insert(id);
            labels -= heaviest - NESTED;
        }
        labels
    }

    fn group(&mut self, node: &mut Node) {
        while node.children.len() > MAX_CHAIN && matches!(node.op, Op::Chain { resuming: false, .. } | Op::Broken) {
            let mut children = std::mem::take(&mut node.children).into_iter().peekable();
            let mut groups = Vec::new();
            while children.peek().is_some() {
                let children = children.by_ref().take(MAX_CHAIN).collect();
                groups.push(Node { id: self.next_id, children, ..node.clone() });
                self.next_id += 1;
            }
            node.children = groups;
        }
    }
}
