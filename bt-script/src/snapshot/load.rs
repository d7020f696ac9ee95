//! Reads an agent's state, and refuses one that no tick could have left.

use std::any::Any;
use std::ops::Range;

use bt_core::__private::beat::Beat;
use bt_core::__private::snapshot::{Done, Fork, Position, Slot as _, Source, Stop, count, pending};
use bt_core::Timestamp;
use bt_lang::spec::{self, Kind, Life, Slot};

use super::Schema;
use crate::program::{Binding, Node, Op};
use crate::run::State;
use crate::types::erased::Reader;
use crate::types::ty::Ty;

struct Loading<'a, S> {
    schema: Schema<'a>,
    state: State,
    source: &'a mut S,
}

pub(super) fn tree(schema: Schema<'_>, source: &mut impl Source) -> Done<State> {
    let mut loading = Loading { schema, state: State::new(schema.program), source };
    loading.lets(schema.own_lets())?;
    loading.memory(&schema.program.root)?;
    // The root is the child of no node.
    loading.source.leave(Position::default());
    let place = loading.source.running_child(true)?;
    loading.maybe_run(&schema.program.root, place, 1)?;
    Ok(loading.state)
}

impl<S: Source> Loading<'_, S> {
    fn cell(&mut self, name: &str, ty: &Ty, cell: usize) -> Done {
        let (saver, index) = self.schema.cell(cell)?;
        let ops = &self.schema.program.layout.cells[cell];
        let fits = |value: &dyn Any| ty.has_room_for(ops.len(value));
        (saver.load)(&mut *self.state.boxes[index], name, &fits, &mut Reader::new(self.source))
    }

    fn bound_key(&mut self, key: &Binding, cell: usize) -> Done {
        self.cell(&key.name, key.ty(), cell)
    }

    fn lets(&mut self, lets: Range<usize>) -> Done {
        let mut keys = self.schema.program.layout.lets[lets].iter();
        keys.try_for_each(|key| {
            self.cell(&key.name, &key.first_value.ty, key.cell).or_else(|Stop| self.source.go_without())
        })
    }

    fn memory(&mut self, node: &Node) -> Done {
        for (slot, at) in self.schema.program.slots(node, Life::Kept) {
            let is_saved = match slot.kind {
                // It follows the running child, so it is loaded even where the node has no memory.
                Kind::ChildIndex => true,
                Kind::User => self.source.has_memory(node.id),
                _ => self.source.has_slot(node.id, slot.name),
            };
            if is_saved {
                self.slot(node, slot, at)?;
            }
        }
        node.children.iter().try_for_each(|child| self.memory(child))
    }

    /// `read` must be 0, or else the node's `place`, which its run follows.
    fn maybe_run(&mut self, node: &Node, read: u32, place: u32) -> Done {
        match read {
            0 => Ok(()),
            _ if read == place => self.run(node),
            _ => Err(Stop),
        }
    }

    fn run(&mut self, node: &Node) -> Done {
        let program = self.schema.program;
        let spec = program.spec(node);
        let fork = spec.fork().map(|fork| match fork {
            spec::Fork::Restarts => Fork::Restarts,
            spec::Fork::Ends => Fork::Ends,
            spec::Fork::User => Fork::User,
        });
        let parent = fork.map(|fork| self.source.fork(fork)).transpose()?;
        self.state.words[node.at] = 1;
        self.slots(node, Life::Running)?;
        self.last_values(node);
        if let Some(parent) = parent {
            return node.children.iter().zip(1..).try_for_each(|(child, place)| {
                let read = self.source.branch(parent, place)?;
                self.maybe_run(child, read, place)
            });
        }
        let place = if node.children.is_empty() { 0 } else { self.source.running_child(spec.waits_by_itself())? };
        let Some(position) = (place as usize).checked_sub(1) else {
            return if spec.waits_by_itself() { self.slots(node, Life::BeforeChild) } else { Err(Stop) };
        };
        let (index, child) = node.parts().nth(position).ok_or(Stop)?;
        let disagrees =
            |(slot, at): (Slot, usize)| slot.kind == Kind::ChildIndex && self.state.words[at] != index as u64;
        if !spec.children[position].outlasts_a_tick() || program.slots(node, Life::Kept).any(disagrees) {
            return Err(Stop);
        }
        self.state.words[node.at] = index as u64 + 1;
        self.run(child)
    }

    /// Its hooks need a value for each argument, even if it is halted before its next tick.
    fn last_values(&mut self, node: &Node) {
        let layout = &self.schema.program.layout;
        for (port, cell) in node.op.staged() {
            let saver = self.schema.cell(cell).ok();
            let held = &mut *self.state.boxes[layout.stores.len() + cell];
            let revived = saver.and_then(|(saver, _)| (saver.revive)(held, self.source.note(port)));
            revived.or_else(|| layout.cells[cell].default?(held));
        }
    }

    fn slots(&mut self, node: &Node, life: Life) -> Done {
        self.schema.program.slots(node, life).try_for_each(|(slot, at)| self.slot(node, slot, at))
    }

    fn slot(&mut self, node: &Node, Slot { name, kind, life }: Slot, at: usize) -> Done {
        let bindings = node.op.bindings();
        match kind {
            Kind::Flag => self.state.words[at] = bool::load(name, self.source)?.into(),
            Kind::Count(max) => self.state.words[at] = count(name, max, self.source)?,
            Kind::ChildIndex => self.state.words[at] = self.source.cursor(node.id, node.children.len())?.into(),
            Kind::Deadline => self.state.words[at] = Timestamp::load(name, self.source)?.as_micros(),
            Kind::Beat => self.state.words[at] = Beat::load(name, self.source)?.0.cast_unsigned(),
            Kind::Key(index) => self.bound_key(&bindings[index], bindings[index].cell)?,
            Kind::Timers(capacity) => {
                let pending = pending(name, capacity, self.source)?;
                self.state.words[at] = pending as u64;
                for timer in 0..pending {
                    self.state.words[at + 1 + timer] = Timestamp::load("deadline", self.source)?.as_micros();
                    bindings
                        .iter()
                        .zip(node.op.timer_cells(timer))
                        .try_for_each(|(key, cell)| self.bound_key(key, cell))?;
                }
            }
            Kind::Subscription => {
                let listens = bool::load(name, self.source)?;
                self.state.words[at] = listens.into();
                bindings.iter().filter(|_| listens).try_for_each(|key| self.bound_key(key, key.cell))?;
            }
            Kind::User => match (&node.op, self.schema.store(node, life)?) {
                (_, Some((saver, index))) => {
                    (saver.load)(&mut *self.state.boxes[index], &mut Reader::new(self.source))?
                }
                (Op::Tree(tree), _) if life == Life::Kept => self.lets(tree.lets.clone())?,
                _ => {}
            },
        }
        Ok(())
    }
}
