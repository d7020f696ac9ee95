//! Ticks each primitive on everything that its parts could answer.
//!
//! A rule reads like the interpreter's, but follows all ways at once. It is applied to the tick that enters a node, and
//! then to any later one. On the way it notes which parts it starts and resumes.

mod composites;
mod decorators;
mod leaves;
mod parallels;

use std::cmp::Reverse;

use super::calls::{Calls, Gives};
use super::forest::{Address, Forest, Target};
use super::operands::may_fault;
use super::values::Values;
use crate::ir::Outcome::{Failure, Success};
use crate::ir::{Detached, Node, Op, Precheck, Trigger};
use crate::manifest::Kind;
use crate::spec::{self, ChildUse};

/// All that a node can do, whatever its memory holds.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ticks {
    /// On the tick that starts a run.
    pub entry: Gives,
    /// On a later tick of the run.
    pub later: Gives,
    /// When it is halted. That is impossible if it is never left running.
    pub halt: Calls,
    /// When an `aki::` composite asks whether it could run.
    pub precheck: Calls,
    /// Whether an `Uninterruptible` may run in it after its first tick, so that it gets a second.
    pub may_hold: bool,
}

impl Ticks {
    pub fn ever(&self) -> Gives {
        self.entry | self.later
    }

    /// The calls of its first tick, and of the halt that follows if it is still running.
    fn cut_short(&self) -> Calls {
        self.entry.ended() | (self.entry.running + self.halt)
    }
}

/// A node, and what its parent does with it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Part {
    pub ticks: Ticks,
    /// Whether it may start in the tick that enters its parent.
    pub starts_at_once: bool,
    pub starts: bool,
    /// Whether it may still be running when its parent's tick ends.
    pub is_left_running: bool,
    pub is_resumed: bool,
    /// Whether its parent gives it only one tick.
    pub is_brief: bool,
    is_gate: bool,
}

/// One tick of one node.
struct Tick<'a> {
    node: &'a Node,
    address: Address,
    forest: &'a Forest<'a>,
    values: Values<'a>,
    is_entry: bool,
    parts: &'a mut [Part],
}

/// What each node of the tree at `position` can do, and the whole tree. The trees that it runs are done already.
pub(super) fn tree(forest: &Forest<'_>, position: usize) -> (Vec<Part>, Ticks) {
    let nodes = &forest.trees[position].nodes;
    let values = forest.values(position);
    let mut all = vec![Part::default(); nodes.len()];
    let mut parts = Vec::new();
    // Children have higher ids than their parents.
    for node in nodes.iter().rev().filter(|node| !node.is_arm()) {
        let spec = spec::of(node);
        let as_part =
            |(part, used): (&Node, &ChildUse)| Part { is_brief: !used.outlasts_a_tick(), ..all[part.id as usize] };
        parts.clear();
        parts.extend(node.parts().zip(&spec.children).map(as_part));
        let mut tick = Tick { node, address: (position, node.id), forest, values, is_entry: true, parts: &mut parts };
        let ticks = tick.all(spec.children.contains(&ChildUse::Concurrent));
        node.parts().zip(&parts).for_each(|(part, found)| all[part.id as usize] = *found);
        all[node.id as usize] = Part { ticks, is_gate: spec.is_gate, ..Part::default() };
    }
    let whole = with_detached(all[0].ticks, nodes, &all);
    (all, whole)
}

/// Adds the timers that fire before a tree's tick, and the listeners that hear of its run.
fn with_detached(mut ticks: Ticks, nodes: &[&Node], parts: &[Part]) -> Ticks {
    for node in nodes {
        let Op::Detached(Detached { trigger, .. }) = &node.op else { continue };
        let child = parts[node.children[0].id as usize].ticks.cut_short();
        let after =
            |gives: &mut Gives, outcomes: &[_]| outcomes.iter().for_each(|&end| gives[end] = gives[end] + child);
        let outcomes: &[_] = match trigger {
            &Trigger::Timer { slots, .. } => {
                ticks.entry = ticks.entry + child.times(slots as u64);
                ticks.later = ticks.later + child.times(slots as u64);
                continue;
            }
            Trigger::Event { name, .. } => match name.as_str() {
                "treeBeforeTicked" => {
                    ticks.entry = ticks.entry + child;
                    continue;
                }
                "treeInterrupted" => {
                    ticks.halt = ticks.halt + child;
                    continue;
                }
                "treeAfterTicked" => &[Success, Failure],
                "treeTickedSuccess" => &[Success],
                "treeTickedFailure" => &[Failure],
                _ => continue,
            },
        };
        after(&mut ticks.entry, outcomes);
        after(&mut ticks.later, outcomes);
    }
    ticks
}

impl Tick<'_> {
    fn all(&mut self, is_concurrent: bool) -> Ticks {
        if let Target::Tree(callee) = self.target()
            && let Some(whole) = self.forest.trees[callee].whole
        {
            let precheck = whole.entry.any();
            // An argument that faults fails the node before the tree's tick, and halts the tree.
            let fault = |calls: Calls| Gives::ending(Failure, calls.when(may_fault(&self.node.op)));
            let entry = whole.entry | fault(Calls::NONE);
            return Ticks { entry, later: whole.later | fault(whole.halt), precheck, ..whole };
        }
        let mut entry = self.gives();
        let can_wait = entry.running.is_possible();
        let is_opaque = self.target() != Target::BuiltIn && self.parts.is_empty();
        let holds_below = self.parts.iter().any(|part| part.is_left_running && part.ticks.may_hold);
        // A leaf of the program's may be a compiled tree.
        let may_hold = can_wait && (is_opaque || holds_below || matches!(self.node.op, Op::Uninterruptible));
        self.is_entry = false;
        let mut later = if can_wait { self.gives() } else { Gives::default() };
        let halt = self.halt(is_concurrent);
        if may_fault(&self.node.op) {
            entry.failure |= entry.any();
            later.failure |= later.any() + halt;
        }
        Ticks { entry, later, halt: halt.when(can_wait), precheck: self.precheck(entry), may_hold }
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn gives(&mut self) -> Gives {
        let node = self.node;
        match &node.op {
            &Op::Chain { go_on, resuming } => self.chain(go_on, resuming),
            Op::Reactive { go_on, halt_first, .. } => self.reactive(*go_on, *halt_first),
            &Op::Prechecked { go_on } => self.prechecked(go_on),
            Op::IfElse | Op::Switch { reactive: false, .. } => self.switch(),
            Op::Switch { reactive: true, .. } => self.reactive_switch(),
            Op::Best { fallback, .. } => self.best(*fallback),
            &Op::Parallel { successes, failures, forgiving } => self.parallel(successes, failures, forgiving),
            Op::ReactiveParallel => self.reactive_parallel(),
            Op::Rotate { .. } => self.rotate(),
            Op::RandomChoice { weights } => self.random_choice(weights.is_some()),
            Op::Finally => self.finally(),
            &Op::Map { success, failure } => self.pass(0).map(success, failure),
            Op::Loop(rounds) => self.rounds(rounds),
            Op::Each { list, kept, .. } => self.each(list, kept.is_some()),
            Op::Every(_) => self.every(),
            Op::Uninterruptible | Op::Fresh | Op::Assert { .. } => self.pass(0),
            Op::Timeout(_) => self.pass(0) | Gives::ending(Failure, self.halting(0)),
            Op::Delay(duration) => self.delay(duration),
            Op::Cooldown { after, wait, .. } => self.cooldown(*after, *wait),
            &Op::Once { forgiving } => self.once(forgiving),
            Op::With(_) => self.pass(0) | self.unwrapping(),
            Op::Poke => Gives::ending(Success, self.one_tick(0, Calls::NONE)),
            Op::Listen(_) => self.detach(Gives::running(Calls::NONE)),
            Op::Watchdog => self.watchdog(),
            Op::Detached(Detached { trigger, .. }) => {
                let is_full = Gives::ending(Failure, Calls::NONE.when(matches!(trigger, Trigger::Timer { .. })));
                self.detach(Gives::ending(Success, Calls::NONE) | is_full | self.unwrapping())
            }
            &Op::Const(outcome) => Gives::ending(outcome, Calls::ONE),
            Op::Wait { .. } | Op::WaitFor(_) => self.wait(),
            Op::Data(data) => leaves::data(data),
            // Arms are not ticked, and no tree with a mistake is analysed.
            Op::Subtree(_) | Op::User { .. } | Op::Case | Op::Score(_) | Op::Broken => self.user(),
        }
    }

    fn halt(&self, is_concurrent: bool) -> Calls {
        let halts = self.parts.iter().filter(|part| part.is_left_running).map(|part| part.ticks.halt);
        let below = halts.fold(Calls::NONE, |all, one| if is_concurrent { all + one } else { all | one });
        match self.node.op {
            Op::Finally => below + self.parts[1].ticks.cut_short(),
            _ if self.is_unknown_tree() => self.unbounded(),
            _ => below,
        }
    }

    fn precheck(&self, entry: Gives) -> Calls {
        match self.node.precheck {
            Precheck::Yes => Calls::NONE,
            Precheck::Own if self.target() == Target::User(Some(Kind::Action)) => Calls::NONE,
            Precheck::Own => entry.any(),
            Precheck::First | Precheck::Not => self.parts[0].ticks.precheck,
            Precheck::All | Precheck::Any => self.parts.iter().fold(Calls::NONE, |all, part| all + part.ticks.precheck),
        }
    }

    fn target(&self) -> Target {
        self.forest.target(self.address)
    }

    /// A tree of the source is unknown too if it runs this one, which Rust would refuse.
    fn is_unknown_tree(&self) -> bool {
        matches!(self.target(), Target::Elsewhere | Target::Tree(_))
    }

    fn unbounded(&self) -> Calls {
        Calls::Unbounded(Reverse(self.address))
    }

    /// The way into a node that is there only on its entry.
    fn on_entry(&self) -> Calls {
        Calls::NONE.when(self.is_entry)
    }

    /// Starts a part after `before`.
    fn enter(&mut self, index: usize, before: Calls) -> Gives {
        let part = &mut self.parts[index];
        let gives = part.ticks.entry + before;
        part.starts |= before.is_possible();
        part.starts_at_once |= before.is_possible() && self.is_entry;
        part.is_left_running |= gives.running.is_possible() && !part.is_brief;
        gives
    }

    /// Goes on, after `before`, with a part that an earlier tick left running.
    fn resume(&mut self, index: usize, before: Calls) -> Gives {
        let part = &mut self.parts[index];
        let before = before.when(!self.is_entry && part.is_left_running);
        part.is_resumed |= before.is_possible();
        part.ticks.later + before
    }

    /// Starts a part after `before`, or else jumps straight to it where it runs.
    fn enter_or_resume(&mut self, index: usize, before: Calls) -> Gives {
        self.enter(index, before) | self.resume(index, Calls::NONE)
    }

    /// Ticks a part whose run is the node's own.
    fn pass(&mut self, index: usize) -> Gives {
        self.enter_or_resume(index, self.on_entry())
    }

    fn one_tick(&mut self, index: usize, before: Calls) -> Calls {
        self.enter(index, before);
        before + self.parts[index].ticks.cut_short()
    }

    /// The halt of a part that an earlier tick may have left running.
    fn halting(&self, index: usize) -> Calls {
        self.parts[index].ticks.halt.when(!self.is_entry && !self.parts[index].is_brief)
    }

    /// The halt of whichever part runs, if any does.
    fn halting_any(&self) -> Calls {
        (0..self.parts.len()).fold(Calls::NONE, |most, index| most | self.halting(index))
    }
}
