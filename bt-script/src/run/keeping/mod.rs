//! A reload that keeps state: an agent takes all that has a place from the old program to the new.
//!
//! The rules are those of a migration. But the blackboard and the context are at hand, so more can run on: a node that
//! is new above a running action is started, and so is a new branch of a running parallel node.

mod converting;
mod hooks;
mod moving;
mod supplying;
mod unstarted;

use std::sync::Arc;

use bt_core::__private::edits::carry::{Carry, Fork, Mark};
use bt_core::__private::edits::pairing::Pairing;
use bt_core::inspect::Observer;
use bt_lang::spec::{self, Kind, Life};

use super::host::Host;
use super::{Runner, State};
use crate::program::{Node, Program};
use moving::Moving;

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
    while change.drop_unreachable(&new.root, state, host) {}
    let mut new_state = State::new(new);
    Moving { change: &change, from: state, to: &mut new_state }.keys();
    Runner::new(new, &mut new_state, host, None).supply(&mut change, &new.root);
    while change.drop_unreachable(&new.root, state, host) {}
    let lent = observer.as_mut().map(|observer| &mut **observer as _);
    Runner::new(old, state, host, lent).halt_removed(&change);
    // This takes the keys again, as the halts may have written to them.
    Moving { change: &change, from: state, to: &mut new_state }.tree();
    new_state.fault = state.fault.take();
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

    fn drop_run(&mut self, new: &Node) {
        self.carry.drop_run(self.position(new));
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

    /// Drops the runs in a new branch that no tick could have led to, and says whether there were any. That may leave
    /// an ancestor's run unreachable too.
    fn drop_unreachable(&mut self, node: &Node, state: &State, host: &dyn Host) -> bool {
        if !self.runs(node) {
            return false;
        }
        let position = self.position(node);
        let spec = self.new.spec(node);
        let can_run = match spec.fork() {
            Some(spec::Fork::Restarts | spec::Fork::Ends) => true,
            // A decorator has no position to get wrong, so a new one can start.
            Some(spec::Fork::User) => node.children.len() == 1 || self.carry.can_fork(position, Fork::User),
            None => spec.waits_by_itself() || self.carry.running_part(position).is_some(),
        };
        if !can_run {
            self.drop_run(node);
            return true;
        }
        if self.partner(node).is_some_and(|old| self.has_set_slot(old, state, host)) {
            self.carry.note_set_slot(position);
        }
        let mut has_dropped = spec.fork().is_none() && self.carry.drop_barred_runs(position);
        for ((_, part), used) in node.parts().zip(&spec.children) {
            if used.outlasts_a_tick() {
                has_dropped |= self.drop_unreachable(part, state, host);
            } else if self.runs(part) {
                self.drop_run(part);
                has_dropped = true;
            }
        }
        has_dropped
    }

    /// As for [`Carry::note_set_slot`].
    fn has_set_slot(&self, old: &Node, state: &State, host: &dyn Host) -> bool {
        self.old.slots(old, Life::Kept).any(|(slot, at)| match slot.kind {
            Kind::Deadline => state.words[at] > host.now().as_micros(),
            Kind::User => false,
            _ => state.words[at] != 0,
        })
    }
}
