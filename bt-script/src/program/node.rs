//! The nodes that the interpreter runs.

use std::sync::Arc;

use bt_core::{Level, Status};
use bt_lang::ir::{Format, Pace, Precheck};
use bt_lang::spec::{Kind, WakeRule};
use bt_lang::token::Span;

use super::screen::Screen;
use super::user::{Staging, UserNode};
use crate::expr::code::Code;
use crate::types::ops::Ops;
use crate::types::ty::Ty;

/// A node. Its first word, `at`, is 0 while it is not running, and otherwise a cursor from 1. The [`words`] of its
/// slots follow.
pub(crate) struct Node {
    pub op: Op,
    pub children: Box<[Node]>,
    pub screen: Screen,
    pub at: usize,
    /// The steps that one tick of it costs.
    pub cost: i64,
    pub id: u32,
    pub precheck: Precheck,
    /// A copy from its spec, as a crowd asks for it as often as it ticks.
    pub wake: WakeRule,
    pub span: Span,
}

impl Node {
    /// Its children, with each arm's own in its place, and the index of the child that each belongs to.
    pub fn parts(&self) -> impl Iterator<Item = (usize, &Node)> {
        let has_arms = matches!(self.op, Op::Switch | Op::ReactiveSwitch { .. } | Op::Best { .. });
        self.children.iter().enumerate().flat_map(move |(index, child)| {
            let parts = if has_arms && child.op.is_arm() { &child.children[..] } else { std::slice::from_ref(child) };
            parts.iter().map(move |part| (index, part))
        })
    }
}

/// How many words a slot takes. Keys and users' state are in boxes.
pub(crate) fn words(kind: Kind) -> usize {
    match kind {
        Kind::Flag | Kind::Count(_) | Kind::ChildIndex | Kind::Deadline | Kind::Beat | Kind::Subscription => 1,
        // How many are pending, and then their deadlines.
        Kind::Timers(capacity) => 1 + capacity,
        Kind::Key(_) | Kind::User => 0,
    }
}

/// The primitives of `bt_lang::ir`, with their expressions checked.
///
/// A `Case` holds what its body stores, if that is a gate. A `Tree` is one of the script's own, with its root as child.
/// A `TunedReactive` has a parameter; without one it is a `Reactive`, which has quicker paths.
#[repr(u8)]
pub(crate) enum Op {
    Chain { go_on: Status },
    ResumingChain { go_on: Status },
    Reactive { go_on: Status },
    TunedReactive { go_on: Status, halt_first: bool, every: Option<Box<Code>> },
    Prechecked { go_on: Status },
    IfElse,
    Switch,
    ReactiveSwitch { every: Option<Box<Code>> },
    Case(Option<Kind>),
    Best { margin: Option<Box<Code>>, every: Option<Box<Code>>, fallback: bool },
    Score(Box<Code>),
    Parallel { successes: u32, failures: u32, forgiving: bool },
    ReactiveParallel,
    Rotate { rewind_on_halt: bool },
    RandomChoice(Weights),
    Finally,
    Map { success: Status, failure: Status },
    Loop { until: Option<(Status, Status)>, limit: Option<(Box<Code>, Status)>, pace: Pace },
    Each(Box<Each>),
    Every(Box<Code>),
    Uninterruptible,
    Timeout(Box<Code>),
    Delay(Box<Code>),
    Cooldown { duration: Box<Code>, after: Option<Status>, wait: bool },
    Once { forgiving: bool },
    Fresh,
    With(Vec<Binding>),
    Assert { message: String, fault: bool },
    Poke,
    Watchdog,
    Detached(Box<Detached>),
    Listen(Box<Event>),
    Const(Status),
    Wait { duration: Box<Code>, jitter: Option<Box<Code>>, strict: bool },
    WaitFor(Box<Event>),
    Data(Box<Data>),
    Tree(Box<TreeUse>),
    Leaf(Arc<UserNode>),
    Control(Arc<UserNode>),
}

impl Op {
    pub fn is_arm(&self) -> bool {
        matches!(self, Self::Case(_) | Self::Score(_))
    }

    /// The listed node that it calls.
    pub fn user(&self) -> Option<&UserNode> {
        if let Self::Leaf(user) | Self::Control(user) = self { Some(user) } else { None }
    }

    /// Its arguments that are computed before each call.
    pub fn staging(&self) -> Option<&Staging> {
        if let Self::Tree(tree) = self { Some(&tree.staging) } else { self.user().map(|user| &user.staging) }
    }

    /// The cell of each of those, with its port's position.
    pub fn staged(&self) -> impl Iterator<Item = (u32, usize)> {
        self.staging()
            .into_iter()
            .flat_map(|staging| staging.ports.iter().zip(&staging.inputs))
            .map(|(&port, &(cell, _))| (port, cell))
    }

    /// The keys that it makes for its child.
    pub fn bindings(&self) -> &[Binding] {
        match self {
            Self::With(bindings) => bindings,
            Self::Detached(detached) => &detached.bindings,
            _ => &[],
        }
    }

    /// The cells that hold one pending timer's keys.
    pub fn timer_cells(&self, timer: usize) -> std::ops::Range<usize> {
        let Self::Detached(detached) = self else { return 0..0 };
        let Trigger::Timer { first_cell, .. } = detached.trigger else { return 0..0 };
        let width = detached.bindings.len();
        first_cell + timer * width..first_cell + (timer + 1) * width
    }
}

pub(crate) enum Weights {
    Equal,
    /// An expression for each child.
    Each(Vec<Code>),
    List(Box<Code>),
}

pub(crate) struct Each {
    pub list: Code,
    pub item: Code,
    pub kept: Option<Growing>,
}

/// A list that is pushed to.
pub(crate) struct Growing {
    /// The list, or an `Option` of it.
    pub place: Code,
    /// The list's own operations.
    pub ops: Arc<Ops>,
    pub optional: bool,
    pub capacity: usize,
}

pub(crate) struct Binding {
    pub name: String,
    pub cell: usize,
    pub value: Code,
    /// If the value is an `Option` to unwrap, the key's own operations.
    pub unwrap: Option<Arc<Ops>>,
}

impl Binding {
    /// The key's type.
    pub fn ty(&self) -> &Ty {
        if self.unwrap.is_some() { self.value.ty.unwrapped() } else { &self.value.ty }
    }
}

pub(crate) struct Detached {
    pub bindings: Vec<Binding>,
    pub trigger: Trigger,
}

pub(crate) enum Trigger {
    /// From `first_cell` on, each slot has a cell for each binding.
    Timer { duration: Box<Code>, slots: usize, first_cell: usize },
    /// Each key has the part of the event that it takes, and the operations of that part's type.
    Event { name: String, is_list: bool, keys: Vec<(usize, Arc<Ops>, Code)> },
}

pub(crate) struct Event {
    /// If it goes by name, and not by type.
    pub name: Option<String>,
    pub ops: Arc<Ops>,
    /// What the event must equal.
    pub is: Option<Code>,
    pub key: Option<Code>,
}

/// The built-in leaves that read and write keys. An `Index` without an index draws one.
pub(crate) enum Data {
    Check(Code),
    Let { value: Code, out: Code },
    MapGet { map: Code, key: Code, out: Code, ops: Arc<Ops> },
    MapSet { value: Code, map: Code, key: Code },
    Index { list: Code, index: Option<Code>, out: Code },
    Push { item: Code, list: Growing },
    Concat { parts: [Code; 2], out: Growing },
    Random { min: Code, max: Code, out: Code },
    Math { operation: bt_core::__private::math::Operation, values: Vec<Code>, out: Code, ops: Arc<Ops> },
    Now { out: Code, ops: Arc<Ops> },
    Log { level: Level, message: Vec<Piece> },
}

pub(crate) enum Piece {
    Text(String),
    Value(Code, Format),
}

/// The children to follow from a tree's root to one of its nodes.
pub(crate) type Route = Box<[usize]>;

pub(crate) struct TreeUse {
    pub staging: Staging,
    /// Its own `let` keys, in [`Layout::lets`](super::Layout::lets).
    pub lets: std::ops::Range<usize>,
    /// Whether it is only conditions.
    pub pure: bool,
    pub detached: Vec<Route>,
}

impl TreeUse {
    /// Whether a tick of it is only a tick of its root.
    pub fn is_plain(&self) -> bool {
        self.staging.inputs.is_empty() && self.detached.is_empty()
    }
}
