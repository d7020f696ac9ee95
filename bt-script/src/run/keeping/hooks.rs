//! The users' code that a change-over runs: the end of what was removed, and the start of what was added above an action.
//!
//! An observer knows a node by its id. So one that runs on under another is halted and entered in its ears alone.

use bt_core::__private::leaf::Call;

use super::Change;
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
        if let (Op::Control(control), None) = (&node.op, old) {
            // Each argument has been supplied with a value, so it starts even if one fails now.
            _ = self.staged(node, &control.staging, true, |runner| {
                runner.host.call(Call::Start, control, runner.stores, runner.cells, None)
            });
        }
        let below = |runner: &mut Self| node.parts().for_each(|(_, part)| runner.start_added(change, part));
        match &node.op {
            Op::Tree(tree) => _ = self.staged(node, &tree.staging, true, below),
            _ => below(self),
        }
    }
}
