//! A checked script, with its subtrees expanded. Agents share it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bt_core::__private::outline::node_info;
use bt_core::inspect::{NodeInfo, Role};
use bt_core::{Level, Status};
use bt_lang::ir::{Format, Guard, Pace};
use bt_lang::source::Sources;
use bt_lang::token::Span;

use crate::expr::code::{Code, Root};
use crate::run::shortcut::Shortcuts;
use crate::types::ops::{Boxed, Getter, GetterMut, Ops};
use crate::types::registry::NodeCode;

pub(crate) struct Program {
    pub name: String,
    /// The script as one text, with its includes.
    pub text: String,
    pub sources: Sources,
    pub root: Node,
    pub layout: Layout,
    pub shortcuts: Shortcuts,
    /// Set once a reload has replaced it. Agents look at it on every tick.
    pub superseded: AtomicBool,
}

/// What one agent stores, and the outline.
#[derive(Default)]
pub(crate) struct Layout {
    /// By node id.
    pub outline: Vec<Entry>,
    pub words: usize,
    /// For each use of a listed node, which it is.
    pub stores: Vec<(usize, NodeCode)>,
    /// The type of each of the agent's own cells.
    pub cells: Vec<Arc<Ops>>,
    pub lets: Vec<LetKey>,
    /// The main tree's detached nodes.
    pub detached: Vec<Route>,
}

/// The children to follow from a tree's root to one of its nodes.
pub(crate) type Route = Box<[usize]>;

pub(crate) struct Entry {
    pub shape: [u32; 3],
    pub role: Role,
    pub name: String,
    pub args: String,
    /// File number, line and column.
    pub place: [u32; 3],
    /// The node's first word.
    pub at: usize,
}

pub(crate) struct LetKey {
    /// The trees that lead to it, and its name. With its type, it is how a reload finds it again.
    pub path: String,
    pub cell: usize,
    pub first_value: Code,
}

impl Program {
    /// The tree `Fail`.
    pub fn failing() -> Self {
        let root = Node {
            op: Op::Const(Status::Failure),
            children: Box::default(),
            at: 0,
            cost: 1,
            id: 0,
            guard: Guard::Yes,
            span: Span::default(),
        };
        let entry = Entry {
            shape: [0; 3],
            role: Role::Condition,
            name: "Fail".into(),
            args: String::new(),
            place: [0; 3],
            at: 0,
        };
        let layout = Layout { outline: vec![entry], words: 1, ..Layout::default() };
        Self {
            name: String::new(),
            text: "Fail\n".into(),
            sources: Sources::default(),
            root,
            layout,
            shortcuts: Shortcuts::default(),
            superseded: AtomicBool::new(false),
        }
    }

    pub fn info(&self, id: u32) -> NodeInfo<'_> {
        let Entry { shape, role, name, args, place: [file, line, column], .. } = &self.layout.outline[id as usize];
        node_info(*shape, *role, name, args, (self.sources.file(*file).map_or("", |file| &file.name), *line, *column))
    }
}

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

/// Arguments that go through the agent's own cells.
#[derive(Clone, Default)]
pub(crate) struct Staging {
    /// Before each call: the cell, and its value.
    pub inputs: Vec<(usize, Code)>,
    /// After each call: the key, and the cell.
    pub outputs: Vec<(Code, Code)>,
}

pub(crate) struct TreeUse {
    pub staging: Staging,
    /// Its own `let` keys, in [`Layout::lets`].
    pub lets: std::ops::Range<usize>,
    /// Whether it is only conditions.
    pub pure: bool,
    pub detached: Vec<Route>,
}

pub(crate) const QUICK_PORTS: usize = 8;

/// One use of a listed node.
#[derive(Clone)]
pub struct UserNode {
    /// Which node of the dictionary it is.
    pub(crate) index: usize,
    /// Where the agent keeps its state and memory. A node that is only a tick has none.
    pub(crate) store: Option<usize>,
    /// Whether it has `start`, `halt` and `stop`.
    pub(crate) has_hooks: bool,
    pub(crate) is_condition: bool,
    pub(crate) is_tree: bool,
    pub(crate) staging: Staging,
    /// By port. `None` leaves it to its default.
    pub(crate) args: Vec<Option<Arg>>,
    /// For the first ports, the blackboard's key if the argument is all of one, and otherwise `u16::MAX`.
    pub(crate) whole_keys: [u16; QUICK_PORTS],
    /// Whether all that it borrows is among those, and is written.
    pub(crate) writes_whole_keys: bool,
    /// The keys that ports borrow, and whether each is written.
    pub(crate) loans: Vec<(Root, bool)>,
}

#[derive(Clone)]
pub struct Arg {
    pub(crate) source: Source,
    /// From the source to the value.
    pub(crate) path: Vec<(Getter, GetterMut)>,
    pub ops: Arc<Ops>,
    /// For a key that is borrowed, its position in [`UserNode::loans`].
    pub loan: usize,
}

#[derive(Clone)]
pub(crate) enum Source {
    Constant(Arc<Boxed>),
    Board(usize),
    Cell(usize),
}
