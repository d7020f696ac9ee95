//! Which list an agent belongs in: a hashed timing wheel, and a list each for the awake and for those with no time.
//!
//! A spoke only says when to look at an agent. The agent keeps its exact time, so one that is due
//! on a later turn of the wheel is passed over.

use crate::{Timestamp, Wake};

/// A spoke is half a frame at 60 frames a second, and a turn takes 8.4 s.
const SPOKE_MICROS: u64 = 8_192;
const SPOKES: u64 = 1_024;

pub(super) const AWAKE: usize = SPOKES as usize;
const PARKED: usize = AWAKE + 1;
pub(super) const LISTS: usize = PARKED + 1;

/// The `due` of an agent that is awake.
pub(super) const NOW: u64 = 0;
pub(super) const NEVER: u64 = u64::MAX;

#[inline]
pub(super) fn micros(time: Timestamp) -> u64 {
    time.as_micros().min(NEVER - 1)
}

#[inline]
pub(super) fn due(wake: Wake) -> u64 {
    match wake {
        Wake::Now => NOW,
        Wake::At(time) => micros(time),
        Wake::OnEvent => NEVER,
    }
}

pub(super) fn wake(due: u64) -> Wake {
    match due {
        NOW => Wake::Now,
        NEVER => Wake::OnEvent,
        _ => Wake::At(Timestamp::from_micros(due)),
    }
}

/// The spoke of the latest time so far, counted from the origin. Earlier times go there too.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hand(u64);

impl Hand {
    pub const START: Self = Self(0);

    /// The list for an agent that falls asleep.
    #[inline]
    pub fn list_for(self, due: u64) -> usize {
        match due {
            NEVER => PARKED,
            _ => ((due / SPOKE_MICROS).max(self.0) % SPOKES) as usize,
        }
    }

    /// Moves on to `now`, and gives the lists that may hold an agent that is due.
    pub fn advance(&mut self, now: u64) -> impl Iterator<Item = usize> + use<> {
        let first = self.0;
        self.0 = first.max(now / SPOKE_MICROS);
        (first..=self.0.min(first + SPOKES - 1)).map(|spoke| (spoke % SPOKES) as usize)
    }

    /// One turn of lists, each with a time before which nothing in a later one is due.
    pub fn turn(self) -> impl Iterator<Item = (usize, u64)> {
        (self.0..self.0 + SPOKES).map(|spoke| ((spoke % SPOKES) as usize, (spoke + 1).saturating_mul(SPOKE_MICROS)))
    }
}
