//! The arithmetic of ticks. `+` is one step after another, and `|` is either of two ways.

use std::cmp::Reverse;
use std::ops::{Add, BitOr, BitOrAssign, Index, IndexMut};

use super::forest::Address;
use crate::ir::Outcome;

/// The most leaf calls on any way to some point of a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Calls {
    /// No tick gets there.
    #[default]
    Impossible,
    AtMost(u64),
    /// More than a `u64` holds.
    Countless,
    /// This node leaves it open. Of two, the first is named.
    Unbounded(Reverse<Address>),
}

impl Calls {
    pub const NONE: Self = Self::AtMost(0);
    pub const ONE: Self = Self::AtMost(1);

    pub fn is_possible(self) -> bool {
        self != Self::Impossible
    }

    /// These calls, on a way that exists only if `holds`.
    pub fn when(self, holds: bool) -> Self {
        if holds { self } else { Self::Impossible }
    }

    /// These calls, or none if they cannot be made.
    pub fn or_none(self) -> Self {
        self | Self::NONE
    }

    /// These calls, made up to `rounds` times.
    pub fn times(self, rounds: u64) -> Self {
        match self {
            _ if rounds == 0 => Self::NONE,
            Self::AtMost(calls) => calls.checked_mul(rounds).map_or(Self::Countless, Self::AtMost),
            other => other.or_none(),
        }
    }
}

impl Add for Calls {
    type Output = Self;

    fn add(self, next: Self) -> Self {
        match (self, next) {
            (Self::Impossible, _) | (_, Self::Impossible) => Self::Impossible,
            (Self::AtMost(first), Self::AtMost(second)) => {
                first.checked_add(second).map_or(Self::Countless, Self::AtMost)
            }
            _ => self.max(next),
        }
    }
}

impl BitOr for Calls {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.max(other)
    }
}

impl BitOrAssign for Calls {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// The results that one tick of a node can give, each with the most calls that lead to it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gives {
    pub success: Calls,
    pub failure: Calls,
    pub running: Calls,
}

impl Gives {
    pub fn anything(calls: Calls) -> Self {
        Self { success: calls, failure: calls, running: calls }
    }

    pub fn ending(outcome: Outcome, calls: Calls) -> Self {
        let mut gives = Self::default();
        gives[outcome] = calls;
        gives
    }

    pub fn running(calls: Calls) -> Self {
        Self { running: calls, ..Self::default() }
    }

    pub fn without(mut self, outcome: Outcome) -> Self {
        self[outcome] = Calls::Impossible;
        self
    }

    /// With `success` in place of S, and `failure` in place of F.
    pub fn map(self, success: Outcome, failure: Outcome) -> Self {
        Self::ending(success, self.success) | Self::ending(failure, self.failure) | Self::running(self.running)
    }

    pub fn ended(self) -> Calls {
        self.success | self.failure
    }

    pub fn any(self) -> Calls {
        self.ended() | self.running
    }
}

impl Index<Outcome> for Gives {
    type Output = Calls;

    fn index(&self, outcome: Outcome) -> &Calls {
        if outcome == Outcome::Success { &self.success } else { &self.failure }
    }
}

impl IndexMut<Outcome> for Gives {
    fn index_mut(&mut self, outcome: Outcome) -> &mut Calls {
        if outcome == Outcome::Success { &mut self.success } else { &mut self.failure }
    }
}

impl Add<Calls> for Gives {
    type Output = Self;

    fn add(self, calls: Calls) -> Self {
        Self { success: self.success + calls, failure: self.failure + calls, running: self.running + calls }
    }
}

impl BitOr for Gives {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            success: self.success | other.success,
            failure: self.failure | other.failure,
            running: self.running | other.running,
        }
    }
}

impl BitOrAssign for Gives {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
