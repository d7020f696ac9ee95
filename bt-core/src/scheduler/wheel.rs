//! Which list an agent belongs in: a hashed timing wheel, and a list each for the awake and for those with no time.
//!
//! A spoke only says when to look at an agent. The agent keeps its exact time, so one that is due
//! on a later turn of the wheel is passed over.

use crate::packed_wake::PackedWake;
use crate::{Timestamp, Wake};

/// A spoke is half a frame at 60 frames a second, and a turn takes 8.4 s.
const SPOKE_MICROS: u64 = 8_192;
const SPOKES: u64 = 1_024;

pub(super) const AWAKE: usize = SPOKES as usize;
const PARKED: usize = AWAKE + 1;
pub(super) const LISTS: usize = PARKED + 1;

/// The last microsecond packs as `OnEvent`, and an agent that waits for it would be parked for good.
#[inline]
pub(super) fn clamp(time: Timestamp) -> Timestamp {
    Timestamp::from_micros(time.as_micros().min(u64::MAX - 1))
}

#[inline]
pub(super) fn due(wake: Wake) -> PackedWake {
    PackedWake::new(if let Wake::At(time) = wake { Wake::At(clamp(time)) } else { wake })
}

/// The spoke of the latest time so far, counted from the origin. Earlier times go there too.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hand(u64);

impl Hand {
    pub const START: Self = Self(0);

    /// The list for an agent that falls asleep.
    #[inline]
    pub fn list_for(self, due: PackedWake) -> usize {
        match due {
            PackedWake::ON_EVENT => PARKED,
            PackedWake(micros) => ((micros / SPOKE_MICROS).max(self.0) % SPOKES) as usize,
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
