//! A reload that keeps state: an agent takes all that has a place from the old program to the new.
//!
//! The rules are those of a migration. But the blackboard and the context are at hand, so more can run on: a node that
//! is new above a running action is started, and so is a new branch of a running parallel node.

mod hooks;
mod moving;

use std::sync::Arc;

use bt_core::__private::edits::carry::{Carry, Fork, Mark};
use bt_core::__private::edits::pairing::Pairing;
use bt_core::inspect::Observer;
use bt_lang::spec::{self, Kind, Life, WakeRule};

use super::host::Host;
use super::{Runner, State};
use crate::program::{Node, Op, Program};
use moving::Moving;

/// The children of a parallel node that its cursor has a bit for, to say that they have yet to start.
const MAX_UNSTARTED: usize = 63;

/// The two programs, and what runs in each.
struct Change<'a> {
    old: &'a Program,
    new: &'a Program,
    /// By id.
    old_nodes: Vec<&'a Node>,
    carry: Carry<'a>,
}

/// Halts what has no place in the `new` program, and gives the state in which the rest goes on.
pub(crate) fn change_over(
    old: &Arc<Program>,
    new: &Program,
    state: &mut State,
    host: &mut dyn Host,
    mut observer: Option<&mut dyn Observer>,
) -> State {
    let identities = new.paired_with(old);
    let mut marks = vec![Mark::IDLE; identities.len()];
    for (mark, entry) in marks.iter_mut().zip(&old.layout.outline) {
        mark.runs = state.words[entry.at] != 0;
    }
    let pairing = Pairing { nodes: &identities, new_root: old.layout.outline.len() };
    let mut change = Change { old, new, old_nodes: by_id(&old.root), carry: Carry::new(pairing, &mut marks) };
    while let Some(unreachable) = change.first_unreachable(&new.root, state, host) {
        change.carry.drop_run(change.position(unreachable));
    }
    let lent = observer.as_mut().map(|observer| &mut **observer as _);
    Runner::new(old, state, host, lent).halt_removed(&change);
    let mut new_state = State { fault: state.fault.take(), ..State::new(new) };
    Moving { change: &change, from: state, to: &mut new_state, host }.tree();
    Runner::new(new, &mut new_state, host, observer.map(|observer| observer as _)).start_added(&change, &new.root);
    new_state
}

fn by_id(root: &Node) -> Vec<&Node> {
    let mut nodes = Vec::new();
    let mut waiting = vec![root];
    while let Some(node) = waiting.pop() {
        nodes.push(node);
        waiting.extend(node.children.iter().rev());
    }
    nodes
}

impl<'a> Change<'a> {
    /// Where a new node is in the pairing.
    fn position(&self, new: &Node) -> usize {
        self.carry.pairing.new_root + new.id as usize
    }

    fn runs(&self, new: &Node) -> bool {
        self.carry.runs(self.position(new))
    }

    fn partner(&self, new: &Node) -> Option<&'a Node> {
        self.carry.partner(self.position(new)).map(|old| self.old_nodes[old])
    }

    fn running_partner(&self, new: &Node) -> Option<&'a Node> {
        self.carry.running_partner(self.position(new)).map(|old| self.old_nodes[old])
    }

    /// The first word of the slot of `old` that has this name.
    fn old_word(&self, old: &Node, life: Life, name: &str) -> Option<usize> {
        self.old.slots(old, life).find(|(slot, _)| slot.name == name).map(|(_, at)| at)
    }

    /// Whether an observer knows an old node that runs on by the same id as before, and its ancestors too.
    fn keeps_id(&self, old: usize) -> bool {
        let pairing = self.carry.pairing;
        let is_in_place = |old| self.carry.running_partner(old) == Some(pairing.new_root + old);
        let new_ancestors = || pairing.ancestors(pairing.new_root + old).map(|new| new - pairing.new_root);
        is_in_place(old) && pairing.ancestors(old).all(is_in_place) && pairing.ancestors(old).eq(new_ancestors())
    }

    /// A new node whose run no tick could have led to.
    fn first_unreachable<'n>(&self, node: &'n Node, state: &State, host: &mut dyn Host) -> Option<&'n Node> {
        if !self.runs(node) {
            return None;
        }
        let spec = self.new.spec(node);
        let mut running = node.parts().zip(&spec.children).filter(|((_, part), _)| self.runs(part));
        let is_tip = running.next().is_none();
        let can_run = match spec.fork() {
            Some(spec::Fork::Restarts) => true,
            Some(spec::Fork::Ends) => node.children.iter().skip(MAX_UNSTARTED).all(|child| self.runs(child)),
            // A decorator has no position to get wrong, so a new one can start.
            Some(spec::Fork::User) => node.children.len() == 1 || self.carry.can_fork(self.position(node), Fork::User),
            None if is_tip => spec.waits_by_itself(),
            None => match running.next() {
                Some(((_, later), _)) => return Some(later),
                None => true,
            },
        };
        if !can_run || (self.running_partner(node).is_none() && !self.can_start(node, state, host)) {
            return Some(node);
        }
        node.parts().zip(&spec.children).find_map(|((_, part), used)| match used.outlasts_a_tick() {
            true => self.first_unreachable(part, state, host),
            false => self.runs(part).then_some(part),
        })
    }

    /// Whether a node that did not run can start with its child running already.
    fn can_start(&self, node: &Node, state: &State, host: &mut dyn Host) -> bool {
        let spec = self.new.spec(node);
        let is_gate = spec.is_gate || spec.wake == WakeRule::ChildElseDeadline;
        let mut memory = self.partner(node).into_iter().flat_map(|old| self.old.slots(old, Life::Kept));
        let is_shut = memory.any(|(slot, at)| match slot.kind {
            Kind::Deadline => is_gate && state.words[at] > host.now().as_micros(),
            _ => spec.is_gate && state.words[at] != 0,
        });
        // Its child has begun without an item.
        !is_shut && !matches!(node.op, Op::Each(_))
    }
}
