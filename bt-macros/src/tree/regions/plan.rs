//! Where one region ends and the next begins.

use std::collections::HashSet;

use bt_lang::ir::{Node, NodeId, Op};

/// The labels that a flat region aims to stay under. They nest, and rustc's stack overflows near 700.
const MAX_LABELS: usize = 200;

/// The most children that a chain keeps. More are put in groups, which can then be cut off.
const MAX_CHAIN: usize = 64;

/// The labels that a region costs in its parent.
const CUT: usize = 2;

pub(super) fn is_watcher(node: &Node) -> bool {
    match node.op {
        Op::Reactive { .. }
        | Op::Guarded { .. }
        | Op::Switch { reactive: true }
        | Op::Best { .. }
        | Op::Parallel { .. }
        | Op::ReactiveParallel
        | Op::Timeout(_)
        | Op::Watchdog
        | Op::With(_) => true,
        Op::User { .. } => !node.children.is_empty(),
        _ => false,
    }
}

/// Groups the children of wide chains, under ids from `next_id` on, and gives the nodes to cut off.
pub(super) fn plan(root: &mut Node, next_id: NodeId) -> HashSet<NodeId> {
    let mut planner = Planner { next_id, cuts: HashSet::new() };
    planner.labels(root);
    planner.cuts
}

struct Planner {
    next_id: NodeId,
    cuts: HashSet<NodeId>,
}

impl Planner {
    /// The labels that `node` adds to its region, once its heaviest parts are cut off.
    fn labels(&mut self, node: &mut Node) -> usize {
        if node.children.is_empty() {
            return 1 + usize::from(super::COMPACT);
        }
        self.group(node);
        let parts = node
            .children
            .iter_mut()
            .flat_map(|child| if child.is_arm() { child.children.iter_mut().collect() } else { vec![child] });
        let mut parts: Vec<(usize, NodeId)> = parts.map(|part| (self.labels(part), part.id)).collect();
        if is_watcher(node) {
            return CUT;
        }
        let mut labels = 3 + parts.iter().map(|(labels, _)| labels).sum::<usize>();
        parts.sort_unstable();
        while let Some((heaviest, id)) = parts.pop().filter(|&(heaviest, _)| labels > MAX_LABELS && heaviest > CUT) {
            self.cuts.insert(id);
            labels -= heaviest - CUT;
        }
        labels
    }

    fn group(&mut self, node: &mut Node) {
        while node.children.len() > MAX_CHAIN && matches!(node.op, Op::Chain { resuming: false, .. } | Op::Broken) {
            let mut children = std::mem::take(&mut node.children).into_iter().peekable();
            let mut groups = Vec::new();
            while children.peek().is_some() {
                groups.push(Node {
                    id: self.next_id,
                    children: children.by_ref().take(MAX_CHAIN).collect(),
                    ..node.clone()
                });
                self.next_id += 1;
            }
            node.children = groups;
        }
    }
}
