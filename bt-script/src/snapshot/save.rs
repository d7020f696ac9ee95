//! Writes an agent's state.

use std::ops::Range;

use bt_core::__private::snapshot::{Done, Sink, Slot};
use bt_core::Timestamp;

use super::{MEMORY, STATE, Schema, is_counted, parts, runs_many};
use crate::program::{Detached, Node, Op, Trigger, UserNode};
use crate::run::{MARKED, State};
use crate::types::savers::Writer;

struct Saving<'a, 'w> {
    schema: Schema<'a>,
    state: &'a State,
    sink: &'a mut Writer<'w>,
}

pub(super) fn tree(schema: Schema<'_>, state: &State, sink: &mut Writer<'_>) -> Done {
    let mut saving = Saving { schema, state, sink };
    saving.lets(schema.own_lets())?;
    saving.memory(&schema.program.root)?;
    saving.run(&schema.program.root, 1)
}

impl Saving<'_, '_> {
    fn extra(&self, node: &Node) -> u64 {
        self.state.words[node.at + 1]
    }

    fn is_running(&self, node: &Node) -> bool {
        self.state.words[node.at] != 0
    }

    fn deadline(&mut self, node: &Node) -> Done {
        Timestamp::from_micros(self.extra(node)).save(self.sink)
    }

    fn cell(&mut self, cell: usize) -> Done {
        let (saver, index) = self.schema.cell(cell)?;
        (saver.save)(&*self.state.boxes[index], self.sink)
    }

    fn store(&mut self, user: &UserNode, part: usize) -> Done {
        let Some(store) = user.store else { return Ok(()) };
        (self.schema.node(user)?[part].save)(&*self.state.boxes[store], self.sink)
    }

    fn lets(&mut self, lets: Range<usize>) -> Done {
        self.schema.program.layout.lets[lets].iter().try_for_each(|key| {
            self.sink.name(key.name());
            self.cell(key.cell)
        })
    }

    fn memory(&mut self, node: &Node) -> Done {
        match &node.op {
            Op::ResumingChain { .. } | Op::Rotate { .. } => (self.extra(node) as u32).save(self.sink)?,
            Op::Once { .. } => (self.extra(node) != 0).save(self.sink)?,
            Op::Cooldown { .. } => self.deadline(node)?,
            Op::Leaf(user) | Op::Control(user) => self.store(user, MEMORY)?,
            Op::Detached(detached) => self.detached(node, detached)?,
            Op::Tree(tree) => self.lets(tree.lets.clone())?,
            _ => {}
        }
        node.children.iter().try_for_each(|child| self.memory(child))
    }

    fn detached(&mut self, node: &Node, Detached { bindings, trigger }: &Detached) -> Done {
        let count = self.extra(node) as usize;
        let Trigger::Timer { first_cell, .. } = trigger else {
            (count != 0).save(self.sink)?;
            return bindings.iter().take(count).try_for_each(|binding| self.cell(binding.cell));
        };
        (count as u32).save(self.sink)?;
        (0..count).try_for_each(|slot| {
            Timestamp::from_micros(self.state.words[node.at + 2 + slot]).save(self.sink)?;
            (first_cell + slot * bindings.len()..).take(bindings.len()).try_for_each(|cell| self.cell(cell))
        })
    }

    /// Writes 0 if `node` is not running, and otherwise its `place`, its values and its children.
    fn run(&mut self, node: &Node, place: u32) -> Done {
        if !self.is_running(node) {
            return 0_u32.save(self.sink);
        }
        place.save(self.sink)?;
        self.values(node)?;
        let mut children = parts(node).map(|(_, child)| child).zip(1..);
        if runs_many(&node.op) {
            return children.try_for_each(|(child, place)| self.run(child, place));
        }
        if let Some((child, place)) = children.find(|(child, _)| self.is_running(child)) {
            return self.run(child, place);
        }
        if !node.children.is_empty() {
            0_u32.save(self.sink)?;
        }
        if matches!(node.op, Op::Wait { .. } | Op::Delay(_)) { self.deadline(node) } else { Ok(()) }
    }

    fn values(&mut self, node: &Node) -> Done {
        let is_marked = self.state.words[node.at] == MARKED;
        let halves = |saving: &Self| [saving.extra(node) as u32, (saving.extra(node) >> 32) as u32];
        match &node.op {
            Op::Loop { limit: Some(_), .. } => halves(self)[0].save(self.sink),
            Op::Each(each) => {
                halves(self).iter().try_for_each(|half| half.save(self.sink))?;
                each.kept.as_ref().map_or(Ok(()), |_| is_marked.save(self.sink))
            }
            Op::Parallel { successes, failures, .. } => {
                let counts = halves(self).into_iter().zip([*successes, *failures]);
                counts.filter(|&(_, needed)| is_counted(needed, node)).try_for_each(|(count, _)| count.save(self.sink))
            }
            Op::Timeout(_) => self.deadline(node),
            Op::With(bindings) => bindings.iter().try_for_each(|binding| self.cell(binding.cell)),
            Op::WaitFor(_) => is_marked.save(self.sink),
            Op::Leaf(user) | Op::Control(user) => self.store(user, STATE),
            _ => Ok(()),
        }
    }
}
