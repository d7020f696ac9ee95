//! The time of the next round of a `builtin::Every`.
//!
//! It is no plain deadline, since later beats are counted from it. So how long it has been due matters, and is saved.

use crate::wrapping_deadline::{LONGEST_UNITS, OVERDUE_UNITS};
use crate::{Timestamp, Wake, WrappingDeadline};

/// Microseconds. A tree that is restored just after the clock's origin may have a beat from before it.
#[derive(Clone, Copy)]
pub struct Beat(pub i64);

#[inline(always)]
fn signed(micros: u64) -> i64 {
    i64::try_from(micros).unwrap_or(i64::MAX)
}

impl Beat {
    pub const UNUSED: Self = Self(0);

    /// The beat that is `offset` microseconds from `now`.
    #[inline(always)]
    pub fn at(now: Timestamp, offset: i64) -> Self {
        Self(signed(now.as_micros()).saturating_add(offset))
    }

    #[inline(always)]
    pub fn offset(self, now: Timestamp) -> i64 {
        self.0.saturating_sub(signed(now.as_micros()))
    }

    /// The first beat after `now`, given that this one is due.
    #[inline(always)]
    pub fn next(self, now: Timestamp, period: u64) -> Self {
        let into_period = self.offset(now).unsigned_abs().checked_rem(period).unwrap_or(0);
        Self::at(now, signed(period - into_period))
    }

    #[inline(always)]
    pub fn is_due(self, now: Timestamp) -> bool {
        self.offset(now) <= 0
    }

    #[inline(always)]
    pub fn wake(self) -> Wake {
        Wake::At(Timestamp::from_micros(self.0.max(0).unsigned_abs()))
    }
}

/// The same in a tree with a `deadline_unit`. Its period is rounded up to a unit.
#[derive(Clone, Copy)]
pub struct ShortBeat<const UNIT: u32> {
    pub deadline: WrappingDeadline<UNIT>,
    /// The most units that can be left. The period will not do, as its key may have changed since.
    reach: u32,
}

impl<const UNIT: u32> ShortBeat<UNIT> {
    pub const UNUSED: Self = Self { deadline: super::deadlines::unused(), reach: 0 };

    #[inline(always)]
    pub fn at(now: Timestamp, offset: i64) -> Self {
        let WrappingDeadline { expiry } = WrappingDeadline::<UNIT>::after(now, offset.max(0).unsigned_abs());
        let units_late = (offset.min(0).unsigned_abs() / u64::from(UNIT)).min((OVERDUE_UNITS - 1).into());
        let deadline = WrappingDeadline { expiry: expiry.wrapping_sub(units_late as u32) };
        Self { deadline, reach: deadline.units_left(now) }
    }

    pub fn offset(self, now: Timestamp) -> i64 {
        match self.deadline.wake(now) {
            Wake::At(time) if !self.is_due(now) => signed(time.as_micros().saturating_sub(now.as_micros())),
            _ => -signed(u64::from(self.units_late(now)) * u64::from(UNIT)),
        }
    }

    #[inline(always)]
    pub fn next(self, now: Timestamp, period: u64) -> Self {
        let period = Self::units(period);
        let into_period = self.units_late(now).checked_rem(period).unwrap_or(0);
        let expiry = Self::at(now, 0).deadline.expiry.wrapping_add(period - into_period);
        Self { deadline: WrappingDeadline { expiry }, reach: period }
    }

    #[inline(always)]
    pub fn is_due(self, now: Timestamp) -> bool {
        self.deadline.is_due(now)
    }

    /// A round may last so long that its beat looks pending again. That is then out of reach, and becomes `now`.
    #[inline(always)]
    pub fn unless_stale(self, now: Timestamp) -> Self {
        if self.deadline.units_left(now) > self.reach { Self::at(now, 0) } else { self }
    }

    #[inline(always)]
    fn units_late(self, now: Timestamp) -> u32 {
        Self::at(now, 0).deadline.expiry.wrapping_sub(self.deadline.expiry)
    }

    #[inline(always)]
    fn units(micros: u64) -> u32 {
        micros.div_ceil(UNIT.into()).min(LONGEST_UNITS.into()) as u32
    }
}
