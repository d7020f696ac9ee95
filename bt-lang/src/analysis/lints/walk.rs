//! Walks a branch, and the trees that it runs.

use std::collections::HashSet;

use crate::analysis::forest::{Address, Forest, Target};
use crate::analysis::tick::Part;
use crate::ir::{Node, NodeId};

/// Nodes of subtrees that all walks together visit. Many branches may each run one large tree.
const MAX_STEPS: usize = 1_000_000;

pub(super) struct Walker<'f, 'a> {
    pub forest: &'f Forest<'a>,
    steps: usize,
}

/// A node in a branch.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub address: Address,
    /// The node of the branch's own tree that is this one, or runs the tree that it is in.
    pub through: NodeId,
}

impl<'f, 'a> Walker<'f, 'a> {
    pub fn new(forest: &'f Forest<'a>) -> Self {
        Self { forest, steps: 0 }
    }

    /// `branch` and the nodes below it, in source order. `follows` is given a parent and one of its parts.
    pub fn below(&mut self, branch: Address, follows: impl Fn(&Node, &Part) -> bool) -> Vec<Visit> {
        let mut visits = Vec::new();
        let mut entered = HashSet::new();
        let mut waiting = vec![Visit { address: branch, through: branch.1 }];
        while let Some(visit) = waiting.pop() {
            let (position, _) = visit.address;
            let is_own = position == branch.0;
            self.steps += usize::from(!is_own);
            visits.push(visit);
            if let Target::Tree(callee) = self.forest.target(visit.address)
                && self.steps < MAX_STEPS
                && callee != branch.0
                && entered.insert(callee)
            {
                waiting.push(Visit { address: (callee, 0), ..visit });
            }
            let node = self.forest.node(visit.address);
            let first = waiting.len();
            for part in node.parts().filter(|part| follows(node, self.forest.part((position, part.id)))) {
                let through = if is_own { part.id } else { visit.through };
                waiting.push(Visit { address: (position, part.id), through });
            }
            waiting[first..].reverse();
        }
        visits
    }
}
