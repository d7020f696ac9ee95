//! The one protocol of everything that a tree can name: derived nodes, functions and other trees.

use super::grouping::Detail;
use super::outline::{Frame, Outline};
use super::probe::Probe;
use super::retest::Retest;
use crate::query::Query;
use crate::status::{Status, Step};

/// Names a type with its lifetimes elided: `<fn(&'static ()) -> Leaf as Returns>::Type`.
pub trait Returns {
    type Type;
}

impl<T> Returns for fn(&'static ()) -> T {
    type Type = T;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Action,
    Condition,
    Decorator,
    Composite,
    /// A tree that names no blackboard.
    Tree,
    /// A tree with ports.
    PortTree,
    /// A tree with `for`, and perhaps with ports too.
    BoardTree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Copied,
    Lent,
    Written,
}

pub struct Info {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub doc: &'static str,
    pub kind: Kind,
    /// Whether it is a condition, or a tree of nothing else.
    pub pure: bool,
    pub ports: &'static [PortInfo],
}

pub struct PortInfo {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub doc: &'static str,
    pub mode: Mode,
    pub ty: &'static str,
    pub default: Option<&'static str>,
}

/// One hook of a node.
pub enum Call<'a, 'e> {
    Start,
    Tick,
    Halt,
    Stop,
    Query(&'a mut Query<'e>),
    /// The first step of a tick of a node with this many children.
    Enter(usize),
    After {
        children: usize,
        child: usize,
        result: Status,
    },
}

impl Call<'_, '_> {
    /// Whether it must be made even if an argument can no longer be evaluated.
    #[inline(always)]
    pub fn takes_kept_values(&self) -> bool {
        matches!(self, Self::Halt | Self::Stop | Self::Query(_))
    }
}

/// What a hook that decides nothing answers.
pub const DONE: Step = Step::Return(Status::Success);

/// Evidence that a node can be running. A condition has none, so its enum variant costs no bytes.
pub trait Waits: Copy {
    const EVIDENCE: Option<Self>;

    /// Evidence that it cannot.
    type Not: Waits;

    /// Evidence that either of two nodes can be running.
    type Or<Other: Waits>: Waits;

    /// Tells the optimiser that code which holds a condition's evidence is dead.
    fn rely(self);
}

impl Waits for () {
    const EVIDENCE: Option<Self> = Some(());

    type Not = core::convert::Infallible;
    type Or<Other: Waits> = ();

    #[inline(always)]
    fn rely(self) {}
}

impl Waits for core::convert::Infallible {
    const EVIDENCE: Option<Self> = None;

    type Not = ();
    type Or<Other: Waits> = Other;

    #[inline(always)]
    fn rely(self) {
        match self {}
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a node",
    label = "not a node",
    note = "add `#[derive(Action)]` or `#[derive(Condition)]` to `{Self}`"
)]
pub trait NodeType {
    const INFO: &'static Info;
    const MEMORY: Self::Memory;
    /// The same, but for a tree with a `deadline_unit`, whose `MEMORY` refuses to compile.
    const FIRST_MEMORY: Self::Memory = Self::MEMORY;
    /// A tree's `deadline_unit` in microseconds, or 0.
    const DEADLINE_UNIT: u32 = 0;
    const IS_TREE: bool = false;
    /// Whether it is a tree with a `builtin::Uninterruptible`, at any depth.
    const HAS_UNINTERRUPTIBLE: bool = false;
    /// Whether it stores nothing, and has no hook but its tick.
    const IS_BARE: bool = false;
    const OUTLINE: Option<&'static Outline> = None;

    type State;
    type Waits: Waits;
    type Memory;
    /// An `Option` for each port.
    type Ports<'a>;
    /// `(At<0>, (At<1>, ()))`, for code that walks the ports.
    type PortList;

    fn state() -> Self::State;

    fn ports<'a>() -> Self::Ports<'a>;

    /// Whether it is a tree in which nothing runs.
    #[inline(always)]
    fn is_idle(_: &Self::State) -> bool {
        false
    }

    /// For a tree, a number for where it waits.
    #[inline(always)]
    fn place(_: &Self::State, _: Detail) -> Option<usize> {
        None
    }

    /// For a tree with a `deadline_unit`, visits each deadline in its memory and in its subtrees'.
    #[inline(always)]
    fn visit_deadlines(_: &mut Self::Memory, _: &mut impl FnMut(&mut u32)) {}

    /// For a tree, visits the ids of running nodes. Every running node is one of them or an ancestor.
    #[inline(always)]
    fn waiting(_: &Self::State, _: Frame, _: &mut dyn FnMut(u32)) {}
}

/// A node that can run in the context `C`. The derives, the attributes and `bt!` implement it, and errors name it.
///
/// ```
/// # use bt_core::{RunOnPorts, prelude::*};
/// #[action]
/// fn honk(cx: &mut String) { cx.push('!') }
///
/// fn fits_a_string<Node: RunOnPorts<String>>() {}
/// fits_a_string::<honk>();
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot run in the context `{C}`",
    label = "no behaviour for `{C}`",
    note = "each derive needs its own trait for `{C}`: `Action` needs `Tick`, `Condition` needs `Check`, `Decorator` needs `Decorate`, and `Composite` needs `Compose`",
    note = "a function or a tree runs only in the context that it names"
)]
pub trait RunOnPorts<C>: NodeType {
    #[doc(hidden)]
    fn call<P: Probe>(
        call: Call<'_, '_>,
        ports: Self::Ports<'_>,
        state: &mut Self::State,
        memory: &mut Self::Memory,
        cx: &mut C,
        probe: &mut P,
    ) -> Step;
}

/// A tree that `Subtree` can run on the blackboard `B` in the context `C`. `bt!` implements it, and errors name it.
///
/// ```
/// # use bt_core::{RunOnBoard, prelude::*};
/// bt! { tree Idle for () { Succeed } }
///
/// fn needs_no_keys<Branch: RunOnBoard<(), String>>() {}
/// needs_no_keys::<Idle>();
/// ```
#[diagnostic::on_unimplemented(
    message = "the tree `{Self}` cannot run on the blackboard `{B}` in the context `{C}`",
    label = "declared for another blackboard or context",
    note = "a subtree has the same `for` and `in` as the tree that runs it, or leaves them out"
)]
pub trait RunOnBoard<B, C>: NodeType {
    /// Whether it has a `behavior3::Listen`.
    #[doc(hidden)]
    const LISTENS: bool = false;

    #[doc(hidden)]
    fn call<P: Probe>(
        call: Call<'_, '_>,
        state: &mut Self::State,
        memory: &mut Self::Memory,
        blackboard: &mut B,
        cx: &mut C,
        probe: &mut P,
    ) -> Step;
}

/// A tree with ports that runs on the blackboard `B` in the context `C`.
#[diagnostic::on_unimplemented(
    message = "the tree `{Self}` cannot run on the blackboard `{B}` in the context `{C}`",
    label = "declared for another blackboard or context",
    note = "it has the same `for` as the tree that runs it, and the same `in` or none"
)]
pub trait RunOnPortsAndBoard<B, C>: NodeType {
    fn call<P: Probe>(
        call: Call<'_, '_>,
        ports: Self::Ports<'_>,
        state: &mut Self::State,
        memory: &mut Self::Memory,
        blackboard: &mut B,
        cx: &mut C,
        probe: &mut P,
    ) -> Step;
}

/// A node whose stored fields are all `Clone`.
pub trait Duplicate: NodeType {
    fn duplicate_state(state: &Self::State) -> Self::State;

    fn duplicate_memory(memory: &Self::Memory) -> Self::Memory;
}

/// Clones the memory of the leaves that share a site.
#[inline]
pub fn duplicate_all<L: Duplicate, const N: usize>(memory: &[L::Memory; N]) -> [L::Memory; N] {
    memory.each_ref().map(L::duplicate_memory)
}

pub const fn any(flags: &[bool]) -> bool {
    let mut index = 0;
    while index < flags.len() && !flags[index] {
        index += 1;
    }
    index < flags.len()
}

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
    pub fn waiting(&self, frame: Frame, id: u32, visit: &mut dyn FnMut(u32)) {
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
    /// This and `Halt` take the flag of an [`Ending`](super::unwinding::Ending).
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
    // An action that `halt_first` keeps waiting is stored as if it had started.
    let unstarted = || L::Waits::EVIDENCE.map(|waits| RunningLeaf { state: L::state(), waits });
    let is_action = !L::IS_TREE && L::Waits::EVIDENCE.is_some();
    match phase {
        Phase::Enter(slot) | Phase::Prepare(slot) if is_action && probe.suspend() => {
            *slot = unstarted();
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
    let Step::Return(status) = inside::<L, P>(Call::Tick, state, id, probe, hook) else { return Status::Failure };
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

/// What a function that is an action may return.
#[diagnostic::on_unimplemented(message = "an action returns `Status`, `bool` or nothing, not `{Self}`")]
pub trait Outcome {
    fn status(self) -> Status;
}

impl Outcome for Status {
    #[inline(always)]
    fn status(self) -> Status {
        self
    }
}

impl Outcome for bool {
    #[inline(always)]
    fn status(self) -> Status {
        self.into()
    }
}

impl Outcome for () {
    #[inline(always)]
    fn status(self) -> Status {
        Status::Success
    }
}

#[cold]
#[track_caller]
pub fn no_such_child(node: &str, child: usize, children: usize) -> ! {
    panic!("the composite `{node}` asked for child {child}, but its children are numbered 0 to {}", children - 1)
}
