//! Help for testing trees.

use core::fmt;
use core::time::Duration;

use crate::{Clock, Level, Logger, RandomBits, Timestamp};

/// A clock that moves only when told, and random bits that repeat for a seed.
///
/// Use it as the context, or as a field of your own. It drops log messages.
///
/// ```
/// # use bt_core::{prelude::*, testing::TestContext};
/// let (mut tree, mut cx) = (bt! { Wait(1s, jitter: 200ms) }, TestContext::new(42));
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
