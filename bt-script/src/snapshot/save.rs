//! Writes an agent's state.

use std::ops::Range;

use bt_core::__private::beat::Beat;
use bt_core::__private::snapshot::{Done, Sink, Slot};
use bt_core::Timestamp;
use bt_lang::spec::{ChildUse, Kind, Life};

use super::Schema;
use crate::program::{Node, Op};
use crate::run::State;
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
    fn is_running(&self, node: &Node) -> bool {
        self.state.words[node.at] != 0
    }

    fn cell(&mut self, cell: usize) -> Done {
        let (saver, index) = self.schema.cell(cell)?;
        (saver.save)(&*self.state.boxes[index], self.sink)
    }

    fn lets(&mut self, lets: Range<usize>) -> Done {
        self.schema.program.layout.lets[lets].iter().try_for_each(|key| {
            self.sink.name(&key.name);
            self.cell(key.cell)
        })
    }

    fn memory(&mut self, node: &Node) -> Done {
        self.slots(node, Life::Kept)?;
        node.children.iter().try_for_each(|child| self.memory(child))
    }

    /// Writes 0 if `node` is not running, and otherwise its `place`, its slots and its children.
    fn run(&mut self, node: &Node, place: u32) -> Done {
        if !self.is_running(node) {
            return 0_u32.save(self.sink);
        }
        place.save(self.sink)?;
        self.slots(node, Life::Running)?;
        let mut children = node.parts().map(|(_, child)| child).zip(1..);
        if self.schema.program.spec(node).children.contains(&ChildUse::Concurrent) {
            return children.try_for_each(|(child, place)| self.run(child, place));
        }
        if let Some((child, place)) = children.find(|(child, _)| self.is_running(child)) {
            return self.run(child, place);
        }
        if !node.children.is_empty() {
            0_u32.save(self.sink)?;
        }
        self.slots(node, Life::BeforeChild)
    }

    fn slots(&mut self, node: &Node, life: Life) -> Done {
        let words = &self.state.words;
        self.schema.program.slots(node, life).try_for_each(|(kind, at)| match kind {
            Kind::Flag => (words[at] != 0).save(self.sink),
            Kind::Count(_) | Kind::ChildIndex => (words[at] as u32).save(self.sink),
            Kind::Deadline => Timestamp::from_micros(words[at]).save(self.sink),
            Kind::Beat => Beat(words[at].cast_signed()).save(self.sink),
            Kind::Key(index) => self.cell(node.op.bindings()[index].cell),
            Kind::Timers(_) => {
                (words[at] as u32).save(self.sink)?;
                (0..words[at] as usize).try_for_each(|timer| {
                    Timestamp::from_micros(words[at + 1 + timer]).save(self.sink)?;
                    node.op.timer_cells(timer).try_for_each(|cell| self.cell(cell))
                })
            }
            Kind::Subscription => {
                let listens = words[at] != 0;
                listens.save(self.sink)?;
                node.op.bindings().iter().filter(|_| listens).try_for_each(|binding| self.cell(binding.cell))
            }
            Kind::User => match (&node.op, self.schema.store(node, life)?) {
                (_, Some((saver, index))) => (saver.save)(&*self.state.boxes[index], self.sink),
                (Op::Tree(tree), _) if life == Life::Kept => self.lets(tree.lets.clone()),
                _ => Ok(()),
            },
        })
    }
}
