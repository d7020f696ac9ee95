//! The ways of a reactive node with its running child: when it looks back, and `halt_first`.

use bt_core::__private::command::Query;
use bt_core::__private::leaf::Call;
use bt_core::__private::trial::{OnTrial, Trial};
use bt_core::{Status, Step};

use super::Runner;
use crate::expr::code::Code;
use crate::fault::{Done, Trap};
use crate::program::{Node, Op, UserNode};

impl Runner<'_> {
    /// The running child, if the node stays with it and does not look back. Its first slot is the time of its next look.
    pub(super) fn stays(&mut self, node: &Node, running: Option<usize>, every: Option<&Code>) -> Done<Option<usize>> {
        if running.is_some() && ((every.is_some() && !self.is_due(node)) || self.is_held(node)) {
            return Ok(running);
        }
        if let Some(every) = every {
            let micros = self.micros(every)?;
            self.set_deadline(node, micros);
        }
        Ok(None)
    }

    /// Whether a running node must stay with its child, whatever the time.
    #[inline(always)]
    pub(super) fn is_held(&mut self, node: &Node) -> bool {
        self.trial.is_resuming() || (self.program.layout.has_uninterruptible && self.is_uninterruptible(node))
    }

    #[inline(never)]
    pub(super) fn is_uninterruptible(&mut self, node: &Node) -> bool {
        let mut query = Query::Uninterruptible(false);
        self.query_running(node, &mut query);
        query.met_uninterruptible()
    }

    /// A reactive chain with `halt_first`, from the child `first` on.
    pub(super) fn halting_first(&mut self, node: &Node, first: usize, running: Option<usize>, go_on: Status) -> Status {
        for (index, child) in node.children.iter().enumerate().skip(first) {
            let later = running.map(|later| &node.children[later]).filter(|_| running != Some(index));
            let later = later.filter(|later| self.is_running(later));
            let status = match later {
                // Within another trial no action runs yet, so there is none to protect.
                Some(later) if self.trial.trial().is_none() => self.tick_on_trial(child, later),
                _ => self.tick(child),
            };
            if status != go_on {
                later.into_iter().for_each(|later| self.halt(later));
                self.set_cursor(node, index);
                return status;
            }
        }
        go_on
    }

    fn tick_on_trial(&mut self, child: &Node, later: &Node) -> Status {
        self.trial = Some(Trial::watching());
        let mut status = self.tick(child);
        if let Some(mut trial) = self.trial.take()
            && trial.conclude()
        {
            self.halt(later);
            self.trial = Some(trial);
            status = self.tick(child);
            self.trial = None;
        }
        status
    }

    /// Whether `node` is an action that may not start yet. An observer hears of it when it does.
    pub(super) fn must_wait_to_start(&mut self, node: &Node) -> bool {
        matches!(&node.op, Op::Leaf(leaf) if !leaf.is_tree && !leaf.is_condition) && self.trial.would_suspend()
    }

    #[inline(never)]
    pub(super) fn leaf_on_trial(&mut self, node: &Node, leaf: &UserNode, entering: bool) -> Done<Status> {
        if leaf.is_tree {
            let step = self.staged(node, &leaf.staging, false, |runner| {
                runner.host.call(Call::Tick, leaf, runner.stores, runner.cells, runner.trial.trial())
            })?;
            let Some(Step::Return(status)) = step else { return Err(Trap::mistyped(node.span)) };
            return Ok(status);
        }
        if entering && !leaf.is_condition && self.trial.suspend() {
            return Ok(Status::Running);
        }
        let has_waited = self.trial.resume();
        if has_waited {
            self.tell(node, |observer, info| observer.enter(info));
        }
        self.staged_leaf(node, leaf, entering || has_waited)
    }
}
