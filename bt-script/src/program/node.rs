//! The nodes that the interpreter runs.

use std::sync::Arc;

use bt_core::{Level, Status};
use bt_lang::ir::{Format, Guard, Pace};
use bt_lang::token::Span;

use super::user::{Staging, UserNode};
use crate::expr::code::Code;
use crate::types::ops::Ops;

/// A node. Its first word is 0 while it is not running, and otherwise a cursor from 1. Those that
/// need it have a second word, for a count, a deadline or their memory.
pub(crate) struct Node {
    pub op: Op,
    pub children: Box<[Node]>,
    pub at: usize,
    /// The steps that one tick of it costs.
    pub cost: i64,
    pub id: u32,
    pub guard: Guard,
    pub span: Span,
}

/// The primitives of `bt_lang::ir`, with their expressions checked.
#[repr(u8)]
pub(crate) enum Op {
    Chain {
        go_on: Status,
    },
    ResumingChain {
        go_on: Status,
    },
    Reactive {
        go_on: Status,
    },
    Guarded {
        go_on: Status,
    },
    IfElse,
    Switch,
    ReactiveSwitch,
    Case,
    Best {
        margin: Option<Box<Code>>,
    },
    Score(Box<Code>),
    Parallel {
        successes: u32,
        failures: u32,
        forgiving: bool,
    },
    ReactiveParallel,
    Rotate {
        rewind_on_halt: bool,
    },
    RandomChoice(Weights),
    Finally,
    Map {
        success: Status,
        failure: Status,
    },
    Loop {
        until: Option<(Status, Status)>,
        limit: Option<(Box<Code>, Status)>,
        pace: Pace,
    },
    Each(Box<Each>),
    Timeout(Box<Code>),
    Delay(Box<Code>),
    Cooldown {
        duration: Box<Code>,
        after: Option<Status>,
        wait: bool,
    },
    Once {
        forgiving: bool,
    },
    Fresh,
    With(Vec<Binding>),
    Assert {
        message: String,
        fault: bool,
    },
    Poke,
    Watchdog,
    Detached(Box<Detached>),
    Listen(Box<Event>),
    Const(Status),
    Wait {
        duration: Box<Code>,
        jitter: Option<Box<Code>>,
        strict: bool,
    },
    WaitFor(Box<Event>),
    Data(Box<Data>),
    /// A tree of the script's own, whose root is the child.
    Tree(Box<TreeUse>),
    Leaf(Box<UserNode>),
    Control(Box<UserNode>),
}

impl Op {
    pub fn has_memory_word(&self) -> bool {
        matches!(
            self,
            Self::ResumingChain { .. }
                | Self::Rotate { .. }
                | Self::Cooldown { .. }
                | Self::Once { .. }
                | Self::Detached(_)
        )
    }

    pub fn words(&self) -> usize {
        let counts = matches!(self, Self::Parallel { .. } | Self::Loop { limit: Some(_), .. } | Self::Each(_));
        let waits = matches!(self, Self::Timeout(_) | Self::Delay(_) | Self::Wait { .. });
        let timers = match self {
            Self::Detached(detached) => detached.trigger.slots(),
            _ => 0,
        };
        1 + usize::from(counts || waits || self.has_memory_word()) + timers
    }

    pub fn is_arm(&self) -> bool {
        matches!(self, Self::Case | Self::Score(_))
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
    pub cell: usize,
    pub value: Code,
    /// If the value is an `Option` to unwrap, the key's own operations.
    pub unwrap: Option<Arc<Ops>>,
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

impl Trigger {
    fn slots(&self) -> usize {
        if let Self::Timer { slots, .. } = self { *slots } else { 0 }
    }
}

pub(crate) struct Event {
    /// If it goes by name, and not by type.
    pub name: Option<String>,
    pub ops: Arc<Ops>,
    /// What the event must equal.
    pub is: Option<Code>,
    pub key: Option<Code>,
}

pub(crate) enum Data {
    Check(Code),
    Let {
        value: Code,
        out: Code,
    },
    MapGet {
        map: Code,
        key: Code,
        out: Code,
        ops: Arc<Ops>,
    },
    MapSet {
        value: Code,
        map: Code,
        key: Code,
    },
    /// Without an index, one is drawn.
    Index {
        list: Code,
        index: Option<Code>,
        out: Code,
    },
    Push {
        item: Code,
        list: Growing,
    },
    Concat {
        parts: [Code; 2],
        out: Growing,
    },
    Random {
        min: Code,
        max: Code,
        out: Code,
    },
    Math {
        operation: bt_core::__private::math::Operation,
        values: Vec<Code>,
        out: Code,
        ops: Arc<Ops>,
    },
    Now {
        out: Code,
        ops: Arc<Ops>,
    },
    Log {
        level: Level,
        message: Vec<Piece>,
    },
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
