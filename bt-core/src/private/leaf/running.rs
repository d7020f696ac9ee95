//! A leaf in a compiled tree: what is stored of its run, and the order of its hooks.

use super::{Call, Duplicate, Kind, NodeType, Waits};
use crate::__private::outline::{Frame, VisitId};
use crate::__private::probe::Probe;
use crate::__private::retest::Retest;
use crate::query::Query;
use crate::status::{Status, Step};

/// A running leaf.
pub struct RunningLeaf<L: NodeType> {
    pub state: L::State,
    pub waits: L::Waits,
}

impl<L: NodeType> RunningLeaf<L> {
    /// What a region without a tag holds before its leaf starts. A condition has only the evidence that it never runs.
    #[inline(always)]
    pub fn unstarted() -> Result<Self, <L::Waits as Waits>::Not> {
        match (L::Waits::EVIDENCE, Waits::EVIDENCE) {
            (Some(waits), _) => Ok(Self { state: L::state(), waits }),
            (None, Some(never_waits)) => Err(never_waits),
            (None, None) => unreachable!(),
        }
    }

    /// Visits this leaf, the node `id`, and if it is a tree the nodes where that waits.
    #[inline]
    pub fn waiting(&self, frame: Frame, id: u32, visit: VisitId<'_>) {
        frame.waits_at(id, visit);
        L::waiting(&self.state, frame.inside(id), visit);
    }
}

impl<L: Duplicate> RunningLeaf<L> {
    #[inline]
    pub fn duplicate(&self) -> Self {
        Self { state: L::duplicate_state(&self.state), waits: self.waits }
    }
}

/// What a tree wants of a leaf.
pub enum Phase<'a, 'e, L: NodeType> {
    /// Start a run, and put it here if it goes on. A tree is put here before its first tick, and the answer is not `Running`.
    Enter(&'a mut Option<RunningLeaf<L>>),
    /// Start a run, and put it here before its first tick. A condition is ticked at once instead.
    Prepare(&'a mut Option<RunningLeaf<L>>),
    /// This and `Halt` take the flag of an [`Ending`](crate::__private::unwinding::Ending).
    Resume(&'a mut RunningLeaf<L>, &'a mut bool),
    Halt(&'a mut RunningLeaf<L>, &'a mut bool),
    Query(&'a mut RunningLeaf<L>, &'a mut Query<'e>),
    /// Answer an `aki::` composite whether it could run.
    Precheck,
    /// If it is a condition, say how long its answer holds, and give that answer.
    Retest(&'a mut Retest),
}

/// Calls a leaf's hooks in the order that a phase needs. `hook` binds the ports and makes one call.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn drive<L: NodeType, P: Probe>(
    phase: Phase<'_, '_, L>,
    id: u32,
    probe: &mut P,
    mut hook: impl FnMut(Call<'_, '_>, &mut L::State, &mut P) -> Step,
) -> Status {
    let hook = &mut hook;
    let is_action = !L::IS_TREE && L::Waits::EVIDENCE.is_some();
    match phase {
        Phase::Enter(slot) | Phase::Prepare(slot) if is_action && probe.suspend() => {
            // An action that `halt_first` keeps waiting is stored as if it had started.
            *slot = RunningLeaf::unstarted().ok();
            Status::Running
        }
        Phase::Resume(..) | Phase::Halt(..) if is_action && probe.is_suspended() => Status::Running,
        Phase::Enter(slot) => {
            let mut state = start::<L, P>(id, probe, hook);
            let status =
                if L::IS_TREE { Status::Success } else { tick::<L, P>(&mut state, &mut false, id, probe, hook) };
            if let (true, Some(waits)) = (L::IS_TREE || status == Status::Running, L::Waits::EVIDENCE) {
                *slot = Some(RunningLeaf { state, waits });
            }
            status
        }
        Phase::Prepare(slot) => {
            let mut state = start::<L, P>(id, probe, hook);
            let Some(waits) = L::Waits::EVIDENCE else { return tick::<L, P>(&mut state, &mut false, id, probe, hook) };
            *slot = Some(RunningLeaf { state, waits });
            Status::Running
        }
        Phase::Resume(running, is_ending) => {
            running.waits.rely();
            if is_action && probe.resume() {
                // Until it has started, a panic leaves nothing to end.
                *is_ending = true;
                running.state = start::<L, P>(id, probe, hook);
                *is_ending = false;
            }
            tick::<L, P>(&mut running.state, is_ending, id, probe, hook)
        }
        Phase::Halt(running, is_ending) => {
            running.waits.rely();
            // A tree looks after its own actions. It is idle here only if its arguments panicked on entry.
            *is_ending = !L::IS_TREE;
            if !L::is_idle(&running.state) {
                inside::<L, P>(Call::Halt, &mut running.state, id, probe, hook);
            }
            if has_hooks::<L>() {
                hook(Call::Stop, &mut running.state, probe);
            }
            *is_ending = false;
            probe.halt(id);
            Status::Failure
        }
        Phase::Query(running, query) => {
            running.waits.rely();
            if L::IS_TREE || matches!(query, Query::Wake(_)) {
                inside::<L, P>(Call::Query(query), &mut running.state, id, probe, hook);
            }
            Status::Running
        }
        Phase::Precheck if const { L::INFO.pure } => tick::<L, P>(&mut L::state(), &mut false, id, probe, hook),
        Phase::Precheck => Status::Success,
        Phase::Retest(retest) if const { matches!(L::INFO.kind, Kind::Condition) } => retest
            .condition(
                #[inline(always)]
                |call| hook(call, &mut L::state(), probe),
            )
            .into(),
        Phase::Retest(retest) => retest.unknown().into(),
    }
}

#[inline(always)]
const fn has_hooks<L: NodeType>() -> bool {
    !L::IS_TREE && !L::IS_BARE && L::Waits::EVIDENCE.is_some()
}

#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn start<L: NodeType, P: Probe>(
    id: u32,
    probe: &mut P,
    hook: &mut impl FnMut(Call<'_, '_>, &mut L::State, &mut P) -> Step,
) -> L::State {
    probe.enter(id);
    let mut state = L::state();
    if has_hooks::<L>() {
        hook(Call::Start, &mut state, probe);
    }
    state
}

#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn tick<L: NodeType, P: Probe>(
    state: &mut L::State,
    is_ending: &mut bool,
    id: u32,
    probe: &mut P,
    hook: &mut impl FnMut(Call<'_, '_>, &mut L::State, &mut P) -> Step,
) -> Status {
    let call = if L::REPORTS { Call::TickAs(id) } else { Call::Tick };
    let Step::Return(status) = inside::<L, P>(call, state, id, probe, hook) else { return Status::Failure };
    if status != Status::Running {
        if has_hooks::<L>() {
            *is_ending = true;
            hook(Call::Stop, state, probe);
            *is_ending = false;
        }
        probe.result(id, status);
    }
    status
}

/// Makes a call, with the probe numbering nodes as the leaf does if it is a tree.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
fn inside<L: NodeType, P: Probe>(
    call: Call<'_, '_>,
    state: &mut L::State,
    id: u32,
    probe: &mut P,
    hook: &mut impl FnMut(Call<'_, '_>, &mut L::State, &mut P) -> Step,
) -> Step {
    let outer = L::IS_TREE.then(|| probe.descend(id));
    let step = hook(call, state, probe);
    if let Some(outer) = outer {
        probe.ascend(outer);
    }
    step
}
