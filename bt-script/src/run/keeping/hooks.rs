//! The users' code that a change-over runs: the end of what was removed, and the start of what was added above an action.
//!
//! An observer knows a node by its id. So one that runs on under another is halted and entered in its ears alone.

use bt_core::__private::beat::Beat;
use bt_core::__private::leaf::Call;
use bt_lang::spec::Life;

use super::Change;
use crate::fault::Done;
use crate::program::{Node, Op};
use crate::run::Runner;

impl Runner<'_> {
    /// In the old program.
    pub(super) fn halt_removed(&mut self, change: &Change<'_>) {
        let root = &self.program.root;
        if change.runs(&change.new.root) {
            self.halt_removed_below(change, root);
        } else {
            self.halt_root(root, &self.program.layout.detached);
        }
    }

    fn halt_removed_below(&mut self, change: &Change<'_>, node: &Node) {
        let id = node.id as usize;
        let runs_on = |old| change.carry.running_partner(old).is_some();
        if !change.carry.runs(id) || !change.carry.pairing.branch(id).any(runs_on) {
            return self.halt(node);
        }
        let below = |runner: &mut Self| node.parts().for_each(|(_, part)| runner.halt_removed_below(change, part));
        match &node.op {
            Op::Tree(tree) => _ = self.staged(node, &tree.staging, true, below),
            _ => below(self),
        }
        if !runs_on(id) {
            // Its children that run on must seem idle to it.
            let cursors: Vec<_> =
                node.parts().map(|(_, part)| (part.at, std::mem::take(&mut self.words[part.at]))).collect();
            self.interrupt(node);
            cursors.into_iter().for_each(|(at, cursor)| self.words[at] = cursor);
        }
        if !change.keeps_id(id) {
            self.tell(node, |observer, info| observer.halt(info));
        }
    }

    /// In the new program.
    pub(super) fn start_added(&mut self, change: &Change<'_>, node: &Node) {
        if !change.runs(node) {
            return;
        }
        let old = change.running_partner(node);
        if !old.is_some_and(|old| change.keeps_id(old.id as usize)) {
            self.tell(node, |observer, info| observer.enter(info));
        }
        let has_started = self.start_own_part(change, node, old).unwrap_or_else(|trap| {
            self.report_fault(node, trap);
            false
        });
        let below = |runner: &mut Self| node.parts().for_each(|(_, part)| runner.start_added(change, part));
        match &node.op {
            Op::Tree(tree) => _ = self.staged(node, &tree.staging, true, below),
            _ => below(self),
        }
        // Its parent enters it anew, and it fails there as it would have.
        if !has_started {
            self.halt(node);
        }
    }

    /// Sets the values of a run that `old` has not brought. Says whether it could.
    fn start_own_part(&mut self, change: &Change<'_>, node: &Node, old: Option<&Node>) -> Done<bool> {
        let first_slot = self.program.slots(node, Life::Running).next();
        let is_new = first_slot
            .is_some_and(|(slot, _)| old.and_then(|old| change.old_word(old, slot.life, slot.name)).is_none());
        match &node.op {
            Op::With(keys) => {
                for key in keys {
                    let is_bound = (self.program.layout.cells[key.cell].get)(&*self.cells[key.cell]).is_some();
                    if !is_bound && !self.bind_all(std::slice::from_ref(key))? {
                        return Ok(false);
                    }
                }
            }
            _ if !is_new => {}
            Op::Loop { limit: Some((count, _)), .. } => *self.slot(node, 0) = self.count(count)?.max(1).into(),
            Op::Timeout(duration) => self.micros(duration).map(|micros| self.set_deadline(node, micros))?,
            Op::Every(period) => {
                let now = self.host.now();
                *self.slot(node, 0) = Beat::at(now, 0).next(now, self.micros(period)?).0.cast_unsigned();
            }
            Op::Control(control) => _ = self.hook(node, control, Call::Start)?,
            _ => {}
        }
        Ok(true)
    }

    /// Whether an idle child of a running parallel node was added by a reload. It says so only once.
    pub(in crate::run) fn take_unstarted(&mut self, parallel: &Node, child: usize) -> bool {
        let bit = 2_u64.unbounded_shl(child as u32);
        let cursor = &mut self.words[parallel.at];
        std::mem::replace(cursor, *cursor & !bit) & bit != 0
    }
}
