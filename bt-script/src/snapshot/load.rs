//! Reads an agent's state, and refuses one that no tick could have left.

use std::ops::Range;

use bt_core::__private::snapshot::{Done, Slot, Source, Stop};
use bt_core::Timestamp;

use super::{MEMORY, STATE, Schema, is_counted, parts, runs_many};
use crate::program::{Detached, Node, Op, Trigger, UserNode};
use crate::run::{MARKED, State};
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

/// Whether it can be running with no child that is.
fn waits_by_itself(op: &Op) -> bool {
    match op {
        Op::Leaf(leaf) => !leaf.is_condition,
        Op::Cooldown { wait, .. } => *wait,
        _ => matches!(
            op,
            Op::Wait { .. } | Op::WaitFor(_) | Op::Delay(_) | Op::Listen(_) | Op::Loop { .. } | Op::Each(_)
        ),
    }
}

impl Loading<'_, '_> {
    fn set_extra(&mut self, node: &Node, value: u64) {
        self.state.words[node.at + 1] = value;
    }

    fn count(&mut self) -> Done<u64> {
        u32::load(self.source).map(u64::from)
    }

    fn deadline(&mut self, node: &Node) -> Done {
        Timestamp::load(self.source).map(|deadline| self.set_extra(node, deadline.as_micros()))
    }

    fn mark(&mut self, node: &Node) -> Done {
        bool::load(self.source).map(|marked| self.state.words[node.at] = if marked { MARKED } else { 1 })
    }

    fn cell(&mut self, cell: usize) -> Done {
        let (saver, index) = self.schema.cell(cell)?;
        (saver.load)(&mut *self.state.boxes[index], self.source)
    }

    fn store(&mut self, user: &UserNode, part: usize) -> Done {
        let Some(store) = user.store else { return Ok(()) };
        (self.schema.node(user)?[part].load)(&mut *self.state.boxes[store], self.source)
    }

    fn lets(&mut self, lets: Range<usize>) -> Done {
        self.schema.program.layout.lets[lets].iter().try_for_each(|key| self.cell(key.cell))
    }

    fn memory(&mut self, node: &Node) -> Done {
        match &node.op {
            Op::ResumingChain { .. } | Op::Rotate { .. } => {
                self.source.index(node.children.len()).map(|index| self.set_extra(node, index.into()))?
            }
            Op::Once { .. } => bool::load(self.source).map(|spent| self.set_extra(node, spent.into()))?,
            Op::Cooldown { .. } => self.deadline(node)?,
            Op::Leaf(user) | Op::Control(user) => self.store(user, MEMORY)?,
            Op::Detached(detached) => self.detached(node, detached)?,
            Op::Tree(tree) => self.lets(tree.lets.clone())?,
            _ => {}
        }
        node.children.iter().try_for_each(|child| self.memory(child))
    }

    fn detached(&mut self, node: &Node, Detached { bindings, trigger }: &Detached) -> Done {
        let Trigger::Timer { slots, first_cell, .. } = trigger else {
            let listens = bool::load(self.source)?;
            self.set_extra(node, listens.into());
            return bindings.iter().filter(|_| listens).try_for_each(|binding| self.cell(binding.cell));
        };
        let count = self.source.index(slots + 1)?;
        self.set_extra(node, count.into());
        (0..usize::from(count)).try_for_each(|slot| {
            self.state.words[node.at + 2 + slot] = Timestamp::load(self.source)?.as_micros();
            (first_cell + slot * bindings.len()..).take(bindings.len()).try_for_each(|cell| self.cell(cell))
        })
    }

    /// Reads 0, or else `place` and the node's run. Says which.
    fn maybe_run(&mut self, node: &Node, place: u64) -> Done<bool> {
        match self.count()? {
            0 => Ok(false),
            read if read == place => self.run(node).map(|()| true),
            _ => Err(Stop),
        }
    }

    fn run(&mut self, node: &Node) -> Done {
        self.state.words[node.at] = 1;
        self.values(node)?;
        if runs_many(&node.op) {
            return self.each_child(node);
        }
        let place = if node.children.is_empty() { 0 } else { self.count()? };
        let Some(position) = place.checked_sub(1) else {
            return match &node.op {
                Op::Wait { .. } | Op::Delay(_) => self.deadline(node),
                op if waits_by_itself(op) => Ok(()),
                _ => Err(Stop),
            };
        };
        let (index, child) = parts(node).nth(position as usize).ok_or(Stop)?;
        match node.op {
            Op::Listen(_) | Op::Poke | Op::Detached(_) => return Err(Stop),
            Op::Watchdog if index != 1 => return Err(Stop),
            Op::ResumingChain { .. } | Op::Rotate { .. } if self.state.words[node.at + 1] != index as u64 => {
                return Err(Stop);
            }
            _ if index > 0 => self.state.words[node.at] = index as u64 + 1,
            _ => {}
        }
        self.run(child)
    }

    fn each_child(&mut self, node: &Node) -> Done {
        let mut ended = 0;
        for (child, place) in node.children.iter().zip(1..) {
            ended += u64::from(!self.maybe_run(child, place)?);
        }
        match node.op {
            Op::Parallel { successes, .. } if successes as usize == node.children.len() => self.set_extra(node, ended),
            Op::Parallel { failures, .. } if failures as usize == node.children.len() => {
                self.set_extra(node, ended << 32)
            }
            _ => {}
        }
        Ok(())
    }

    fn values(&mut self, node: &Node) -> Done {
        match &node.op {
            Op::Loop { limit: Some(_), .. } => self.count().map(|left| self.set_extra(node, left)),
            Op::Each(each) => {
                let (index, length) = (self.count()?, self.count()?);
                self.set_extra(node, index.min(length.saturating_sub(1)) | length << 32);
                each.kept.as_ref().map_or(Ok(()), |_| self.mark(node))
            }
            &Op::Parallel { successes, failures, .. } => {
                let mut count = |needed| {
                    if is_counted(needed, node) { self.count().map(|count| count.min(needed.into())) } else { Ok(0) }
                };
                let both = count(successes)? | count(failures)? << 32;
                self.set_extra(node, both);
                Ok(())
            }
            Op::Timeout(_) => self.deadline(node),
            Op::With(bindings) => bindings.iter().try_for_each(|binding| self.cell(binding.cell)),
            Op::WaitFor(_) => self.mark(node),
            Op::Leaf(user) | Op::Control(user) => self.store(user, STATE),
            _ => Ok(()),
        }
    }
}
