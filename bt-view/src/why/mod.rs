//! Why a tree failed.

mod arms;
mod failure;
mod follower;
mod verdict;

use std::fmt::Debug;
use std::sync::Arc;

use bt_core::Status;
use bt_core::inspect::{Inspect, NodeInfo, Observer, Report, Role};

pub(crate) use arms::score_text;
pub use failure::Failure;
pub use follower::Follower;
use verdict::{End, Run, Verdict};

use crate::outline::{Id, Outline};
use crate::record::{Recording, shorten};

/// An observer that can say which node made a tree fail.
///
/// Keep it across ticks, since a failure can have begun on an earlier one. Its memory is bounded
/// by the size of the tree.
///
/// ```
/// # use bt_core::prelude::*;
/// let mut tree = bt! { Selector[Check(1 > 2), Invert< Succeed >] };
/// let mut why = bt_view::Why::new(&tree);
/// assert_eq!(tree.observed(&mut why).tick(&mut (), &mut ()), Status::Failure);
///
/// let failure = why.failure().unwrap();
/// assert!(failure.to_string().starts_with("Tree failed because Succeed succeeded, at "));
/// ```
#[derive(Clone, Debug)]
pub struct Why {
    outline: Arc<Outline>,
    /// What each node's current run has seen so far.
    runs: Vec<Run>,
    /// How each node's latest run ended.
    verdicts: Vec<Option<Arc<Verdict>>>,
    /// Whether it has heard of a node that is not in the outline.
    outdated: bool,
}

impl Why {
    /// An observer for `tree`. Make another if the tree is reloaded: one that hears of other nodes explains nothing.
    #[must_use]
    pub fn new(tree: &dyn Inspect) -> Self {
        Self::over(Arc::new(Outline::of(tree)))
    }

    pub(crate) fn over(outline: Arc<Outline>) -> Self {
        let count = outline.nodes.len();
        Self { outline, runs: vec![Run::default(); count], verdicts: vec![None; count], outdated: false }
    }

    /// One that has heard all of `recording`.
    pub(crate) fn of_recording(recording: &Recording) -> Self {
        let mut why = Self::over(recording.outline.clone());
        recording.replay(&mut why);
        why
    }

    /// Why the tree failed, if the last of its runs to end did.
    #[must_use]
    pub fn failure(&self) -> Option<Failure> {
        self.failure_of(0)
    }

    /// The same for the node with this id, such as a branch that a `Selector` passed over.
    ///
    /// A `Case` or a `Score` is explained if its body failed, or if it was passed over, when its parent last came to it.
    #[must_use]
    pub fn failure_of(&self, id: u32) -> Option<Failure> {
        let is_explained = |verdict: &Arc<Verdict>| matches!(verdict.end, End::Failure | End::PassedOver);
        let verdict = self.verdicts.get(id as Id)?.clone().filter(|verdict| is_explained(verdict) && !self.outdated)?;
        Some(Failure { outline: self.outline.clone(), verdict })
    }

    fn find(&mut self, node: &NodeInfo<'_>) -> Option<Id> {
        let id = self.outline.find(node);
        self.outdated |= id.is_none();
        id
    }

    fn end(&mut self, node: &NodeInfo<'_>, end: End) {
        let Some(id) = self.find(node) else { return };
        let run = std::mem::take(&mut self.runs[id]);
        let unreached = run.unreached;
        let had_fault = run.fault.is_some();
        let mut verdict = run.judge(&self.outline, id, end);
        if end == End::Failure && verdict.decided && !had_fault {
            self.chose_no_arm(&mut verdict, unreached);
        }
        let verdict = Arc::new(verdict);
        self.part_of_arm_ended(&verdict);
        if let Some(runner) = self.outline.runner(id) {
            self.runs[runner].child_ended(verdict.clone());
        }
        self.verdicts[id] = Some(verdict);
    }
}

impl Observer for Why {
    fn enter(&mut self, node: &NodeInfo<'_>) {
        let Some(id) = self.find(node) else { return };
        self.runs[id] = Run::default();
        if let Some(runner) = self.outline.runner(id) {
            self.runs[runner].child_entered(id);
            self.part_entered(runner, id);
        }
    }

    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        self.end(node, if status == Status::Success { End::Success } else { End::Failure });
    }

    fn halt(&mut self, node: &NodeInfo<'_>) {
        self.end(node, End::Halted);
    }

    fn false_clause(&mut self, node: &NodeInfo<'_>, clause: &str) {
        if let Some(id) = self.outline.find(node) {
            self.runs[id].false_clause = Some(clause.into());
        }
    }

    fn leaf_error(&mut self, node: &NodeInfo<'_>, error: &dyn Debug) {
        if let Some(id) = self.outline.find(node) {
            self.runs[id].error = Some(shorten(&format_args!("{error:?}")));
        }
    }

    fn arm_score(&mut self, arm: &NodeInfo<'_>, score: f64) {
        if let Some(id) = self.outline.find(arm) {
            self.runs[id].score = Some(score);
        }
    }

    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {
        // An arm has no run, so a fault in its expression is its parent's.
        let own = |id| if node.role == Role::Arm { self.outline.runner(id) } else { Some(id) };
        if let (Some(id), Report::Fault(cause)) = (self.outline.find(node).and_then(own), report) {
            self.runs[id].fault = Some(cause.into());
        }
    }
}
