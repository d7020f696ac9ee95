//! The program's own nodes, and the script's own trees.

use bt_core::__private::leaf::Call;
use bt_core::__private::trial::{OnTrial, Pass};
use bt_core::{Status, Step};

use super::Runner;
use super::host::listener::Listener;
use super::host::tick_leaf;
use crate::fault::{Done, Trap};
use crate::program::{Node, Staging, TreeUse, UserNode};

impl Runner<'_> {
    /// Calls one hook.
    #[inline(always)]
    pub(super) fn hook(&mut self, node: &Node, user: &UserNode, call: Call<'_, '_>) -> Done<Step> {
        if !user.staging.inputs.is_empty() {
            return self.staged_hook(node, user, call);
        }
        self.host.call(call, user, self.stores, self.cells, None).ok_or_else(|| Trap::mistyped(node.span))
    }

    #[inline(never)]
    fn staged_hook(&mut self, node: &Node, user: &UserNode, call: Call<'_, '_>) -> Done<Step> {
        self.staged(node, &user.staging, call.takes_kept_values(), |runner| {
            let step = match (&call, &mut runner.observer) {
                (Call::Tick, Some(observer)) if user.reports => {
                    let listener = Listener { observer: &mut **observer, node: &runner.program.info(node.id) };
                    runner.host.tick_observed(user, runner.stores, runner.cells, listener)
                }
                _ => runner.host.call(call, user, runner.stores, runner.cells, None),
            };
            step.ok_or_else(|| Trap::mistyped(node.span))
        })?
    }

    /// Runs `work` between setting the staged arguments and storing the written ones back.
    ///
    /// Work that ends or queries a run must happen, so it `takes_kept` values for the arguments that fault.
    pub(super) fn staged<T>(
        &mut self,
        node: &Node,
        staging: &Staging,
        takes_kept: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Done<T> {
        let mut env = self.env();
        for (cell, value) in &staging.inputs {
            env.set_cell(*cell, value).or_else(|trap| if takes_kept { Ok(()) } else { Err(trap) })?;
        }
        let result = work(self);
        for (key, cell) in &staging.outputs {
            if let (Err(trap), false) = (self.env().assign(key, cell), takes_kept) {
                self.report_fault(node, trap);
            }
        }
        Ok(result)
    }

    #[inline(always)]
    pub(super) fn leaf(&mut self, node: &Node, leaf: &UserNode, entering: bool) -> Done<Status> {
        if let Some(answered) = self.answered.take() {
            return Ok(answered);
        }
        if self.trial.is_some() {
            return self.leaf_on_trial(node, leaf, entering);
        }
        let status = if leaf.is_plain {
            let status = self.host.tick(leaf, self.stores, self.cells, entering);
            status.ok_or_else(|| Trap::mistyped(node.span))?
        } else {
            self.staged_leaf(node, leaf, entering)?
        };
        if status == Status::Running {
            *self.resume_at = node.id;
        }
        Ok(status)
    }

    #[inline(never)]
    pub(super) fn staged_leaf(&mut self, node: &Node, leaf: &UserNode, entering: bool) -> Done<Status> {
        tick_leaf(leaf.has_hooks, entering, |call| self.staged_hook(node, leaf, call))
    }

    pub(super) fn control(&mut self, node: &Node, control: &UserNode, entering: bool) -> Done<Status> {
        let children = node.children.len();
        if entering {
            self.hook(node, control, Call::Start)?;
        }
        let mut step = match self.trial.resumed_pass() {
            Some(pass) => Step::Tick(pass.child()),
            None => self.hook(node, control, Call::Enter(children))?,
        };
        let status = loop {
            let (child, result) = match step {
                Step::Return(status) => break status,
                Step::Tick(child) | Step::Halt(child) if child >= children => {
                    let name = self.program.info(node.id).name;
                    let last = children - 1;
                    let asked = format!("the composite `{name}` asked for child {child}");
                    return Err(Trap::new(node.span, format!("{asked}, but its children are numbered 0 to {last}")));
                }
                Step::Tick(child) => {
                    let Some(result) = self.tick_in_pass(node, Pass::default(), child) else {
                        return Ok(Status::Running);
                    };
                    (child, result)
                }
                Step::Halt(child) => {
                    self.halt(&node.children[child]);
                    (child, Status::Failure)
                }
                _ => break Status::Failure,
            };
            if !self.pay(node.cost) {
                return Ok(Status::Running);
            }
            step = self.hook(node, control, Call::After { children, child, result })?;
        };
        if status != Status::Running {
            self.halt_children(node);
            self.hook(node, control, Call::Stop)?;
        }
        Ok(status)
    }

    pub(super) fn subtree(&mut self, node: &Node, tree: &TreeUse) -> Done<Status> {
        self.staged(node, &tree.staging, false, |runner| {
            let status = runner.tick_root(&node.children[0], &tree.detached);
            runner.tell_let_keys(&node.children[0], &tree.lets);
            status
        })
    }
}
