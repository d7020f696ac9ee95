//! Moves an agent's values from the old program's state to the new one's.

use std::any::Any;
use std::collections::HashMap;
use std::ops::Range;

use bt_lang::spec::{Fork, Kind, Life, Slot};

use super::Change;
use crate::program::{Binding, LetKey, Node, Op, Source};
use crate::run::State;
use crate::run::host::Host;

pub(super) struct Moving<'a, 'h> {
    pub change: &'a Change<'a>,
    pub from: &'a mut State,
    pub to: &'a mut State,
    pub host: &'a mut (dyn Host + 'h),
}

impl Moving<'_, '_> {
    pub fn tree(mut self) {
        let Change { old, new, .. } = self.change;
        self.lets(0..old.layout.own_lets, 0..new.layout.own_lets);
        self.branch(&new.root);
    }

    fn branch(&mut self, node: &Node) {
        let change = self.change;
        for (slot, at) in change.new.slots(node, Life::Kept) {
            if slot.kind == Kind::ChildIndex {
                let saved = change.partner(node).and_then(|old| change.old_word(old, Life::Kept, slot.name));
                let cursor = saved.map(|at| self.from.words[at] as usize).filter(|&cursor| cursor != 0);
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
            for (index, child) in node.children.iter().enumerate().filter(|(_, child)| !change.runs(child)) {
                let has_ended = keeps_results && change.carry.had_ended(change.position(child));
                self.to.words[node.at] |= u64::from(!has_ended) << (index + 1);
            }
        }
        let Some(old) = old.filter(|_| keeps_results || !is_parallel) else { return };
        for life in [Life::Running, Life::BeforeChild] {
            change.new.slots(node, life).for_each(|(slot, at)| self.slot(old, node, slot, at));
        }
        node.op.staged().for_each(|(port, cell)| _ = self.last_value(old, port, cell));
    }

    /// Whether a parallel node counts the same results as before, and has not had enough of them.
    fn keeps_results(&self, old: &Node, node: &Node) -> bool {
        let Change { old: before, new: after, carry, .. } = self.change;
        let mut counts = before.slots(old, Life::Running).zip(after.slots(node, Life::Running));
        let is_open = |((_, at), (slot, _)): ((Slot, usize), (Slot, usize))| matches!(slot.kind, Kind::Count(needed) if self.from.words[at] < needed.into());
        let counts_alike = before.spec(old).slots.len() == after.spec(node).slots.len();
        carry.keeps_results(self.change.position(node)) && counts_alike && counts.all(is_open)
    }

    fn slot(&mut self, old: &Node, node: &Node, Slot { name, kind, life }: Slot, at: usize) {
        let change = self.change;
        let Some(from) = change.old_word(old, life, name) else { return };
        match kind {
            Kind::Count(_) if life == Life::Kept && !change.carry.has_children_in_place(change.position(node)) => {}
            Kind::Count(max) => self.to.words[at] = self.from.words[from].min(max.into()),
            Kind::Flag | Kind::ChildIndex | Kind::Deadline | Kind::Beat => self.to.words[at] = self.from.words[from],
            Kind::Key(index) => {
                let key = &node.op.bindings()[index];
                self.same_key(old, key).into_iter().for_each(|same| self.cell(old.op.bindings()[same].cell, key.cell));
            }
            Kind::Timers(capacity) => {
                let pending = self.from.words[from] as usize;
                let Some(keys) = self.same_keys(old, node).filter(|_| pending <= capacity) else { return };
                self.to.words[at..][..=pending].copy_from_slice(&self.from.words[from..][..=pending]);
                for timer in 0..pending {
                    let first = old.op.timer_cells(timer).start;
                    keys.iter().zip(node.op.timer_cells(timer)).for_each(|(same, cell)| self.cell(first + same, cell));
                }
            }
            Kind::Subscription => {
                let Some(keys) = self.same_keys(old, node) else { return };
                self.to.words[at] = self.from.words[from];
                for (&same, key) in keys.iter().zip(node.op.bindings()) {
                    self.cell(old.op.bindings()[same].cell, key.cell);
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

    /// The position among the keys that `old` binds of the one with this name and type.
    fn same_key(&self, old: &Node, key: &Binding) -> Option<usize> {
        let ty = self.change.new.layout.cells[key.cell].id;
        old.op.bindings().iter().position(|own| own.name == key.name && self.change.old.layout.cells[own.cell].id == ty)
    }

    fn same_keys(&self, old: &Node, node: &Node) -> Option<Vec<usize>> {
        node.op.bindings().iter().map(|key| self.same_key(old, key)).collect()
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
            match old_keys.get(&key.name) {
                Some(old) if old.first_value.ty == key.first_value.ty => self.cell(old.cell, key.cell),
                Some(old) => _ = self.convert(old, key),
                None => {}
            }
        }
    }

    /// Keeps a number whose type has changed, if the new one holds it exactly.
    fn convert(&mut self, old: &LetKey, new: &LetKey) -> Option<()> {
        let [from, to] = [old, new].map(|key| key.first_value.ty.prim().filter(|prim| prim.is_number()));
        let get = self.change.old.layout.cells[old.cell].get;
        let (old, new) = self.cells(old.cell, new.cell);
        let value = from?.read(get(old)?)?;
        let converted = to?.cast(value);
        (from?.cast(converted) == value && converted.float() == value.float()).then(|| to?.write(converted, new))?
    }

    /// A new argument may fail at once, and then the hooks get the value that the old one had.
    fn last_value(&mut self, old: &Node, port: u32, cell: usize) -> Option<()> {
        if let Some((_, old_cell)) = old.op.staged().find(|&(own, _)| own == port) {
            self.cell(old_cell, cell);
            return Some(());
        }
        let Change { old: before, new: after, .. } = self.change;
        let arg = old.op.user()?.args.get(port as usize)?.as_ref()?;
        let source: &dyn Any = match &arg.source {
            Source::Constant(constant) => &***constant,
            Source::Board(key) => self.host.boards().0.key(*key)?,
            Source::Cell(key) => &*self.from.boxes[before.layout.stores.len() + key],
        };
        let value = arg.path.iter().try_fold(source, |owner, (get, _)| get(owner))?;
        (after.layout.cells[cell].clone)(value, &mut *self.to.boxes[after.layout.stores.len() + cell])
    }
}
