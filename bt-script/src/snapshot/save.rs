//! Writes an agent's state.

use std::ops::Range;

use bt_core::__private::beat::Beat;
use bt_core::__private::snapshot::{Done, Name, Sink, Slot as _, Stop};
use bt_core::Timestamp;
use bt_lang::spec::{Kind, Life, Slot};

use super::Schema;
use crate::program::{Node, Op};
use crate::run::State;
use crate::types::erased::Writer;

struct Saving<'a, S> {
    schema: Schema<'a>,
    state: &'a State,
    sink: &'a mut S,
}

pub(super) fn tree(schema: Schema<'_>, state: &State, sink: &mut impl Sink) -> Done {
    let mut saving = Saving { schema, state, sink };
    saving.lets(schema.own_lets())?;
    saving.memory(&schema.program.root)?;
    saving.run(&schema.program.root, 1)
}

impl<S: Sink> Saving<'_, S> {
    fn is_running(&self, node: &Node) -> bool {
        self.state.words[node.at] != 0
    }

    fn cell(&mut self, name: &str, cell: usize) -> Done {
        let (saver, index) = self.schema.cell(cell)?;
        self.sink.put(Name::Key(name), (saver.value)(&*self.state.boxes[index]).ok_or(Stop)?)
    }

    fn lets(&mut self, lets: Range<usize>) -> Done {
        self.schema.program.layout.lets[lets].iter().try_for_each(|key| {
            self.sink.declare(&key.name, self.schema.cell(key.cell)?.0.type_name);
            self.cell(&key.name, key.cell)
        })
    }

    fn memory(&mut self, node: &Node) -> Done {
        self.sink.memory(node.id);
        self.slots(node, Life::Kept)?;
        node.children.iter().try_for_each(|child| self.memory(child))
    }

    /// Writes that `node` is not running, or else its `place`, its slots and its children.
    fn run(&mut self, node: &Node, place: u32) -> Done {
        if !self.is_running(node) {
            return self.sink.no_run();
        }
        let spec = self.schema.program.spec(node);
        self.sink.run(node.id, place, spec.has_hooks())?;
        self.slots(node, Life::Running)?;
        self.last_values(node)?;
        let mut children = node.parts().map(|(_, child)| child).zip(1..);
        if spec.fork().is_some() {
            return children.try_for_each(|(child, place)| self.run(child, place));
        }
        if let Some((child, place)) = children.find(|(child, _)| self.is_running(child)) {
            return self.run(child, place);
        }
        if !node.children.is_empty() {
            self.sink.no_run()?;
        }
        self.slots(node, Life::BeforeChild)
    }

    fn last_values(&mut self, node: &Node) -> Done {
        for (port, cell) in node.op.staged() {
            let Ok((saver, index)) = self.schema.cell(cell) else { continue };
            (saver.value)(&*self.state.boxes[index]).map_or(Ok(()), |value| self.sink.note(port, value))?;
        }
        Ok(())
    }

    fn slots(&mut self, node: &Node, life: Life) -> Done {
        let words = &self.state.words;
        let bindings = node.op.bindings();
        self.schema.program.slots(node, life).try_for_each(|(Slot { name, kind, .. }, at)| match kind {
            Kind::Flag => (words[at] != 0).save(name, self.sink),
            Kind::Count(_) | Kind::ChildIndex => (words[at] as u32).save(name, self.sink),
            Kind::Deadline => Timestamp::from_micros(words[at]).save(name, self.sink),
            Kind::Beat => Beat(words[at].cast_signed()).save(name, self.sink),
            Kind::Key(index) => self.cell(&bindings[index].name, bindings[index].cell),
            Kind::Timers(_) => {
                (words[at] as u32).save(name, self.sink)?;
                (0..words[at] as usize).try_for_each(|timer| {
                    Timestamp::from_micros(words[at + 1 + timer]).save("deadline", self.sink)?;
                    bindings
                        .iter()
                        .zip(node.op.timer_cells(timer))
                        .try_for_each(|(key, cell)| self.cell(&key.name, cell))
                })
            }
            Kind::Subscription => {
                let listens = words[at] != 0;
                listens.save(name, self.sink)?;
                bindings.iter().filter(|_| listens).try_for_each(|key| self.cell(&key.name, key.cell))
            }
            Kind::User => match (&node.op, self.schema.store(node, life)?) {
                (_, Some((saver, index))) => (saver.save)(&*self.state.boxes[index], &mut Writer::new(self.sink)),
                (Op::Tree(tree), _) if life == Life::Kept => self.lets(tree.lets.clone()),
                _ => Ok(()),
            },
        })
    }
}
