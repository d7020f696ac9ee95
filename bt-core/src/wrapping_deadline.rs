//! Deadlines of 32 bits, which are right across the wrap of a counter.

use crate::status::Wake;
use crate::time::Timestamp;

/// For how many units a deadline that has passed is known to be due. The other 7/8 of the range are the future.
pub(crate) const OVERDUE_UNITS: u32 = 1 << 29;

/// The longest wait. It leaves a unit for the deadlines in a tree's memory, which step over 0.
pub(crate) const LONGEST_UNITS: u32 = 7 * OVERDUE_UNITS - 1;

/// A deadline in four bytes, for the leaves of a tree that has `#[bt(deadline_unit = ..)]`.
///
/// It counts units of `UNIT_MICROS` microseconds, and the clock may wrap after 2³² of them. It reaches 7/8 of that
/// range ahead. Once passed, it is due for 1/8 of the range, and then looks pending again. So it suits a leaf's
/// `state`, and not its `memory`. The default is no time in particular: set it in `start`.
///
/// ```
/// use bt_core::{WrappingDeadline, prelude::*};
///
/// let at = |millis: u32| Timestamp::from_millis(millis.into());
/// let deadline = WrappingDeadline::<1_000>::after(at(u32::MAX - 1), 5_000);
/// assert!(!deadline.is_due(at(2)));
/// assert_eq!(deadline.wake(at(2)), Wake::At(at(3)));
/// assert!(deadline.is_due(at(3)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WrappingDeadline<const UNIT_MICROS: u32> {
    /// The last count at which it is known to be due. So a test is one subtraction and one comparison.
    pub(crate) expiry: u32,
}

impl<const UNIT_MICROS: u32> WrappingDeadline<UNIT_MICROS> {
    /// The deadline `micros` after `now`, rounded up to a unit. A time beyond its reach is cut to that.
    #[inline(always)]
    #[must_use]
    pub const fn after(now: Timestamp, micros: u64) -> Self {
        const { assert!(UNIT_MICROS > 0, "the unit of a deadline is at least a microsecond") };
        // No time at all is due at once, even in the middle of a unit.
        let into_unit = if micros == 0 { 0 } else { now.as_micros() % UNIT_MICROS as u64 };
        let units = micros.saturating_add(into_unit).div_ceil(UNIT_MICROS as u64);
        let units = if units < LONGEST_UNITS as u64 { units as u32 } else { LONGEST_UNITS };
        Self { expiry: Self::count(now).wrapping_add(units).wrapping_add(OVERDUE_UNITS - 1) }
    }

    /// Whether its time has come.
    #[inline(always)]
    pub const fn is_due(self, now: Timestamp) -> bool {
        self.expiry.wrapping_sub(Self::count(now)) < OVERDUE_UNITS
    }

    /// The answer for a leaf's `next_tick`. Its time is `now` plus what is left, so it may lie beyond the wrap.
    #[inline(always)]
    pub const fn wake(self, now: Timestamp) -> Wake {
        Wake::At(time_after(now, self.units_left(now), UNIT_MICROS))
    }

    #[inline(always)]
    pub(crate) const fn units_left(self, now: Timestamp) -> u32 {
        self.expiry.wrapping_sub(Self::count(now)).saturating_sub(OVERDUE_UNITS - 1)
    }

    /// The clock's reading in whole units, modulo 2³².
    #[inline(always)]
    const fn count(now: Timestamp) -> u32 {
        (now.as_micros() / UNIT_MICROS as u64) as u32
    }
}

/// The start of the unit that comes `units` after the one that `now` is in.
#[inline(always)]
pub(crate) const fn time_after(now: Timestamp, units: u32, unit: u32) -> Timestamp {
    let start = now.as_micros() - now.as_micros() % unit as u64;
    Timestamp::from_micros(start.saturating_add(units as u64 * unit as u64))
}
