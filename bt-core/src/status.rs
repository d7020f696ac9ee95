//! What nodes answer.

use crate::time::Timestamp;

/// The result of a tick.
///
/// ```
/// # use bt_core::Status;
/// let status = Status::from(2 > 1);
/// assert!(status.is_success() && !status.is_failure() && !status.is_running());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Status {
    /// The run has ended well.
    Success,
    /// The run has ended badly.
    Failure,
    /// The run goes on at the next tick.
    Running,
}

impl Status {
    /// Whether it is `Success`.
    #[inline]
    #[must_use]
    pub const fn is_success(self) -> bool {
        matches!(self, Self::Success)
    }

    /// Whether it is `Failure`.
    #[inline]
    #[must_use]
    pub const fn is_failure(self) -> bool {
        matches!(self, Self::Failure)
    }

    /// Whether it is `Running`.
    #[inline]
    #[must_use]
    pub const fn is_running(self) -> bool {
        matches!(self, Self::Running)
    }
}

impl From<bool> for Status {
    #[inline(always)]
    fn from(success: bool) -> Self {
        if success { Self::Success } else { Self::Failure }
    }
}

/// What a composite wants done next. See [`Compose`](crate::Compose) for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step {
    /// Tick this child, then call `after` with its result.
    Tick(usize),
    /// Halt this child if it is running, then call `after` for it with `Failure`.
    Halt(usize),
    /// End this tick. Unless the status is `Running`, the running children are halted.
    Return(Status),
}

/// When a tree next needs a tick. Sooner compares as less.
///
/// ```
/// # use bt_core::{prelude::*, testing::TestContext};
/// let mut tree = bt! { Wait(2s) };
/// let mut cx = TestContext::new(1);
/// tree.tick(&mut (), &mut cx);
/// let wake = tree.next_tick(&mut (), &mut cx);
/// assert_eq!(wake, Wake::At(Timestamp::from_secs(2)));
/// assert!(!wake.is_due(Timestamp::from_secs(1)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Wake {
    /// At every chance.
    Now,
    /// At this time, or after an event that it hears.
    At(Timestamp),
    /// Only after an event that it hears.
    OnEvent,
}

impl Wake {
    /// Whether a tick at `now` is needed.
    #[inline]
    pub fn is_due(self, now: Timestamp) -> bool {
        self <= Self::At(now)
    }
}
