//! Halting, and forgetting memory.

use bt_core::__private::command::Query;
use bt_core::__private::detached::CLEANED;
use bt_core::__private::leaf::Call;
use bt_lang::spec::{Kind, Life};

use super::Runner;
use crate::fault::Done;
use crate::program::{NO_NODE, Node, Op};

impl Runner<'_> {
    pub(super) fn halt(&mut self, node: &Node) {
        if node.op.is_arm() {
            self.halt_children(node);
        } else if self.is_running(node) {
            self.interrupt(node);
            self.words[node.at] = 0;
            self.tell(node, |observer, info| observer.halt(info));
        }
    }

    pub(super) fn halt_children(&mut self, node: &Node) {
        self.pay(node.children.len() as i64);
        node.children.iter().for_each(|child| self.halt(child));
    }

    /// Halts a node's descendants, and then does its own part.
    pub(super) fn interrupt(&mut self, node: &Node) {
        *self.resume_at = NO_NODE;
        if let Err(trap) = self.try_interrupt(node) {
            self.report_fault(node, trap);
        }
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn try_interrupt(&mut self, node: &Node) -> Done {
        if let Op::Tree(tree) = &node.op {
            return self.staged(node, &tree.staging, true, |runner| {
                node.children.iter().for_each(|root| runner.halt_root(root, &tree.detached));
            });
        }
        let child_ran = node.children.first().is_some_and(|child| self.is_running(child));
        self.halt_children(node);
        match &node.op {
            Op::Leaf(leaf) if !leaf.has_hooks && !leaf.is_tree => {}
            Op::Leaf(user) | Op::Control(user) => {
                self.hook(node, user, Call::Halt)?;
                self.hook(node, user, Call::Stop)?;
            }
            Op::Finally => self.clean_up(node),
            Op::Cooldown { duration, after: None, .. } if child_ran => self.start_cooling(node, duration)?,
            Op::Rotate { rewind_on_halt: true } => *self.slot(node, 0) = 0,
            Op::With(bindings) => self.unbind(bindings),
            Op::Chain { .. } | Op::ResumingChain { .. } | Op::Reactive { .. } | Op::Prechecked { .. } | Op::IfElse => {}
            Op::Switch
            | Op::ReactiveSwitch { .. }
            | Op::Case(_)
            | Op::Best { .. }
            | Op::Score(_)
            | Op::Rotate { .. } => {}
            Op::Parallel { .. } | Op::ReactiveParallel | Op::RandomChoice(_) | Op::Map { .. } | Op::Loop { .. } => {}
            Op::Each(_) | Op::Timeout(_) | Op::Delay(_) | Op::Cooldown { .. } | Op::Once { .. } | Op::Fresh => {}
            Op::Assert { .. } | Op::Poke | Op::Watchdog | Op::Detached(_) | Op::Listen(_) | Op::Const(_) => {}
            Op::Wait { .. } | Op::WaitFor(_) | Op::Data(_) | Op::Tree(_) => {}
            Op::TunedReactive { .. } | Op::Every(_) | Op::Uninterruptible => {}
        }
        Ok(())
    }

    pub(super) fn reset(&mut self) {
        let root = &self.program.root;
        let routes = &self.program.layout.detached;
        if super::detached::has_listeners(root, routes) {
            self.query_root(root, routes, &mut Query::own(CLEANED));
        }
        self.halt_root(root, routes);
        self.forget(&self.program.root);
        self.set_lets(0..self.program.layout.lets.len());
    }

    /// Resets the memory of a node that is not running, and of its descendants.
    pub(super) fn forget(&mut self, node: &Node) {
        self.pay(1);
        let program = self.program;
        for (slot, at) in program.slots(node, Life::Kept) {
            if slot.kind != Kind::User {
                self.words[at] = 0;
            } else if let Op::Tree(tree) = &node.op {
                self.set_lets(tree.lets.clone());
            } else if let Some(store) = node.op.user().and_then(|user| user.store) {
                (program.layout.stores[store].1.forget)(&mut *self.stores[store]);
            }
        }
        node.children.iter().for_each(|child| self.forget(child));
    }

    pub(super) fn set_lets(&mut self, lets: std::ops::Range<usize>) {
        for key in &self.program.layout.lets[lets] {
            // Each value gets a budget of its own, so that no key is left without one.
            let left = self.steps.replace(0);
            let result = self.env().set_cell(key.cell, &key.first_value);
            self.steps.set(self.steps.get() + left - 1);
            if let Err(trap) = result {
                self.report_fault(&self.program.root, trap);
            }
        }
    }
}
