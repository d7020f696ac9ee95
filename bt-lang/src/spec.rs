//! What each primitive stores, how it uses its children, when it wakes and what it needs.
//!
//! Both back ends derive their storage, snapshots, wake queries and checks of the context from [`of`]. Only the
//! code that ticks and halts a node is their own.

#![deny(clippy::wildcard_enum_match_arm)]

use crate::ir::{Data, Detached, Loop, Node, Op, Pace, Trigger};
use crate::steady::is_steady;

/// The facts about one node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spec {
    /// What it stores, in the order of a snapshot. Where and in how many bytes is each back end's choice.
    pub slots: Vec<Slot>,
    /// What it does with each of its [parts](Node::parts).
    pub children: Vec<ChildUse>,
    /// When it needs its next tick.
    pub wake: WakeRule,
    /// What it asks of the context.
    pub needs: Vec<Need>,
    /// Whether it may start its child again within one run.
    pub loops: bool,
    /// Whether its one slot says if it would fail on entry: a flag that is set, or a deadline that is not yet due.
    pub is_gate: bool,
    /// Whether it is a user's leaf that, if it is a condition, may be asked how long its answer holds.
    pub can_be_retested: bool,
    /// Whether it wakes only to look back, which it does not while an [`Op::Uninterruptible`] runs below it.
    pub looks_back: bool,
    /// Whether a child that has ended beside others starts again on the next tick.
    pub restarts_children: bool,
    /// Whether it succeeds only once its first child has.
    pub needs_success: bool,
}

/// What it means that a child is idle while the node that runs it beside others is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fork {
    /// It starts again on the next tick.
    Restarts,
    /// It has ended, and its result has been counted.
    Ends,
    /// Only the user's node knows.
    User,
}

/// One value that a node stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Its name, which is unique in its node but for keys.
    pub name: &'static str,
    /// What it holds.
    pub kind: Kind,
    /// How long it lasts.
    pub life: Life,
}

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Yes or no.
    Flag,
    /// A number from 0 up to and including this one.
    Count(u32),
    /// The position of the child that runs, or that will run next.
    ChildIndex,
    /// A time. A node that wakes at it has it as its first slot.
    Deadline,
    /// A deadline that later ones are counted from. So a snapshot also keeps how long it has been due.
    Beat,
    /// The key of this one of the node's [bindings](Op::bindings).
    Key(usize),
    /// Up to this many deadlines, each with a copy of the node's bindings.
    Timers(usize),
    /// The node's bindings, if it listens.
    Subscription,
    /// What a user's node or another tree stores.
    User,
}

/// How long a slot lasts. A snapshot has all the kept slots of a tree first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// From one run to the next.
    Kept,
    /// While the node runs. A snapshot has it before the node's children.
    Running,
    /// While the node runs and its child does not yet. A snapshot has it after the mark that no child runs.
    BeforeChild,
}

/// What a node does with a child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChildUse {
    /// While the child runs the node has nothing to do, so a tick may jump straight to the child.
    Resumed,
    /// The node sees every tick first, and may halt the child.
    Supervised,
    /// One of the children among which the node chooses anew on every tick.
    Alternative,
    /// The child may run while others do.
    Concurrent,
    /// The child gets one tick, so it must not wait. The text is its place, for errors.
    OneTick(&'static str),
    /// The child gets one tick, and is halted if it is still running. Other systems' trees rely on that.
    CutShort,
    /// The child must be a condition.
    Condition,
}

/// When a running node needs its next tick, besides whenever a running child does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum WakeRule {
    /// At no other time.
    #[default]
    Child,
    /// At its deadline.
    ChildOrDeadline,
    /// At its deadline, while no child runs.
    ChildElseDeadline,
    /// At once, while no child runs.
    ChildElseNow,
    /// As `Now`, unless its first child runs: an earlier child may take over at any time, and the first has none.
    FirstChildElseNow,
    /// At once, unless all its children run.
    AllChildrenElseNow,
    /// At once. But if all the tests that it would repeat say how long their answers hold, when the first may change.
    Now,
    /// When it has heard an event.
    Event,
    /// When the user's node says.
    User,
    /// When the user's decorator or composite says. Its children that do not run ask for nothing.
    ChildOrUser,
}

/// A trait of the context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each has its trait's name")]
pub enum Ability {
    Clock,
    RandomBits,
    Logger,
}

/// An ability that a node needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Need {
    /// Which.
    pub ability: Ability,
    /// The optional parameter that brings the need, if the node does not always have it.
    pub parameter: Option<&'static str>,
}

/// The facts about `node`. They may depend on its arguments, and on how many children it has.
pub fn of(node: &Node) -> Spec {
    use {Ability::*, ChildUse::*, Kind::*, Life::*, WakeRule::*};

    // The last use stands for all further parts.
    let uses = |listed: &[ChildUse]| {
        let all = listed.iter().chain(listed.last().into_iter().cycle());
        Spec { children: all.copied().take(node.parts().count()).collect(), ..Spec::default() }
    };
    let relays = |listed: &[ChildUse]| Spec { needs_success: true, ..uses(listed) };
    let leaf = Spec::default();
    match &node.op {
        Op::Chain { resuming: true, .. } | Op::Rotate { .. } => uses(&[Resumed]).slot("cursor", ChildIndex, Kept),
        Op::Chain { .. } | Op::IfElse | Op::Switch { reactive: false, .. } | Op::Map { .. } => uses(&[Resumed]),
        Op::Fresh => relays(&[Resumed]),
        // An arm's children are parts of its parent, whose spec is the one that counts.
        Op::Case | Op::Score(_) | Op::Broken => uses(&[Resumed]),
        Op::RandomChoice { .. } => uses(&[Resumed]).need(RandomBits),
        Op::Prechecked { .. } => uses(&[Alternative]).wake(FirstChildElseNow),
        Op::Reactive { .. } => uses(&[Alternative]).wake(FirstChildElseNow).looking_back(node),
        Op::Switch { reactive: true, .. } => {
            let of_child = |child: &Node| &[Condition, Alternative][usize::from(!child.is_arm())..];
            let children = node.children.iter().flat_map(of_child).copied().collect();
            // Even the first case can lose its place, as its own test may stop holding.
            let has_cases = node.children.first().is_some_and(Node::is_arm);
            Spec { children, ..leaf }.wake(if has_cases { Now } else { FirstChildElseNow }).looking_back(node)
        }
        Op::Best { fallback, .. } => {
            let spec = uses(&[Alternative]).wake(Now).looking_back(node);
            // A bit for each child.
            let all = (0..node.children.len()).fold(0_u32, |bits, _| bits << 1 | 1);
            if *fallback { spec.slot("failed", Count(all), Kept) } else { spec }
        }
        &Op::Parallel { successes, failures, .. } => {
            // One result decides at once, and all have come when no child is left running. Only the rest is counted.
            let quorums = [("successes", successes), ("failures", failures)].into_iter();
            let counted = quorums.filter(|&(_, needed)| needed > 1 && needed < node.children.len());
            // If any result ends it, all its children are running, and nobody needs to test which are.
            let spec =
                uses(&[Concurrent]).wake(if successes == 1 && failures == 1 { AllChildrenElseNow } else { Child });
            counted.fold(spec, |spec, (name, needed)| spec.slot(name, Count(needed as u32), Running))
        }
        Op::ReactiveParallel => Spec { restarts_children: true, ..uses(&[Concurrent]) }.wake(AllChildrenElseNow),
        Op::Finally => relays(&[Resumed, OneTick("the cleanup of `Finally`")]),
        Op::Loop(Loop { limit, pace, .. }) => {
            let wake = if *pace == Pace::Burst { Child } else { ChildElseNow };
            let spec = Spec { loops: true, ..uses(&[Resumed]) }.wake(wake);
            let Some((count, _)) = limit else { return spec };
            let rounds = count.expr.integer().map_or(u32::MAX, |count| count.clamp(1, u32::MAX.into()) as u32);
            spec.slot("left", Count(rounds), Running)
        }
        Op::Each { kept, .. } => {
            let spec = Spec { loops: true, ..uses(&[Resumed]) };
            let spec = spec.slot("index", Count(u32::MAX), Running).slot("length", Count(u32::MAX), Running);
            if kept.is_some() { spec.slot("kept", Flag, Running) } else { spec }
        }
        Op::Every(_) => {
            Spec { loops: true, ..uses(&[Resumed]) }.slot("beat", Beat, Running).need(Clock).wake(ChildElseDeadline)
        }
        Op::Uninterruptible => relays(&[Supervised]),
        Op::Timeout(_) => relays(&[Supervised]).deadline(Running).wake(ChildOrDeadline),
        Op::Delay(_) => relays(&[Resumed]).deadline(BeforeChild).wake(ChildElseDeadline),
        Op::Cooldown { wait: true, .. } => relays(&[Resumed]).deadline(Kept).wake(ChildElseDeadline),
        Op::Cooldown { wait: false, .. } => Spec { is_gate: true, ..relays(&[Resumed]) }.deadline(Kept),
        Op::Once { forgiving } => {
            Spec { is_gate: true, needs_success: !forgiving, ..uses(&[Resumed]) }.slot("spent", Flag, Kept)
        }
        Op::With(keys) => (0..keys.len()).fold(relays(&[Resumed]), |spec, index| spec.slot("key", Key(index), Running)),
        Op::Assert { .. } => relays(&[Resumed]).need(Logger),
        Op::Poke => uses(&[CutShort]),
        Op::Listen(_) => uses(&[OneTick("the child of `Listen`")]).wake(Event),
        Op::Watchdog => uses(&[CutShort, Supervised, CutShort]).wake(Now),
        Op::Detached(Detached { trigger, .. }) => match trigger {
            Trigger::Timer { slots, .. } => uses(&[CutShort]).slot("timers", Timers(*slots), Kept).need(Clock),
            Trigger::Event { .. } => uses(&[CutShort]).slot("subscription", Subscription, Kept),
        },
        Op::Wait { jitter, .. } => {
            let needs = jitter.iter().map(|_| Need { ability: RandomBits, parameter: Some("jitter") }).collect();
            Spec { needs, ..leaf }.deadline(Running).wake(ChildElseDeadline)
        }
        Op::WaitFor(_) => leaf.slot("heard", Flag, Running).wake(Event),
        Op::Subtree(_) | Op::User { .. } => {
            let spec = uses(&[Concurrent]).slot("memory", Kind::User, Kept).slot("state", Kind::User, Running);
            let can_be_asked = matches!(node.op, Op::User { .. }) && node.op.args().iter().all(is_steady);
            if node.children.is_empty() {
                return Spec { can_be_retested: can_be_asked, ..spec }.wake(WakeRule::User);
            }
            spec.wake(if can_be_asked { ChildOrUser } else { Now })
        }
        Op::Const(_) => leaf,
        Op::Data(data) => match data {
            Data::RandomIndex { .. } | Data::Random { .. } | Data::Math { draws: true, .. } => leaf.need(RandomBits),
            Data::Now(_) => leaf.need(Clock),
            Data::Log { .. } => leaf.need(Logger),
            Data::Check(_) | Data::IsNull { .. } | Data::Includes { .. } | Data::Let { .. } | Data::Math { .. } => leaf,
            Data::MapGet { .. } | Data::MapSet { .. } => leaf,
            Data::Index { .. } | Data::Push { .. } | Data::Concat { .. } => leaf,
        },
    }
}

impl Spec {
    fn slot(mut self, name: &'static str, kind: Kind, life: Life) -> Self {
        self.slots.push(Slot { name, kind, life });
        self
    }

    fn deadline(self, life: Life) -> Self {
        self.slot("deadline", Kind::Deadline, life).need(Ability::Clock)
    }

    fn looking_back(self, node: &Node) -> Self {
        let mut spec = Self { looks_back: true, ..self };
        if node.op.look_back_period().is_some() {
            spec.needs.push(Need { ability: Ability::Clock, parameter: Some("every") });
            spec = spec.slot("deadline", Kind::Deadline, Life::Kept).wake(WakeRule::ChildOrDeadline);
        }
        spec
    }

    fn wake(self, wake: WakeRule) -> Self {
        Self { wake, ..self }
    }

    fn need(mut self, ability: Ability) -> Self {
        self.needs.push(Need { ability, parameter: None });
        self
    }

    /// Its slots that last for `life`.
    pub fn slots_of(&self, life: Life) -> impl Iterator<Item = Slot> {
        self.slots.iter().copied().filter(move |slot| slot.life == life)
    }

    fn is_users(&self) -> bool {
        self.slots.iter().any(|slot| slot.kind == Kind::User)
    }

    /// `None` unless it may run its children side by side.
    pub fn fork(&self) -> Option<Fork> {
        let built_in = if self.restarts_children { Fork::Restarts } else { Fork::Ends };
        self.children.contains(&ChildUse::Concurrent).then_some(if self.is_users() { Fork::User } else { built_in })
    }

    /// Whether users' code is owed the end of its run: hooks, or a cleanup.
    pub fn has_hooks(&self) -> bool {
        self.is_users() || self.children.iter().any(|used| matches!(used, ChildUse::OneTick(_)))
    }

    /// Whether it can be running while none of its children is.
    pub fn waits_by_itself(&self) -> bool {
        matches!(self.wake, WakeRule::ChildElseDeadline | WakeRule::ChildElseNow | WakeRule::Event | WakeRule::User)
    }
}

impl ChildUse {
    /// Whether the child can still be running when a tick ends.
    pub fn outlasts_a_tick(self) -> bool {
        match self {
            Self::Resumed | Self::Supervised | Self::Alternative | Self::Concurrent => true,
            Self::OneTick(_) | Self::CutShort | Self::Condition => false,
        }
    }
}

impl Ability {
    /// The trait's name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Clock => "Clock",
            Self::RandomBits => "RandomBits",
            Self::Logger => "Logger",
        }
    }
}
