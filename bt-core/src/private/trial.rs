//! How `halt_first` halts the running child before an earlier one starts an action.
//!
//! That action may be deep in a subtree which has borrowed keys, where the running child cannot be reached. So the
//! earlier child is ticked on trial. Its first action is stored without being started, and gives `Running`, which
//! suspends the tick. The reactive node halts its running child, and ticks the earlier one again. That tick resumes:
//! each node goes straight to where the first one stopped, so nothing is tested or done twice.

use super::probe::{Probe, Upwards};
use crate::inspect::Report;
use crate::status::Status;

/// How many nested parallels and users' parents a tick can be resumed through. Deeper actions start at once.
const MAX_FORKS: usize = 16;

/// How far a node that ticks several children has come in this tick.
#[derive(Clone, Copy, Default)]
pub struct Pass(u32);

impl Pass {
    const ENTERING: u32 = 1;
    const ANY_RUNNING: u32 = 2;
    const ANY_FAILED: u32 = 4;
    /// The child's index is above the flags.
    const CHILD: u32 = 8;

    #[inline(always)]
    pub fn new(entering: bool) -> Self {
        Self(if entering { Self::ENTERING } else { 0 })
    }

    #[inline(always)]
    pub fn child(self) -> usize {
        (self.0 / Self::CHILD) as usize
    }

    #[inline(always)]
    pub fn note(&mut self, status: Status) {
        self.0 |= match status {
            Status::Running => Self::ANY_RUNNING,
            Status::Failure => Self::ANY_FAILED,
            Status::Success => 0,
        };
    }

    #[inline(always)]
    pub fn is_entering(self) -> bool {
        self.0 & Self::ENTERING != 0
    }

    #[inline(always)]
    pub fn any_running(self) -> bool {
        self.0 & Self::ANY_RUNNING != 0
    }

    #[inline(always)]
    pub fn any_failed(self) -> bool {
        self.0 & Self::ANY_FAILED != 0
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Over,
    Watching,
    Suspended,
    Resuming,
}

#[derive(Default)]
pub struct Trial {
    stage: Stage,
    /// How many one-tick children the tick is inside. Those have nowhere to be stored, so they cannot be suspended.
    pauses: u32,
    /// The passes that lead to the action, outermost first, and how many of them the tick is inside.
    passes: [Pass; MAX_FORKS],
    forks: usize,
}

impl Trial {
    #[inline(always)]
    pub fn watching() -> Self {
        Self { stage: Stage::Watching, ..Self::default() }
    }

    #[inline(always)]
    pub fn unless_over(&mut self) -> Option<&mut Self> {
        (self.stage != Stage::Over).then_some(self)
    }

    /// Follows the first tick, and says whether a second must resume it.
    #[inline(always)]
    pub fn conclude(&mut self) -> bool {
        self.stage = if self.stage == Stage::Suspended { Stage::Resuming } else { Stage::Over };
        self.forks = 0;
        self.stage == Stage::Resuming
    }

    #[inline(always)]
    fn is(&self, stage: Stage) -> bool {
        self.stage == stage && self.pauses == 0
    }
}

/// What nodes ask of the trial that they are in. Outside one, all of it is optimised away.
pub trait OnTrial {
    #[inline(always)]
    fn trial(&mut self) -> Option<&mut Trial> {
        None
    }

    /// Whether an action that is about to start must wait.
    #[inline(always)]
    fn would_suspend(&mut self) -> bool {
        self.trial().is_some_and(|trial| trial.is(Stage::Watching) && trial.forks <= MAX_FORKS)
    }

    /// The same, and if so the tick is suspended.
    #[inline(always)]
    fn suspend(&mut self) -> bool {
        self.would_suspend() && self.trial().map(|trial| trial.stage = Stage::Suspended).is_some()
    }

    #[inline(always)]
    fn is_suspended(&mut self) -> bool {
        self.trial().is_some_and(|trial| trial.is(Stage::Suspended))
    }

    #[inline(always)]
    fn is_resuming(&mut self) -> bool {
        self.trial().is_some_and(|trial| trial.is(Stage::Resuming))
    }

    /// Whether the action that asks has yet to start. That ends the trial.
    #[inline(always)]
    fn resume(&mut self) -> bool {
        self.is_resuming() && self.trial().map(|trial| trial.stage = Stage::Over).is_some()
    }

    /// Where the node that asks had come, if the tick is resuming.
    #[inline(always)]
    fn resumed_pass(&mut self) -> Option<Pass> {
        let trial = self.trial().filter(|trial| trial.is(Stage::Resuming))?;
        trial.forks += 1;
        trial.passes.get(trial.forks - 1).copied()
    }

    /// Comes before the tick of `child` in `pass`.
    #[inline(always)]
    fn fork(&mut self, pass: Pass, child: usize) {
        let Some(trial) = self.trial().filter(|trial| trial.is(Stage::Watching)) else { return };
        if let Some(stored) = trial.passes.get_mut(trial.forks) {
            *stored = Pass(pass.0 % Pass::CHILD + child as u32 * Pass::CHILD);
        }
        trial.forks += 1;
    }

    /// Comes after that tick, and says whether the node must give `Running` at once.
    #[inline(always)]
    fn join(&mut self) -> bool {
        if let Some(trial) = self.trial().filter(|trial| trial.is(Stage::Watching)) {
            trial.forks -= 1;
        }
        self.is_suspended()
    }

    #[inline(always)]
    fn pause_trial(&mut self) {
        if let Some(trial) = self.trial() {
            trial.pauses += 1;
        }
    }

    #[inline(always)]
    fn unpause_trial(&mut self) {
        if let Some(trial) = self.trial() {
            trial.pauses -= 1;
        }
    }
}

/// A script's trial.
impl OnTrial for Option<Trial> {
    #[inline(always)]
    fn trial(&mut self) -> Option<&mut Trial> {
        self.as_mut()?.unless_over()
    }
}

/// The probe below a node with `halt_first`, or of a compiled tree in a script.
pub struct Trying<'a, P> {
    pub outer: &'a mut P,
    pub own: Option<&'a mut Trial>,
}

impl<P: OnTrial> Trying<'_, P> {
    /// Comes before an earlier child starts. Within another trial no action runs yet, so there is none to protect.
    #[inline(always)]
    pub fn watch(&mut self, has_running_child: bool) {
        if let (true, None, Some(own)) = (has_running_child, self.outer.trial(), &mut self.own) {
            **own = Trial::watching();
        }
    }

    #[inline(always)]
    pub fn conclude(&mut self) -> bool {
        self.own.as_mut().is_some_and(|own| own.conclude())
    }
}

impl<P: OnTrial> OnTrial for Trying<'_, P> {
    #[inline(always)]
    fn trial(&mut self) -> Option<&mut Trial> {
        self.outer.trial().or(self.own.as_mut().and_then(|own| own.unless_over()))
    }
}

impl<P: Probe> Probe for Trying<'_, P> {
    const IS_OBSERVER: bool = P::IS_OBSERVER;

    type Outer = P::Outer;
    type Unobserved = P::Unobserved;

    #[inline(always)]
    fn enter(&mut self, id: u32) {
        self.outer.enter(id);
    }

    #[inline(always)]
    fn result(&mut self, id: u32, status: Status) {
        self.outer.result(id, status);
    }

    #[inline(always)]
    fn halt(&mut self, id: u32) {
        self.outer.halt(id);
    }

    #[inline(always)]
    fn halt_upwards(&mut self, untold: &mut Upwards, first: u32) {
        self.outer.halt_upwards(untold, first);
    }

    #[inline(always)]
    fn report(&mut self, id: u32, report: Report<'_>) {
        self.outer.report(id, report);
    }

    #[inline(always)]
    fn false_clause(&mut self, id: u32, clause: &str) {
        self.outer.false_clause(id, clause);
    }

    #[inline(always)]
    fn leaf_error(&mut self, id: u32, error: &dyn core::fmt::Debug) {
        self.outer.leaf_error(id, error);
    }

    #[inline(always)]
    fn arm_score(&mut self, id: u32, score: f64) {
        self.outer.arm_score(id, score);
    }

    #[inline(always)]
    fn let_key(&mut self, name: &str, value: &dyn core::fmt::Debug) {
        self.outer.let_key(name, value);
    }

    #[inline(always)]
    fn with_key(&mut self, id: u32, name: &str, value: &dyn core::fmt::Debug) {
        self.outer.with_key(id, name, value);
    }

    #[inline(always)]
    fn wrote(&mut self) {
        self.outer.wrote();
    }

    #[inline(always)]
    fn unobserved(&self) -> P::Unobserved {
        self.outer.unobserved()
    }

    #[inline(always)]
    fn descend(&mut self, id: u32) -> P::Outer {
        self.outer.descend(id)
    }

    #[inline(always)]
    fn ascend(&mut self, outer: P::Outer) {
        self.outer.ascend(outer);
    }
}
