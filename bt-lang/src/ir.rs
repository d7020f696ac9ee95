//! The primitives that back ends implement. Each written node lowers to exactly one.

use std::collections::HashSet;
use std::slice;

use crate::ast::{Key, Name, Path};
use crate::constants::Constants;
use crate::expr::Expr;
use crate::token::Span;

/// A checked tree. The default is a placeholder, without keys or nodes.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    /// Its `let` keys.
    pub lets: Vec<Key>,
    /// Its `global` keys.
    pub globals: Vec<Key>,
    /// The constants that it sees, its own among them.
    pub constants: Constants,
    /// If it is a named tree, the keys of the blackboard that its own nodes name.
    pub board_keys: HashSet<String>,
    /// Its root, whose id is 0.
    pub root: Node,
}

/// A node's position in source order. Disabled nodes have none.
pub type NodeId = u32;

/// A checked node.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Its position in source order.
    pub id: NodeId,
    /// What it does.
    pub op: Op,
    /// Its children.
    pub children: Vec<Node>,
    /// Its name: a built-in's main spelling, or the user's path with aliases resolved.
    pub name: String,
    /// Its label, without the quote. No other node of its tree has the same.
    pub label: Option<String>,
    /// Its kind, if it is built in.
    pub role: Option<Role>,
    /// Its arguments as text, without the parentheses.
    pub args: String,
    /// Where its name stands.
    pub span: Span,
    /// How it answers an `aki::` composite that asks whether it could run.
    pub precheck: Precheck,
    /// Whether it stands where only a condition may, which a back end checks for users' nodes.
    pub must_be_condition: bool,
    /// Whether it is an [`Op::User`] that runs a tree with ports on this tree's blackboard.
    pub passes_board: bool,
}

impl Node {
    /// This node and its descendants, in source order.
    pub fn walk(&self) -> impl Iterator<Item = &Node> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// Whether it is a `Case` or a `Score`, whose children its parent runs.
    pub fn is_arm(&self) -> bool {
        matches!(self.op, Op::Case | Op::Score(_))
    }

    /// The nodes that it runs: its children, with the children of each of its arms in that arm's place.
    pub fn parts(&self) -> impl Iterator<Item = &Node> {
        let has_arms = matches!(self.op, Op::Switch { .. } | Op::Best { .. });
        let is_arm = move |child: &Node| has_arms && child.is_arm();
        self.children.iter().flat_map(move |child| if is_arm(child) { &child.children } else { slice::from_ref(child) })
    }

    /// As [`Self::parts`].
    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut Node> {
        let has_arms = matches!(self.op, Op::Switch { .. } | Op::Best { .. });
        let is_arm = move |child: &Node| has_arms && child.is_arm();
        let children = self.children.iter_mut();
        children.flat_map(move |child| if is_arm(child) { &mut child.children } else { slice::from_mut(child) })
    }
}

/// The four kinds of node that editors know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Role {
    Composite,
    Decorator,
    Action,
    Condition,
}

/// How a run ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// S.
    Success,
    /// F.
    Failure,
}

impl std::ops::Not for Outcome {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Success { Self::Failure } else { Self::Success }
    }
}

/// What a name in an expression stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyRef {
    /// A field of the blackboard.
    Board,
    /// One of [`Tree::lets`].
    Let(usize),
    /// One of [`Tree::globals`].
    Global(usize),
    /// One of the tree's own ports.
    Port(usize),
    /// A key that an ancestor binds: that node, and which of its [`Binding`]s.
    Bound(NodeId, usize),
    /// `cx`.
    Context,
}

/// An expression whose keys are known.
#[derive(Clone, Debug, Default)]
pub struct Operand {
    /// The tokens.
    pub expr: Expr,
    /// Each token that names a key, by index.
    pub keys: Vec<(usize, KeyRef)>,
}

impl Operand {
    /// The key, if the operand is nothing else.
    pub fn lone_key(&self) -> Option<KeyRef> {
        self.expr.lone().and(self.keys.first()).map(|&(_, key)| key)
    }

    /// The operand made of the tokens in `range`.
    pub fn slice(&self, range: std::ops::Range<usize>) -> Operand {
        let keys = self.keys.iter().filter(|(at, _)| range.contains(at)).map(|&(at, key)| (at - range.start, key));
        Operand { keys: keys.collect(), expr: Expr(self.expr.0[range].to_vec()) }
    }

    /// Splits `map[key]` into the map and the key.
    pub fn split_index(&self) -> Option<(Operand, Operand)> {
        let open = self.expr.split_index()?.0.0.len();
        Some((self.slice(0..open), self.slice(open + 1..self.expr.0.len() - 1)))
    }

    /// The elements, if this is an array written as a list.
    pub fn elements(&self) -> Option<Vec<Operand>> {
        let mut end = 0;
        let next = |element: &Expr| {
            let start = end + 1;
            end = start + element.0.len();
            self.slice(start..end)
        };
        Some(self.expr.elements()?.iter().map(next).collect())
    }
}

/// A key that exists while a node's child runs.
#[derive(Clone, Debug)]
pub struct Binding {
    /// The key's name.
    pub name: Name,
    /// Its type.
    pub ty: Expr,
    /// Its value, without the `?`.
    pub value: Operand,
    /// Whether the value is an `Option`, whose `None` fails the node.
    pub unwrap: bool,
}

impl Binding {
    /// Whether a `behavior3::Listen` takes it for several targets.
    pub fn is_list_of_targets(&self) -> bool {
        self.name.as_str() == "targets"
    }
}

/// A node that succeeds at once, and leaves its one-tick child for its tree to run.
#[derive(Clone, Debug)]
pub struct Detached {
    /// The keys that it keeps for the child. For an event, the target to listen for.
    pub bindings: Vec<Binding>,
    /// When the child runs.
    pub trigger: Trigger,
}

/// When a [`Detached`] node's child runs.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum Trigger {
    /// Once for each entry, of which `slots` may be pending.
    Timer { duration: Operand, slots: usize },
    /// For each event of this name. Each key takes a part of it: 0 is the target, and the arguments follow.
    Event { name: String, keys: Vec<(usize, Operand)> },
}

/// The primitives.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs, reason = "each variant's doc covers its fields")]
pub enum Op {
    /// Children in order while they give `go_on`. With `resuming`, the cursor is memory.
    Chain { go_on: Outcome, resuming: bool },
    /// A chain that starts from its first child on every tick. With `halt_first`, it halts its running child before an
    /// earlier one starts an action.
    Reactive { go_on: Outcome, halt_first: bool, every: Option<Operand> },
    /// A chain that starts over when the [`Precheck`] of a child before the running one has changed.
    Prechecked { go_on: Outcome },
    /// Test, then, else.
    IfElse,
    /// [`Op::Case`] children, and perhaps a default.
    Switch { reactive: bool, every: Option<Operand> },
    /// A test and a body. Its parent runs them.
    Case,
    /// Runs the [`Op::Score`] child that leads. With `fallback`, one that fails leaves the contest.
    Best { margin: Option<Operand>, every: Option<Operand>, fallback: bool },
    /// A score and a child. Its parent runs the child.
    Score(Operand),
    /// Ticks unfinished children until `successes` have succeeded or `failures` have failed.
    /// With `forgiving`, a failure counts as a success.
    Parallel { successes: usize, failures: usize, forgiving: bool },
    /// Ticks every child on every tick.
    ReactiveParallel,
    /// One child for each run.
    Rotate { rewind_on_halt: bool },
    /// One child at random.
    RandomChoice { weights: Option<Operand> },
    /// A body, and a one-tick cleanup.
    Finally,
    /// Gives `success` for the child's S and `failure` for its F.
    Map { success: Outcome, failure: Outcome },
    /// Runs the child in rounds.
    Loop(Loop),
    /// Runs the child for each element. With `kept`, it collects those that succeed.
    Each { list: Operand, item: Operand, kept: Option<Operand> },
    /// Starts the child on a fixed beat.
    Every(Operand),
    /// Keeps the reactive nodes above it from looking back.
    Uninterruptible,
    /// Fails the child when due.
    Timeout(Operand),
    /// Starts the child when due.
    Delay(Operand),
    /// Bars the child for a time after it gives `after`, or after any end if that is `None`.
    Cooldown { duration: Operand, after: Option<Outcome>, wait: bool },
    /// Runs the child to its end once. With `forgiving`, that run gives S.
    Once { forgiving: bool },
    /// Resets its descendants' memory on entry.
    Fresh,
    /// Binds keys for the child.
    With(Vec<Binding>),
    /// Reports the child's failure.
    Assert { message: String, panic: bool },
    /// Gives the child one tick, and succeeds.
    Poke,
    /// Runs a one-tick child for each event.
    Listen(Event),
    /// A one-tick test, a body, and a one-tick fallback.
    Watchdog,
    /// Runs the child later.
    Detached(Detached),
    /// A constant.
    Const(Outcome),
    /// Succeeds when due. With `strict`, only after the deadline has passed.
    Wait { duration: Operand, jitter: Option<Operand>, strict: bool },
    /// Succeeds after an event.
    WaitFor(Event),
    /// Reads or writes keys, and ends at once.
    Data(Data),
    /// Another tree on the same blackboard.
    Subtree(Path),
    /// A node of the user's, or a tree with ports.
    User { path: Path, args: Vec<UserArg> },
    /// Stands for a node with a mistake, whose children are still checked.
    #[default]
    Broken,
}

impl Op {
    /// The user's node or the tree that it names.
    pub fn path(&self) -> Option<&Path> {
        if let Self::Subtree(path) | Self::User { path, .. } = self { Some(path) } else { None }
    }

    /// For a reactive node, the least time from one look back to the next.
    pub fn look_back_period(&self) -> Option<&Operand> {
        match self {
            Self::Reactive { every, .. } | Self::Switch { every, .. } | Self::Best { every, .. } => every.as_ref(),
            _ => None,
        }
    }

    /// The arguments of a user's node.
    pub fn args(&self) -> &[UserArg] {
        if let Self::User { args, .. } = self { args } else { &[] }
    }

    /// The keys that it makes for its child.
    pub fn bindings(&self) -> &[Binding] {
        match self {
            Self::With(bindings) | Self::Detached(Detached { bindings, .. }) => bindings,
            _ => &[],
        }
    }
}

/// The events that a node hears.
#[derive(Clone, Debug)]
pub struct Event {
    /// Their type, or, if it is a string literal, their name.
    pub ty: Expr,
    /// What they must equal.
    pub is: Option<Operand>,
    /// Where each is written.
    pub key: Option<Operand>,
}

/// Every loop.
#[derive(Clone, Debug)]
pub struct Loop {
    /// The child's result that ends the loop, and what the loop then gives.
    pub until: Option<(Outcome, Outcome)>,
    /// The most rounds, and what the loop gives after the last.
    pub limit: Option<(Operand, Outcome)>,
    /// When the next round starts.
    pub pace: Pace,
}

/// When a loop starts its next round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// On the next tick.
    EachTick,
    /// At once.
    Burst,
    /// At once if the round began on an earlier tick. The count is looked at only when a round is
    /// about to start, and never before the first.
    AfterResume,
}

/// The leaves that read and write keys.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the catalogue row of the same name documents each")]
pub enum Data {
    Check(Operand),
    IsNull { key: Operand, wanted: bool },
    Includes { list: Operand, item: Operand },
    Let { value: Operand, out: Operand },
    MapGet { map: Operand, key: Operand, out: Operand },
    MapSet { value: Operand, map: Operand, key: Operand },
    Index { list: Operand, index: Operand, out: Operand },
    RandomIndex { list: Operand, out: Operand },
    Push { item: Operand, list: Operand },
    Concat { first: Operand, second: Operand, out: Operand },
    Random { min: Operand, max: Operand, out: Operand },
    Math { function: String, draws: bool, values: Vec<Operand>, out: Operand },
    Now(Operand),
    Log { level: &'static str, message: Vec<Piece> },
}

impl Data {
    /// Whether it only reads.
    pub fn is_condition(&self) -> bool {
        matches!(self, Self::Check(_) | Self::IsNull { .. } | Self::Includes { .. })
    }
}

/// Part of a `Log` message.
#[derive(Clone, Debug)]
pub enum Piece {
    /// Plain text.
    Text(String),
    /// A value between braces, and how to show it.
    Value(Operand, Format),
}

/// What follows the `:` in a `Log` message's braces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    /// `?`.
    pub debug: bool,
    /// `.2`.
    pub precision: Option<u8>,
}

/// An argument of a user's node. Which port it fills is known only to a back end.
#[derive(Clone, Debug)]
pub struct UserArg {
    /// The port, if named.
    pub port: Option<Name>,
    /// Whether it has `=>`.
    pub written: bool,
    /// The value or key.
    pub value: Operand,
}

/// How a node answers an `aki::` composite that asks whether it could run, without running it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precheck {
    /// Yes.
    #[default]
    Yes,
    /// A condition is tested. Any other leaf says yes.
    Own,
    /// As its first child.
    First,
    /// The opposite of its child.
    Not,
    /// Yes if all its children say so.
    All,
    /// Yes if any child says so.
    Any,
}
