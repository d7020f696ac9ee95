//! Reads an agent's state, and refuses one that no tick could have left.

use std::ops::Range;

use bt_core::__private::beat::Beat;
use bt_core::__private::snapshot::{Done, Slot, Source, Stop};
use bt_core::Timestamp;
use bt_lang::spec::{ChildUse, Kind, Life};

use super::Schema;
use crate::program::{Node, Op};
use crate::run::State;
use crate::types::savers::Reader;

struct Loading<'a, 'r> {
    schema: Schema<'a>,
    state: State,
    source: &'a mut Reader<'r>,
}

pub(super) fn tree(schema: Schema<'_>, source: &mut Reader<'_>) -> Done<State> {
    let mut loading = Loading { schema, state: State::new(schema.program), source };
    loading.lets(schema.own_lets())?;
    loading.memory(&schema.program.root)?;
    loading.maybe_run(&schema.program.root, 1)?;
    Ok(loading.state)
}

impl Loading<'_, '_> {
    fn cell(&mut self, cell: usize) -> Done {
        let (saver, index) = self.schema.cell(cell)?;
        (saver.load)(&mut *self.state.boxes[index], self.source)
    }

    fn lets(&mut self, lets: Range<usize>) -> Done {
        self.schema.program.layout.lets[lets].iter().try_for_each(|key| self.cell(key.cell))
    }

    fn memory(&mut self, node: &Node) -> Done {
        self.slots(node, Life::Kept)?;
        node.children.iter().try_for_each(|child| self.memory(child))
    }

    /// Reads 0, or else `place` and the node's run.
    fn maybe_run(&mut self, node: &Node, place: u32) -> Done {
        match u32::load(self.source)? {
            0 => Ok(()),
            read if read == place => self.run(node),
            _ => Err(Stop),
        }
    }

    fn run(&mut self, node: &Node) -> Done {
        let program = self.schema.program;
        let spec = program.spec(node);
        self.state.words[node.at] = 1;
        self.slots(node, Life::Running)?;
        if spec.children.contains(&ChildUse::Concurrent) {
            return node.children.iter().zip(1..).try_for_each(|(child, place)| self.maybe_run(child, place));
        }
        let place = if node.children.is_empty() { 0 } else { u32::load(self.source)? as usize };
        let Some(position) = place.checked_sub(1) else {
            return if spec.waits_by_itself() { self.slots(node, Life::BeforeChild) } else { Err(Stop) };
        };
        let (index, child) = node.parts().nth(position).ok_or(Stop)?;
        let disagrees = |(kind, at): (Kind, usize)| kind == Kind::ChildIndex && self.state.words[at] != index as u64;
        if !spec.children[position].outlasts_a_tick() || program.slots(node, Life::Kept).any(disagrees) {
            return Err(Stop);
        }
        self.state.words[node.at] = index as u64 + 1;
        self.run(child)
    }

    fn slots(&mut self, node: &Node, life: Life) -> Done {
        for (kind, at) in self.schema.program.slots(node, life) {
            match kind {
                Kind::Flag => self.state.words[at] = bool::load(self.source)?.into(),
                Kind::Count(max) => self.state.words[at] = u32::load(self.source)?.min(max).into(),
                Kind::ChildIndex => self.state.words[at] = self.source.index(node.children.len())?.into(),
                Kind::Deadline => self.state.words[at] = Timestamp::load(self.source)?.as_micros(),
                Kind::Beat => self.state.words[at] = Beat::load(self.source)?.0.cast_unsigned(),
                Kind::Key(index) => self.cell(node.op.bindings()[index].cell)?,
                Kind::Timers(capacity) => {
                    let pending = self.source.index(capacity + 1)?;
                    self.state.words[at] = pending.into();
                    for timer in 0..usize::from(pending) {
                        self.state.words[at + 1 + timer] = Timestamp::load(self.source)?.as_micros();
                        node.op.timer_cells(timer).try_for_each(|cell| self.cell(cell))?;
                    }
                }
                Kind::Subscription => {
                    let listens = bool::load(self.source)?;
                    self.state.words[at] = listens.into();
                    node.op.bindings().iter().filter(|_| listens).try_for_each(|binding| self.cell(binding.cell))?;
                }
                Kind::User => match (&node.op, self.schema.store(node, life)?) {
                    (_, Some((saver, index))) => (saver.load)(&mut *self.state.boxes[index], self.source)?,
                    (Op::Tree(tree), _) if life == Life::Kept => self.lets(tree.lets.clone())?,
                    _ => {}
                },
            }
        }
        Ok(())
    }
}
