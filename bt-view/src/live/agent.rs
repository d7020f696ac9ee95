//! The program's side of one agent.

use std::fmt::{self, Debug};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

use bt_core::inspect::{Inspect, NodeInfo, Observer, Report};
use bt_core::{Status, Tree};

use super::lock;
use super::roster::Roster;
use super::watch::Watch;
use crate::Recorder;

/// One agent in a [`Debugger`](super::Debugger)'s list. Clones stand for the same agent.
///
/// While no page watches it, each method is one atomic load and a test. It takes no lock and records nothing.
///
/// [`tick`](Self::tick) is all that most programs need. A host that ticks the tree by itself, has a blackboard that is
/// not `Debug`, or wants to add the time or other keys, uses the agent as an observer:
///
/// ```
/// # use bt_core::{prelude::*, testing::TestContext};
/// # let debugger = bt_view::live::Debugger::start()?;
/// # let mut tree = bt! { Wait(1s) };
/// # let mut keys = ();
/// # let mut cx = TestContext::new(1);
/// let mut agent = debugger.agent("guard 1");
///
/// if !agent.is_watched() {
///     tree.tick(&mut keys, &mut cx);
/// } else if agent.begin_tick(&tree) {
///     tree.observed(&mut agent).tick(&mut keys, &mut cx);
///     agent.end_tick(&tree, |recorder| _ = recorder.keys(&keys).time(cx.now()));
/// }
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Agent(Arc<Seat>);

/// An agent's place in the roster: what its handles share with the server.
pub(super) struct Seat {
    pub id: u64,
    pub name: String,
    /// Whether there is a watch. The lock orders everything else, so this can be relaxed.
    pub is_watched: AtomicBool,
    pub watch: Mutex<Option<Box<Watch>>>,
    /// A page keeps the seat, to show the last ticks of an agent that has gone. So the `Arc`'s count will not do.
    handles: AtomicUsize,
    roster: Weak<Roster>,
}

impl Seat {
    pub fn has_gone(&self) -> bool {
        self.handles.load(Ordering::Relaxed) == 0
    }

    /// Does `work` if a page watches.
    #[inline]
    pub fn with_watch<T>(&self, work: impl FnOnce(&mut Watch) -> T) -> Option<T> {
        if self.is_watched.load(Ordering::Relaxed) { lock(&self.watch).as_deref_mut().map(work) } else { None }
    }
}

impl Agent {
    pub(super) fn new(roster: &Arc<Roster>, name: String) -> Self {
        Self(roster.add(|id| Seat {
            id,
            name,
            is_watched: AtomicBool::new(false),
            watch: Mutex::new(None),
            handles: AtomicUsize::new(1),
            roster: Arc::downgrade(roster),
        }))
    }

    /// Ticks `tree`, and if a page watches, records what it did and each field of `blackboard`.
    ///
    /// While a break holds the agent, this leaves the tree as it is and gives `Running`.
    #[inline]
    pub fn tick<B: Debug, C>(&self, tree: &mut (impl Tree<B, C> + Inspect), blackboard: &mut B, cx: &mut C) -> Status {
        if self.is_watched() { self.tick_watched(tree, blackboard, cx) } else { tree.tick(blackboard, cx) }
    }

    #[cold]
    #[inline(never)]
    fn tick_watched<B: Debug, C>(
        &self,
        tree: &mut (impl Tree<B, C> + Inspect),
        blackboard: &mut B,
        cx: &mut C,
    ) -> Status {
        if !self.begin_tick(tree) {
            return Status::Running;
        }
        let status = tree.observed(&mut self.clone()).tick(blackboard, cx);
        self.end_tick(tree, |recorder| _ = recorder.keys(blackboard));
        status
    }

    /// Whether a page watches it. If not, its ticks need no observer.
    #[inline]
    #[must_use]
    pub fn is_watched(&self) -> bool {
        self.0.is_watched.load(Ordering::Relaxed)
    }

    /// Says whether `tree` may tick now, which it may not while a break holds it.
    ///
    /// This is also how a page first sees the tree, so it may be called for a sleeping agent with no tick after it.
    #[must_use = "a held agent must not tick"]
    pub fn begin_tick(&self, tree: &dyn Inspect) -> bool {
        self.0.with_watch(|watch| watch.begin_tick(tree)).unwrap_or(true)
    }

    /// Ends a tick of `tree` that it heard as an observer, and holds the agent if that met a breakpoint.
    ///
    /// If a page watches, `note` may first give the recorder keys and the time. It must not call this agent.
    pub fn end_tick(&self, tree: &dyn Inspect, note: impl FnOnce(&mut Recorder)) {
        self.0.with_watch(|watch| watch.end_tick(tree, note));
    }

    fn hear(&self, tell: impl FnOnce(&mut Recorder)) {
        self.0.with_watch(|watch| watch.recorder.as_mut().map(tell));
    }
}

#[deny(clippy::missing_trait_methods, reason = "the recorder must hear everything")]
impl Observer for Agent {
    fn enter(&mut self, node: &NodeInfo<'_>) {
        self.hear(|recorder| recorder.enter(node));
    }

    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        self.hear(|recorder| recorder.result(node, status));
    }

    fn halt(&mut self, node: &NodeInfo<'_>) {
        self.hear(|recorder| recorder.halt(node));
    }

    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {
        self.hear(|recorder| recorder.report(node, report));
    }

    fn false_clause(&mut self, node: &NodeInfo<'_>, clause: &str) {
        self.hear(|recorder| recorder.false_clause(node, clause));
    }

    fn leaf_error(&mut self, node: &NodeInfo<'_>, error: &dyn Debug) {
        self.hear(|recorder| recorder.leaf_error(node, error));
    }

    fn arm_score(&mut self, arm: &NodeInfo<'_>, score: f64) {
        self.hear(|recorder| recorder.arm_score(arm, score));
    }

    fn let_key(&mut self, root: &NodeInfo<'_>, name: &str, value: &dyn Debug) {
        self.hear(|recorder| recorder.let_key(root, name, value));
    }

    fn with_key(&mut self, node: &NodeInfo<'_>, name: &str, value: &dyn Debug) {
        self.hear(|recorder| recorder.with_key(node, name, value));
    }
}

impl Clone for Agent {
    fn clone(&self) -> Self {
        self.0.handles.fetch_add(1, Ordering::Relaxed);
        Self(self.0.clone())
    }
}

impl Drop for Agent {
    fn drop(&mut self) {
        if self.0.handles.fetch_sub(1, Ordering::Relaxed) > 1 {
            return;
        }
        if let Some(roster) = self.0.roster.upgrade() {
            roster.remove(self.0.id);
        }
        // Not through `with_watch`, whose flag could lag behind a page that is holding the agent just now.
        if let Some(watch) = &mut *lock(&self.0.watch) {
            watch.go_on();
        }
    }
}

impl Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent").field("name", &self.0.name).field("is_watched", &self.is_watched()).finish()
    }
}
