//! What runs in an edited tree, given what ran in the old one.
//!
//! Only the *tips* are carried: the running nodes that have no running child. Each runs on as its partner, below
//! whatever ancestors that has now. A back end then walks the new tree, and [drops](Carry::drop_run) each run that
//! it could not have reached.

use super::pairing::{NONE, Pairing, some};
use crate::node_info::Role;

/// What is known of one node's run.
#[derive(Clone, Copy)]
pub struct Mark {
    partner: u32,
    pub runs: bool,
    is_tip: bool,
    /// Whether its memory keeps its child from starting.
    is_shut: bool,
}

impl Mark {
    pub const IDLE: Self = Self { partner: NONE, runs: false, is_tip: false, is_shut: false };
}

/// What it means that a child is idle while the node that runs it beside others is running.
#[derive(Clone, Copy, PartialEq)]
pub enum Fork {
    /// It starts again on the next tick.
    Restarts,
    /// It has ended, and its result has been counted.
    Ends,
    /// Only the user's node knows.
    User,
}

pub struct Carry<'a> {
    pub pairing: Pairing<'a>,
    marks: &'a mut [Mark],
}

impl<'a> Carry<'a> {
    /// `marks` has one for each node of both trees, and says which old nodes run.
    pub fn new(pairing: Pairing<'a>, marks: &'a mut [Mark]) -> Self {
        for (node, mark) in marks.iter_mut().enumerate() {
            mark.partner = pairing.partner(node).map_or(NONE, |partner| partner as u32);
            mark.is_tip = mark.runs;
        }
        for node in (0..pairing.new_root).rev() {
            if let Some(parent) = pairing.parent(node).filter(|_| marks[node].runs) {
                marks[parent] = Mark { runs: true, is_tip: false, ..marks[parent] };
            }
        }
        let mut carry = Self { pairing, marks };
        for old in 0..pairing.new_root {
            if let Some(new) = pairing.counterpart(old).filter(|_| carry.is_tip(old)) {
                carry.run_on(old, new);
            }
        }
        carry
    }

    fn run_on(&mut self, old_tip: usize, new_tip: usize) {
        self.join(old_tip, new_tip);
        self.marks[new_tip] = Mark { runs: true, is_tip: true, ..self.marks[new_tip] };
        for ancestor in self.pairing.ancestors(new_tip) {
            if core::mem::replace(&mut self.marks[ancestor].runs, true) {
                break;
            }
            if let Some(old) = self.known_by_its_tip(ancestor, old_tip, new_tip) {
                self.join(old, ancestor);
            }
        }
    }

    fn join(&mut self, old: usize, new: usize) {
        self.marks[old].partner = new as u32;
        self.marks[new].partner = old as u32;
    }

    /// An edit below a node makes it a stranger. But if it is above the same tip as before, it is the same node.
    fn known_by_its_tip(&self, new: usize, old_tip: usize, new_tip: usize) -> Option<usize> {
        if self.partner(new).is_some() {
            return None;
        }
        let pairing = self.pairing;
        let is_candidate = |&node: &usize| self.partner(node).is_none() && pairing.are_alike(node, new);
        let [mut olds, news] = [old_tip, new_tip].map(|tip| pairing.ancestors(tip).filter(is_candidate));
        if olds.clone().count() == news.clone().count() {
            return olds.next();
        }
        let [mut olds, news] = [olds, news].map(|nodes| nodes.filter(|&node| pairing.have_same_args(node, new)));
        olds.next().filter(|_| olds.next().is_none() && news.count() == 1)
    }

    /// The same node in the other tree.
    pub fn partner(&self, node: usize) -> Option<usize> {
        some(self.marks[node].partner)
    }

    pub fn runs(&self, node: usize) -> bool {
        self.marks[node].runs
    }

    pub fn is_tip(&self, node: usize) -> bool {
        self.marks[node].is_tip
    }

    /// The node's partner, if both run.
    pub fn running_partner(&self, node: usize) -> Option<usize> {
        self.partner(node).filter(|&partner| self.runs(node) && self.runs(partner))
    }

    /// The first part of `node` that runs, with its place among them all, from 1.
    pub fn running_part(&self, node: usize) -> Option<(usize, u32)> {
        self.pairing.parts(node).zip(1..).find(|&(part, _)| self.runs(part))
    }

    /// Makes a new node idle, with its descendants and with the ancestors that ran only for it.
    pub fn drop_run(&mut self, node: usize) {
        self.marks[self.pairing.branch(node)].iter_mut().for_each(|mark| mark.runs = false);
        for ancestor in self.pairing.ancestors(node) {
            if self.is_tip(ancestor) || self.pairing.children(ancestor).any(|child| self.runs(child)) {
                break;
            }
            self.marks[ancestor].runs = false;
        }
    }

    /// Takes note that a slot of a new node's memory holds something: a flag that is set, or a time that is not yet due.
    ///
    /// A decorator's slot is a gate, as in a spent `Once` or a `Cooldown` that is cooling. A composite's only helps it
    /// to choose among its children, as a reactive node's `every` does.
    pub fn note_set_slot(&mut self, node: usize) {
        let had_let_a_child_in = self.partner(node).is_some_and(|old| self.runs(old) && !self.is_tip(old));
        self.marks[node].is_shut = self.pairing.role(node) == Role::Decorator && !had_let_a_child_in;
    }

    /// For a new node that runs one child at a time. Drops the runs of all but the first, and that too if it is behind
    /// a shut gate. Says whether there were any.
    pub fn drop_barred_runs(&mut self, node: usize) -> bool {
        let mut has_room = !self.marks[node].is_shut;
        let mut has_dropped = false;
        for part in self.pairing.parts(node) {
            if self.runs(part) && !core::mem::take(&mut has_room) {
                self.drop_run(part);
                has_dropped = true;
            }
        }
        has_dropped
    }

    pub fn idle_children(&self, node: usize) -> impl Iterator<Item = usize> {
        self.pairing.children(node).filter(|&child| !self.runs(child))
    }

    /// Whether a new child of a parallel node had ended in the run that its parent goes on with.
    pub fn had_ended(&self, child: usize) -> bool {
        let old_parent = self.pairing.parent(child).and_then(|parent| self.running_partner(parent));
        let old = self.pairing.counterpart(child).filter(|&old| !self.runs(old) && !self.runs(child));
        old_parent.is_some() && old.is_some_and(|old| self.pairing.parent(old) == old_parent)
    }

    /// Whether the results that a new parallel node has counted still stand: it asks the same, of the same children.
    pub fn keeps_results(&self, node: usize) -> bool {
        let ended = self.pairing.children(node).filter(|&child| self.had_ended(child)).count();
        self.running_partner(node)
            .is_some_and(|old| self.pairing.have_same_args(old, node) && self.idle_children(old).count() == ended)
    }

    /// Whether a new node could have left its children running and idle as they are.
    pub fn can_fork(&self, node: usize, fork: Fork) -> bool {
        let running = |node| self.pairing.children(node).map(|child| self.runs(child));
        let old = self.running_partner(node);
        match fork {
            // It would have ended with its last child.
            Fork::Restarts | Fork::Ends if self.running_part(node).is_none() => false,
            Fork::Restarts => true,
            Fork::Ends if self.idle_children(node).next().is_none() => true,
            Fork::Ends => {
                let is_as_wide = old.is_some_and(|old| running(old).count() == running(node).count());
                is_as_wide && self.keeps_results(node) && self.idle_children(node).all(|child| self.had_ended(child))
            }
            // Its state may hold its children's positions.
            Fork::User => old.is_some_and(|old| running(old).eq(running(node))),
        }
    }

    /// Whether what a new node remembers of its children by their positions still holds: each is the one that stood
    /// there, and none has come to run.
    pub fn has_children_as_they_were(&self, node: usize) -> bool {
        let olds = self.pairing.children(node).map(|child| {
            let old = self.partner(child).or(self.pairing.counterpart(child));
            old.filter(|&old| self.runs(old) || !self.runs(child))
        });
        self.partner(node).is_some_and(|old| olds.eq(self.pairing.children(old).map(Some)))
    }

    /// The position of the child that a new node runs, or else of the one that was at `old_cursor`.
    ///
    /// A cursor that has not moved stays at the start, whatever stands there now.
    pub fn cursor(&self, node: usize, old_cursor: Option<usize>) -> Option<usize> {
        let mut children = self.pairing.children(node);
        children.clone().position(|child| self.runs(child)).or_else(|| {
            let old_child =
                self.pairing.children(self.partner(node)?).nth(old_cursor.filter(|&cursor| cursor != 0)?)?;
            let new_child = self.pairing.counterpart(old_child)?;
            children.position(|child| child == new_child)
        })
    }
}
