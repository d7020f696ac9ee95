//! Going from leaf to leaf without walking the tree.
//!
//! Most ticks only find that the running leaf is still running. If none of its ancestors needs to see such a tick, the
//! agent calls the leaf directly, as a compiled tree does. And if they are all as plain as a `Sequence`, what they would
//! do when it ends is known at load: write a few words, and start another leaf. That is a [`Jump`].
//!
//! A jump leaves the agent's words as the interpreter would, so that can take over at any node.

use std::sync::Arc;

use bt_core::__private::number::Integer;
use bt_core::Status;
use bt_lang::ir::Pace;
use bt_lang::spec::ChildUse;

use super::Entry;
use super::node::{Node, Op};
use super::user::UserNode;
use crate::expr::code::Step;
use crate::limits::MAX_STEPS;

/// The id of no node.
pub(crate) const NO_NODE: u32 = u32::MAX;

/// Ending or starting more nodes at once than this takes another jump.
const MAX_WRITES: usize = 3;

#[derive(Default)]
pub(crate) struct Shortcuts {
    /// By node id, each leaf that can be called directly.
    leaves: Vec<Option<Leaf>>,
    /// By node id, how a loop starts its next round.
    rounds: Vec<Option<Box<Jump>>>,
    /// How the idle tree starts.
    pub start: Jump,
    /// Those that a [`Target`] names.
    pub jumps: Vec<Jump>,
}

pub(crate) struct Leaf {
    pub user: Arc<UserNode>,
    pub at: usize,
    /// The steps that the interpreter would take to resume it.
    pub resuming_cost: i32,
    /// What follows its failure and its success. With `None`, the interpreter must be told the result.
    pub exits: Option<[Jump; 2]>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Jump {
    /// Each is a word's position and its value. No word is written twice, so their order does not matter.
    writes: [(u32, u32); MAX_WRITES],
    write_count: u32,
    /// The steps that the interpreter would have taken, less any that it will now take to walk down to the target.
    pub cost: i32,
    pub target: Target,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Target {
    /// The interpreter goes on, from the root.
    #[default]
    Interpreter,
    /// The leaf of this id starts.
    Leaf(u32),
    /// The tree has ended.
    End(Status),
    /// The loop of this id has another round on the next tick.
    NextRound(u32),
    /// As `NextRound`, unless that was the last that the word `left` counts.
    CountRound {
        id: u32,
        left: u32,
        if_spent: u32,
    },
    Jump(u32),
}

impl Jump {
    fn to(target: Target) -> Self {
        Self { target, ..Self::default() }
    }

    fn costing(self, cost: i64) -> Self {
        Self { cost: self.cost + cost as i32, ..self }
    }

    #[inline(always)]
    pub fn write(&self, words: &mut [u64]) {
        for &(at, value) in self.writes.iter().take(self.write_count as usize) {
            words[at as usize] = value.into();
        }
    }
}

impl Shortcuts {
    pub fn find(root: &Node, outline: &[Entry]) -> Self {
        let mut shortcuts = Self::default();
        shortcuts.leaves.resize_with(outline.len(), || None);
        let mut total_cost = 0;
        let mut stack = vec![(root, true)];
        while let Some((node, reachable)) = stack.pop() {
            total_cost += node.cost;
            match &node.op {
                // It acts on ticks when it is not running.
                Op::Detached(_) => return Self::default(),
                Op::Leaf(user) if reachable && user.staging.inputs.is_empty() => {
                    let leaf = Leaf { user: user.clone(), at: node.at, resuming_cost: 0, exits: None };
                    shortcuts.leaves[node.id as usize] = Some(leaf);
                }
                _ => {}
            }
            let parts = node.parts().zip(&outline[node.id as usize].spec.children);
            stack.extend(parts.map(|((_, part), &used)| (part, reachable && used == ChildUse::Resumed)));
        }
        // Jumps pay for a node at most twice in a tick, so below this they cannot run out of steps.
        if total_cost < MAX_STEPS / 2 {
            shortcuts.start =
                shortcuts.plan(root, 0, [Status::Failure, Status::Success].map(Target::End).map(Jump::to));
        }
        shortcuts
    }

    #[inline(always)]
    pub fn leaf(&self, id: u32) -> Option<&Leaf> {
        self.leaves.get(id as usize)?.as_ref()
    }

    #[inline(always)]
    pub fn next_round(&self, id: u32) -> Option<&Jump> {
        self.rounds.get(id as usize)?.as_deref()
    }

    /// The jump that starts `node`, given those that follow its failure and its success. `toll` is the steps that the
    /// interpreter takes to walk down to it.
    fn plan(&mut self, node: &Node, toll: i64, exits: [Jump; 2]) -> Jump {
        let inner_toll = toll + node.cost;
        let by_interpreter = Jump::default().costing(-toll);
        let inside = match &node.op {
            Op::Leaf(_) => {
                let Some(leaf) = &mut self.leaves[node.id as usize] else { return by_interpreter };
                leaf.resuming_cost = inner_toll as i32;
                leaf.exits = Some(exits);
                return Jump::to(Target::Leaf(node.id)).costing(node.cost);
            }
            Op::Const(status @ (Status::Success | Status::Failure)) => return exits[side(*status)].costing(node.cost),
            // The chains at the top of a tree are resumed for nothing.
            Op::Chain { go_on } => self.plan_chain(node, *go_on, if toll == 0 { 0 } else { inner_toll }, exits),
            Op::Map { success, failure } if *success != Status::Running && *failure != Status::Running => {
                let exits = [*failure, *success].map(|status| self.ending(node, status, &exits));
                self.plan(&node.children[0], inner_toll, exits)
            }
            Op::Tree(tree) if tree.is_plain() => {
                let exits = [Status::Failure, Status::Success].map(|status| self.ending(node, status, &exits));
                self.plan(&node.children[0], inner_toll, exits)
            }
            Op::Loop { .. } => {
                let Some(inside) = self.plan_loop(node, inner_toll, exits) else { return by_interpreter };
                inside
            }
            _ => return by_interpreter,
        };
        self.after_writing(node.at, 1, inside).costing(node.cost)
    }

    fn plan_chain(&mut self, node: &Node, go_on: Status, toll: i64, exits: [Jump; 2]) -> Jump {
        let mut exits = [Status::Failure, Status::Success].map(|status| self.ending(node, status, &exits));
        for (index, child) in node.children.iter().enumerate().rev() {
            let start = self.plan(child, toll, exits);
            exits[side(go_on)] = if index == 0 { start } else { self.after_writing(node.at, index as u32 + 1, start) };
        }
        exits[side(go_on)]
    }

    /// `None` unless it has one round a tick, and a constant count or none.
    fn plan_loop(&mut self, node: &Node, toll: i64, exits: [Jump; 2]) -> Option<Jump> {
        let Op::Loop { until, limit, pace: Pace::EachTick } = &node.op else { return None };
        let left = node.at + 1;
        let mut rounds = None;
        let mut after_round = Target::NextRound(node.id);
        if let Some((count, spent)) = limit {
            let Step::Scalar(count) = count.step else { return None };
            rounds = Some(Some(count.int().count()).filter(|&count| count > 0)?);
            let if_spent = self.ending(node, *spent, &exits);
            after_round = Target::CountRound { id: node.id, left: left as u32, if_spent: self.keep(if_spent) };
        }
        let mut child_exits = [Jump::to(after_round); 2];
        if let Some((last, result)) = *until {
            child_exits[side(last)] = self.ending(node, result, &exits);
        }
        let start = self.plan(&node.children[0], toll, child_exits);
        let id = node.id as usize;
        self.rounds.resize_with(self.rounds.len().max(id + 1), || None);
        self.rounds[id] = Some(start.costing(toll).into());
        Some(rounds.map_or(start, |rounds| self.after_writing(left, rounds, start)))
    }

    /// The jump that ends `node` with `status`.
    fn ending(&mut self, node: &Node, status: Status, exits: &[Jump; 2]) -> Jump {
        self.after_writing(node.at, 0, exits[side(status)])
    }

    /// The jump that writes a word, and then is `next`.
    fn after_writing(&mut self, at: usize, value: u32, mut next: Jump) -> Jump {
        let at = at as u32;
        if next.writes[..next.write_count as usize].iter().any(|&(later, _)| later == at) {
            return next;
        }
        if next.write_count as usize == MAX_WRITES {
            next = Jump::to(Target::Jump(self.keep(next)));
        }
        next.writes[next.write_count as usize] = (at, value);
        next.write_count += 1;
        next
    }

    fn keep(&mut self, jump: Jump) -> u32 {
        self.jumps.push(jump);
        self.jumps.len() as u32 - 1
    }
}

/// The position of a result among a node's exits.
#[inline(always)]
pub(crate) fn side(status: Status) -> usize {
    usize::from(status == Status::Success)
}
