//! Tells an observer of an agent's own keys: those of `let` and of `With`.

use std::fmt::Debug;
use std::ops::Range;

use bt_core::__private::command::Command;
use bt_core::Status;
use bt_core::inspect::{NodeInfo, Observer};

use super::Runner;
use crate::program::{Binding, Node};
use crate::types::ops::Shown;

type Hook = fn(&mut dyn Observer, &NodeInfo<'_>, &str, &dyn Debug);

impl Runner<'_> {
    /// [`Self::execute`], for a caller that may have an observer.
    pub fn execute_and_tell_keys(&mut self, command: Command<'_, '_>) -> Status {
        let program = self.program;
        let is_tick = matches!(command, Command::Tick);
        let status = self.execute(command);
        if is_tick {
            self.tell_let_keys(&program.root, &(0..program.layout.own_lets));
        }
        status
    }

    /// Follows a tick of `root`, whose tree has these of the layout's `lets`.
    #[inline(always)]
    pub(super) fn tell_let_keys(&mut self, root: &Node, lets: &Range<usize>) {
        if self.observer.is_some() {
            let program = self.program;
            let keys = program.layout.lets[lets.clone()].iter().filter(|key| !key.is_global);
            let mut keys = keys.map(|key| (key.name.as_str(), key.cell));
            self.tell_keys(root, &mut keys, |observer, root, name, value| observer.let_key(root, name, value));
        }
    }

    /// Follows a tick of the child of the `With` `node`.
    #[inline(always)]
    pub(super) fn tell_with_keys(&mut self, node: &Node, bindings: &[Binding]) {
        if self.observer.is_some() {
            let mut keys = bindings.iter().map(|binding| (&*binding.name, binding.cell));
            self.tell_keys(node, &mut keys, |observer, node, name, value| observer.with_key(node, name, value));
        }
    }

    /// Each key is a name and a cell.
    #[cold]
    fn tell_keys(&mut self, node: &Node, keys: &mut dyn Iterator<Item = (&str, usize)>, hook: Hook) {
        let Some(observer) = &mut self.observer else { return };
        let info = self.program.info(node.id);
        for (name, cell) in keys {
            let ops = &self.program.layout.cells[cell];
            if let Some(value) = (ops.get)(&*self.cells[cell]) {
                hook(&mut **observer, &info, name, &Shown(ops, value));
            }
        }
    }
}
