//! The one protocol of everything that a tree can name: derived nodes, functions and other trees.

pub mod outcome;
pub mod owned;
mod running;
pub mod slot;
pub mod ticket;

pub use self::outcome::Outcome;
pub use self::running::{Phase, RunningLeaf, drive};
use super::grouping::Detail;
use super::outline::{Frame, Outline, VisitId};
use super::probe::Probe;
pub use crate::leaf::TryTick;
use crate::query::Query;
use crate::status::{Status, Step};
pub use crate::task::stack::Pinned;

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
    /// In place of `Tick`, for a leaf that [reports](NodeType::REPORTS). It has the id to report under.
    TickAs(u32),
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
    /// Whether it is a leaf whose tick may tell the probe of an error.
    const REPORTS: bool = false;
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
    fn waiting(_: &Self::State, _: Frame, _: VisitId<'_>) {}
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

/// Whether any of `flags` is set. A constant has no iterators.
pub const fn any(flags: &[bool]) -> bool {
    let mut index = 0;
    while index < flags.len() && !flags[index] {
        index += 1;
    }
    index < flags.len()
}

#[cold]
#[track_caller]
pub fn no_such_child(node: &str, child: usize, children: usize) -> ! {
    panic!("the composite `{node}` asked for child {child}, but its children are numbered 0 to {}", children - 1)
}
