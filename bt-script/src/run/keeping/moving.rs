//! Moves an agent's values from the old program's state to the new one's.

use std::any::Any;
use std::collections::HashMap;
use std::ops::Range;

use bt_lang::spec::{Fork, Kind, Life, Slot};

use super::Change;
use super::converting::convert;
use crate::program::{Binding, Node, Op};
use crate::run::State;

pub(super) struct Moving<'a> {
    pub change: &'a Change<'a>,
    pub from: &'a mut State,
    pub to: &'a mut State,
}

impl Moving<'_> {
    /// Copies what the arguments of the nodes that run on may read, and their last good values.
    pub fn keys(mut self) {
        self.own_lets();
        self.keys_of_run(&self.change.new.root);
    }

    /// Takes all the rest, and the keys again.
    pub fn tree(mut self) {
        self.own_lets();
        self.branch(&self.change.new.root);
    }

    fn own_lets(&mut self) {
        let Change { old, new, .. } = self.change;
        self.lets(0..old.layout.own_lets, 0..new.layout.own_lets);
    }

    fn keys_of_run(&mut self, node: &Node) {
        if !self.change.runs(node) {
            return;
        }
        if let Some(old) = self.change.running_partner(node) {
            match (&old.op, &node.op) {
                (Op::Tree(old), Op::Tree(new)) => self.lets(old.lets.clone(), new.lets.clone()),
                (_, Op::With(keys)) => keys.iter().for_each(|key| self.bound_key(old, key)),
                _ => {}
            }
            for (port, cell) in node.op.staged() {
                old.op.staged().filter(|&(own, _)| own == port).for_each(|(_, old_cell)| self.cell(old_cell, cell));
            }
        }
        node.children.iter().for_each(|child| self.keys_of_run(child));
    }

    fn branch(&mut self, node: &Node) {
        let change = self.change;
        for (slot, at) in change.new.slots(node, Life::Kept) {
            if slot.kind == Kind::ChildIndex {
                let saved = change.partner(node).and_then(|old| change.old_word(old, Life::Kept, slot.name));
                let cursor = saved.map(|at| self.from.words[at] as usize);
                self.to.words[at] = change.carry.cursor(change.position(node), cursor).unwrap_or(0) as u64;
            } else if let Some(old) = change.partner(node) {
                self.slot(old, node, slot, at);
            }
        }
        if change.runs(node) && !node.op.is_arm() {
            self.run(node);
        }
        node.children.iter().for_each(|child| self.branch(child));
    }

    fn run(&mut self, node: &Node) {
        let change = self.change;
        let spec = change.new.spec(node);
        let running = node.children.iter().position(|child| change.runs(child)).filter(|_| spec.fork().is_none());
        self.to.words[node.at] = running.unwrap_or(0) as u64 + 1;
        let old = change.running_partner(node);
        let is_parallel = spec.fork() == Some(Fork::Ends);
        let keeps_results = is_parallel && old.is_some_and(|old| self.keeps_results(old, node));
        if is_parallel {
            for child in node.children.iter().filter(|child| !change.runs(child)) {
                if !old.is_some_and(|old| keeps_results && self.had_ended(old, child)) {
                    self.to.mark_unstarted(change.new, node, child);
                }
            }
        }
        let Some(old) = old.filter(|_| keeps_results || !is_parallel) else { return };
        for life in [Life::Running, Life::BeforeChild] {
            change.new.slots(node, life).for_each(|(slot, at)| self.slot(old, node, slot, at));
        }
    }

    /// Whether a new `child` of a parallel node had ended in the run of the `old` one.
    fn had_ended(&self, old: &Node, child: &Node) -> bool {
        let Change { old: before, old_nodes, carry, .. } = self.change;
        let position = self.change.position(child);
        // An earlier reload may have added it, with no tick of its parent since.
        let has_started = |old_child: usize| !self.from.is_unstarted(before, old, old_nodes[old_child]);
        carry.had_ended(position) && carry.pairing.counterpart(position).is_some_and(has_started)
    }

    /// Whether a parallel node counts the same results as before, and has not had enough of them.
    fn keeps_results(&self, old: &Node, node: &Node) -> bool {
        let Change { old: before, new: after, carry, .. } = self.change;
        let mut counts = before.slots(old, Life::Running).zip(after.slots(node, Life::Running));
        let is_open =
            |at: usize, slot: Slot| matches!(slot.kind, Kind::Count(needed) if self.from.words[at] < needed.into());
        let counts_alike = before.spec(old).slots.len() == after.spec(node).slots.len();
        carry.keeps_results(self.change.position(node))
            && counts_alike
            && counts.all(|((_, at), (slot, _))| is_open(at, slot))
    }

    fn slot(&mut self, old: &Node, node: &Node, Slot { name, kind, life }: Slot, at: usize) {
        let change = self.change;
        let Some(from) = change.old_word(old, life, name) else { return };
        match kind {
            Kind::Count(_) if life == Life::Kept && !change.carry.has_children_as_they_were(change.position(node)) => {}
            Kind::Count(max) => self.to.words[at] = self.from.words[from].min(max.into()),
            Kind::Flag | Kind::ChildIndex | Kind::Deadline | Kind::Beat => self.to.words[at] = self.from.words[from],
            Kind::Key(index) => self.bound_key(old, &node.op.bindings()[index]),
            Kind::Timers(capacity) => {
                let pending = self.from.words[from] as usize;
                let Some(keys) = same_keys(old, node).filter(|_| pending <= capacity) else { return };
                self.to.words[at..][..=pending].copy_from_slice(&self.from.words[from..][..=pending]);
                for timer in 0..pending {
                    let first = old.op.timer_cells(timer).start;
                    keys.iter().zip(node.op.timer_cells(timer)).for_each(|(same, cell)| self.cell(first + same, cell));
                }
            }
            Kind::Subscription => {
                if same_keys(old, node).is_some() {
                    self.to.words[at] = self.from.words[from];
                    node.op.bindings().iter().for_each(|key| self.bound_key(old, key));
                }
            }
            // A store holds the state too. If the old node did not run on, its halt has emptied that.
            Kind::User if life == Life::Kept => match (&old.op, &node.op) {
                (Op::Tree(old), Op::Tree(new)) => self.lets(old.lets.clone(), new.lets.clone()),
                (old, new) => {
                    if let [Some(old), Some(new)] = [old, new].map(|op| op.user()?.store) {
                        std::mem::swap(&mut self.from.boxes[old], &mut self.to.boxes[new]);
                    }
                }
            },
            Kind::User => {}
        }
    }

    fn bound_key(&mut self, old: &Node, key: &Binding) {
        if let Some(same) = same_key(old, key) {
            self.cell(old.op.bindings()[same].cell, key.cell);
        }
    }

    fn cells(&mut self, old: usize, new: usize) -> (&mut dyn Any, &mut dyn Any) {
        let old = self.change.old.layout.stores.len() + old;
        let new = self.change.new.layout.stores.len() + new;
        (&mut *self.from.boxes[old], &mut *self.to.boxes[new])
    }

    /// Copies, as an old argument may still name the old cell. It does nothing unless they are of one type.
    fn cell(&mut self, old: usize, new: usize) {
        let ops = &self.change.new.layout.cells[new];
        let (old, new) = self.cells(old, new);
        (ops.get)(old).and_then(|value| (ops.clone)(value, new));
    }

    fn lets(&mut self, old: Range<usize>, new: Range<usize>) {
        let Change { old: before, new: after, .. } = self.change;
        let old_keys: HashMap<_, _> = before.layout.lets[old].iter().map(|key| (&key.name, key)).collect();
        for key in &after.layout.lets[new] {
            let Some(old) = old_keys.get(&key.name) else { continue };
            let (old_cell, cell) = self.cells(old.cell, key.cell);
            let value = (before.layout.cells[old.cell].get)(old_cell);
            value.and_then(|value| convert(value, &old.first_value, cell, &key.first_value));
        }
    }
}

/// The position among the keys that `old` binds of the one with this name and type.
fn same_key(old: &Node, key: &Binding) -> Option<usize> {
    old.op.bindings().iter().position(|own| own.name == key.name && own.ty() == key.ty())
}

fn same_keys(old: &Node, node: &Node) -> Option<Vec<usize>> {
    node.op.bindings().iter().map(|key| same_key(old, key)).collect()
}
