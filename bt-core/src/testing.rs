//! Help for testing trees.

use core::fmt::{self, Write};
use core::time::Duration;

use crate::__private::text_buffer::TextBuffer;
use crate::inspect::{Inspect, NodeInfo, Observer};
use crate::{Clock, Level, Logger, RandomBits, Status, Timestamp, Tree};

/// A clock that moves only when told, and random bits that repeat for a seed.
///
/// Use it as the context, or as a field of your own. It drops log messages.
///
/// ```
/// # use bt_core::{prelude::*, testing::TestContext};
/// let mut tree = bt! { Wait(1s, jitter: 200ms) };
/// let mut cx = TestContext::new(42);
/// assert_eq!(tree.tick(&mut (), &mut cx), Status::Running);
/// cx.advance(core::time::Duration::from_millis(1100));
/// assert_eq!(tree.tick(&mut (), &mut cx), Status::Success);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TestContext {
    now: Timestamp,
    random: u64,
}

impl TestContext {
    /// A context at time zero. A seed gives the same bits in every release.
    pub const fn new(seed: u64) -> Self {
        Self { now: Timestamp::ZERO, random: seed }
    }

    /// Moves the clock on.
    pub fn advance(&mut self, duration: Duration) {
        self.now += duration;
    }

    /// Sets the clock, forwards or back.
    pub fn set_time(&mut self, now: Timestamp) {
        self.now = now;
    }
}

impl Clock for TestContext {
    fn now(&self) -> Timestamp {
        self.now
    }
}

impl RandomBits for TestContext {
    /// SplitMix64, which has no bad seeds.
    fn random_bits(&mut self) -> u32 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ (self.random >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) >> 32) as u32
    }
}

impl Logger for TestContext {
    fn log(&mut self, _: Level, _: fmt::Arguments<'_>) {}
}

/// Ticks `tree`, and asserts what its leaves did and what it gave.
///
/// The trace lists the leaves that succeeded (`:S`), failed (`:F`) or were halted (`:H`), in that
/// tick's order; then those left running (`:R`), in source order; then `=>` and the tree's result.
/// A leaf is its name, with its arguments if you wish.
///
/// ```
/// # use bt_core::{prelude::*, testing::{TestContext, assert_tick}};
/// let mut tree = bt! { Selector[Check(1 > 2), Timeout(1s)< Wait(5s) >] };
/// let mut cx = TestContext::new(1);
/// assert_tick(&mut tree, &mut (), &mut cx, "Check(1 > 2):F Wait:R => R");
/// cx.advance(core::time::Duration::from_secs(1));
/// assert_tick(&mut tree, &mut (), &mut cx, "Wait:H => F");
/// ```
///
/// # Panics
/// If the trace is another. The message shows both, and where they part.
#[track_caller]
pub fn assert_tick<B, C>(tree: &mut (impl Tree<B, C> + Inspect), blackboard: &mut B, cx: &mut C, trace: &str) {
    let mut comparison = Comparison { rest: trace.trim(), agrees: true, actual: TextBuffer::default(), is_cut: false };
    let result = letter(tree.observed(&mut comparison).tick(blackboard, cx));
    tree.nodes(&mut |node| {
        if node.descendants == 0 && tree.is_running(node) {
            comparison.leaf(node, 'R');
        }
    });
    let Comparison { rest, agrees, actual, is_cut } = comparison;
    let actual = actual.as_str();
    let ellipsis = if is_cut { "… " } else { "" };
    let ending = rest.strip_prefix("=>").and_then(|rest| rest.trim_start().strip_prefix(result));
    assert!(
        agrees && ending == Some(""),
        "the tick has another trace\nexpected: {trace}\n  actual: {actual}{ellipsis}=> {result}\nthey part at `{rest}`"
    );
}

fn letter(status: Status) -> char {
    match status {
        Status::Success => 'S',
        Status::Failure => 'F',
        Status::Running => 'R',
    }
}

/// Matches a trace as it happens, so that one of any length needs no memory.
struct Comparison<'a> {
    /// The part of the expected trace that has not been matched.
    rest: &'a str,
    agrees: bool,
    /// As much of the actual trace as fits, and whether there was more.
    actual: TextBuffer<512>,
    is_cut: bool,
}

impl Comparison<'_> {
    fn leaf(&mut self, node: &NodeInfo<'_>, letter: char) {
        if node.descendants > 0 {
            return;
        }
        self.is_cut = self.is_cut || write!(self.actual, "{node}:{letter} ").is_err();
        let after_name = self.rest.strip_prefix(node.name).map(|rest| {
            let after_args = rest.strip_prefix('(').and_then(|rest| rest.strip_prefix(node.args)?.strip_prefix(')'));
            after_args.unwrap_or(rest)
        });
        match after_name.and_then(|rest| rest.strip_prefix(':')?.strip_prefix(letter)) {
            Some(rest) if self.agrees => self.rest = rest.trim_start(),
            _ => self.agrees = false,
        }
    }
}

impl Observer for Comparison<'_> {
    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        self.leaf(node, letter(status));
    }

    fn halt(&mut self, node: &NodeInfo<'_>) {
        self.leaf(node, 'H');
    }
}
