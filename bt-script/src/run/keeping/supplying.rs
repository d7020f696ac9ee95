//! Computes the values that a run needs in the new program, and has not brought from the old.
//!
//! It comes before anything is halted. A run for which a value is missing is then halted by the old program, in which
//! each of its hooks has its arguments.

use bt_core::__private::beat::Beat;
use bt_lang::spec::Life;

use super::Change;
use crate::fault::Done;
use crate::program::{Node, Op};
use crate::run::Runner;

impl Runner<'_> {
    /// Drops the runs that it cannot supply. A fault is not reported, as the tick that starts that node will meet it.
    pub(super) fn supply(&mut self, change: &mut Change<'_>, node: &Node) {
        if !change.runs(node) {
            return;
        }
        if self.supply_arguments(node) && self.supply_slots(change, node).unwrap_or(false) {
            node.parts().for_each(|(_, part)| self.supply(change, part));
        } else {
            change.drop_run(node);
        }
    }

    /// Says whether each has a value now, be it only the last good one.
    fn supply_arguments(&mut self, node: &Node) -> bool {
        let mut inputs = node.op.staging().into_iter().flat_map(|staging| &staging.inputs);
        inputs.all(|(cell, value)| self.env().set_cell(*cell, value).is_ok() || self.has_value(*cell))
    }

    fn supply_slots(&mut self, change: &Change<'_>, node: &Node) -> Done<bool> {
        let old = change.running_partner(node);
        let is_brought = |name| old.is_some_and(|old| change.old_word(old, Life::Running, name).is_some());
        match &node.op {
            Op::With(keys) => {
                for key in keys {
                    if !self.has_value(key.cell) && !self.bind_all(std::slice::from_ref(key))? {
                        return Ok(false);
                    }
                }
            }
            _ if self.program.slots(node, Life::Running).all(|(slot, _)| is_brought(slot.name)) => {}
            Op::Loop { limit: Some((count, _)), .. } => *self.slot(node, 0) = self.count(count)?.max(1).into(),
            Op::Timeout(duration) => self.micros(duration).map(|micros| self.set_deadline(node, micros))?,
            Op::Every(period) => {
                let now = self.host.now();
                *self.slot(node, 0) = Beat::at(now, 0).next(now, self.micros(period)?).0.cast_unsigned();
            }
            // Its child has begun without an item.
            Op::Each(_) => return Ok(false),
            _ => {}
        }
        Ok(true)
    }

    fn has_value(&self, cell: usize) -> bool {
        (self.program.layout.cells[cell].get)(&*self.cells[cell]).is_some()
    }
}
