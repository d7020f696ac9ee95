//! What a tree with a `deadline_unit` does with its deadlines.
//!
//! A running node has a [`WrappingDeadline`], which every tick looks at. Memory has a [`Kept`] one, which no node may
//! look at for many wraps. So the outermost tree retires those that are due before it runs any node.

use core::time::Duration;

use super::leaf::NodeType;
use super::walk::Request;
use crate::packed_wake::PackedWake;
use crate::query::{Command, Query};
use crate::wrapping_deadline::{LONGEST_UNITS, OVERDUE_UNITS, time_after};
use crate::{Timestamp, Wake, WrappingDeadline};

/// The longest sleep while memory holds a deadline. The other half of the time for retiring it allows for a late tick.
const RETIRING_UNITS: u32 = OVERDUE_UNITS / 2;

/// The value of a running node's field before the node is entered.
pub const fn unused<const UNIT: u32>() -> WrappingDeadline<UNIT> {
    WrappingDeadline { expiry: 0 }
}

/// A deadline in memory: the bits of a [`WrappingDeadline`], or 0 once it is due. Nodes ask only whether it is set.
#[derive(Clone, Copy)]
pub struct Kept<const UNIT: u32>(pub u32);

impl<const UNIT: u32> Kept<UNIT> {
    pub const NONE: Self = Self(0);

    /// One deadline in 2³² would be 0, and comes a unit later. A flag beside each would double its size.
    #[inline(always)]
    pub fn after(now: Timestamp, micros: u64) -> Self {
        if micros == 0 { Self::NONE } else { Self(WrappingDeadline::<UNIT>::after(now, micros).expiry.max(1)) }
    }

    #[inline(always)]
    pub fn is_set(self) -> bool {
        self.0 != 0
    }
}

/// Either kind of 32-bit deadline.
pub trait Short: Copy {
    const UNIT: u32;

    fn units_left(self, now: Timestamp) -> u32;

    #[inline(always)]
    fn to_wake(self, now: Timestamp) -> Wake {
        wake_after(now, self.units_left(now), Self::UNIT)
    }
}

impl<const UNIT: u32> Short for WrappingDeadline<UNIT> {
    const UNIT: u32 = UNIT;

    #[inline(always)]
    fn units_left(self, now: Timestamp) -> u32 {
        Self::units_left(self, now)
    }
}

impl<const UNIT: u32> Short for Kept<UNIT> {
    const UNIT: u32 = UNIT;

    #[inline(always)]
    fn units_left(self, now: Timestamp) -> u32 {
        if self.is_set() { WrappingDeadline::<UNIT> { expiry: self.0 }.units_left(now) } else { 0 }
    }
}

#[inline(always)]
fn wake_after(now: Timestamp, units: u32, unit: u32) -> Wake {
    if units == 0 { Wake::Now } else { Wake::At(time_after(now, units, unit)) }
}

#[inline(always)]
fn retire<T: NodeType, const UNIT: u32>(memory: &mut T::Memory, now: Timestamp) {
    T::visit_deadlines(memory, &mut |expiry| {
        if (WrappingDeadline::<UNIT> { expiry: *expiry }).is_due(now) {
            *expiry = 0;
        }
    });
}

#[inline(always)]
fn keeps_any<T: NodeType>(memory: &mut T::Memory) -> bool {
    let mut any = 0;
    T::visit_deadlines(memory, &mut |expiry| any |= *expiry);
    any != 0
}

/// What the outermost tree does before a command, which it gives back.
#[inline(always)]
pub fn prepare<'a, 'e, T: NodeType, const UNIT: u32>(
    mut command: Command<'a, 'e>,
    memory: &mut T::Memory,
    now: Timestamp,
) -> Command<'a, 'e> {
    match &mut command {
        Command::Query(query @ Query::Wake(_)) if keeps_any::<T>(memory) => {
            query.needs(wake_after(now, RETIRING_UNITS, UNIT));
        }
        Command::Query(Query::Wake(_)) => {}
        _ => retire::<T, UNIT>(memory, now),
    }
    command
}

/// The walk of `next_tick`. It compares the time that is left in 32 bits, where a [`Query`] compares times in 64.
pub struct Sleep<const UNIT: u32> {
    now: Timestamp,
    /// The least so far, or `u32::MAX`.
    units: u32,
    /// What leaves and subtrees have answered.
    query: Query<'static>,
}

impl<const UNIT: u32> Sleep<UNIT> {
    #[inline(always)]
    pub fn new<T: NodeType>(memory: &mut T::Memory, now: Timestamp) -> Self {
        let units = if keeps_any::<T>(memory) { RETIRING_UNITS } else { u32::MAX };
        Self { now, units, query: Query::Wake(PackedWake::ON_EVENT) }
    }

    #[inline(always)]
    pub fn wake(mut self) -> Wake {
        let own = if self.units == u32::MAX { Wake::OnEvent } else { wake_after(self.now, self.units, UNIT) };
        if let Query::Wake(PackedWake::ON_EVENT) = self.query {
            return own;
        }
        self.query.needs(own);
        if let Query::Wake(soonest) = self.query { soonest.unpack() } else { Wake::Now }
    }
}

impl<const UNIT: u32> Request<'static> for Sleep<UNIT> {
    const HALTS: bool = false;

    #[inline(always)]
    fn query(&mut self) -> Option<&mut Query<'static>> {
        Some(&mut self.query)
    }

    #[inline(always)]
    fn needs(&mut self, wake: Wake) {
        if let Wake::Now = wake { self.units = 0 } else { self.query.needs(wake) }
    }

    #[inline(always)]
    fn needs_deadline(&mut self, deadline: impl Short, _: impl FnOnce() -> Timestamp) {
        self.units = self.units.min(deadline.units_left(self.now));
    }

    #[inline(always)]
    fn after_leaf(&mut self) {
        // A longer unit could not hold a leaf's time exactly.
        let (1, Query::Wake(answered)) = (UNIT, &mut self.query) else { return };
        // The optimiser can see that this holds for a `WrappingDeadline`, and then drops all 64-bit arithmetic.
        let micros = answered.0.wrapping_sub(self.now.as_micros());
        if *answered != PackedWake::ON_EVENT && micros < u64::from(u32::MAX) {
            self.units = self.units.min(micros as u32);
            *answered = PackedWake::ON_EVENT;
        } else if *answered == PackedWake::NOW {
            self.units = 0;
            *answered = PackedWake::ON_EVENT;
        }
    }
}

/// The first memory of a node in a tree that has this unit.
pub const fn first_memory<L: NodeType, const UNIT: u32>() -> L::Memory {
    assert!(!L::IS_TREE || L::DEADLINE_UNIT == UNIT, "a subtree needs the `deadline_unit` of the tree that runs it");
    L::FIRST_MEMORY
}

/// [`NodeType::MEMORY`] of a tree that has a unit. Only scripts and trees without one ask for that, and they would
/// retire none of its deadlines. Refusing them here costs all other trees nothing.
pub const fn refuse_as_subtree<Memory>() -> Memory {
    panic!("a tree with a `deadline_unit` can be a subtree only of a compiled tree with the same unit")
}

/// A duration that is a constant. Traits cannot be called in one.
pub struct Constant<T>(pub T);

impl Constant<Duration> {
    pub const fn micros(self) -> u128 {
        self.0.as_micros()
    }
}

impl Constant<f64> {
    pub const fn micros(self) -> u128 {
        Timestamp::from_secs_f64(self.0).as_micros() as u128
    }
}

impl Constant<f32> {
    pub const fn micros(self) -> u128 {
        Constant(self.0 as f64).micros()
    }
}

/// Whether a wait is never cut short, wherever in a unit it starts.
pub const fn fits(micros: u128, unit: u32) -> bool {
    micros <= (LONGEST_UNITS as u128 - 1) * unit as u128
}
