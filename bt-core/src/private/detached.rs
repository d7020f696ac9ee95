//! What `behavior3::Delay` and `behavior3::Listen` keep and do.

use core::any::Any;

use super::deadlines::{Kept, Short};
use crate::query::Query;
use crate::{NamedEvent, Status, Timestamp, Wake};

pub const FULL: &str = "every slot of this `Delay` has a pending timer";

/// The events that a tree gives its own listeners.
pub const BEFORE: &str = "treeBeforeTicked";
pub const AFTER: &str = "treeAfterTicked";
pub const INTERRUPTED: &str = "treeInterrupted";
pub const CLEANED: &str = "treeCleaned";

/// The event that follows [`AFTER`].
pub fn ended(status: Status) -> &'static str {
    if status == Status::Success { "treeTickedSuccess" } else { "treeTickedFailure" }
}

/// Timers in the order that they were set, each with its keys. The free slots come last.
#[derive(Clone)]
pub struct Timers<V, const N: usize, Deadline = Timestamp>([Option<(Deadline, V)>; N]);

impl<V, const N: usize, Deadline> Timers<V, N, Deadline> {
    pub const NONE: Self = Self([const { None }; N]);

    pub fn pending(&self) -> impl Iterator<Item = &(Deadline, V)> {
        self.0.iter().map_while(Option::as_ref)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.first().is_none_or(Option::is_none)
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.0.last().is_none_or(Option::is_some)
    }

    pub fn set(&mut self, deadline: Deadline, keys: V) {
        if let Some(slot) = self.0.iter_mut().find(|slot| slot.is_none()) {
            *slot = Some((deadline, keys));
        }
    }

    fn take_first(&mut self, is_due: impl Fn(&Deadline) -> bool) -> Option<V> {
        let at = self.pending().position(|(deadline, _)| is_due(deadline))?;
        let (_, keys) = self.0[at].take()?;
        self.0[at..].rotate_left(1);
        Some(keys)
    }
}

impl<V, const N: usize> Timers<V, N> {
    pub fn take_due(&mut self, now: Timestamp) -> Option<V> {
        self.take_first(|deadline| *deadline <= now)
    }

    pub fn query(&self, query: &mut Query<'_>) {
        self.pending().for_each(|(deadline, _)| query.needs(Wake::At(*deadline)));
    }
}

impl<V, const N: usize, const UNIT: u32> Timers<V, N, Kept<UNIT>> {
    pub fn take_due(&mut self, now: Timestamp) -> Option<V> {
        self.take_first(|deadline| deadline.units_left(now) == 0)
    }

    pub fn query(&self, query: &mut Query<'_>, now: Timestamp) {
        self.pending().for_each(|(deadline, _)| query.needs(deadline.to_wake(now)));
    }

    pub fn visit_deadlines(&mut self, visit: &mut impl FnMut(&mut u32)) {
        self.0.iter_mut().flatten().for_each(|(deadline, _)| visit(&mut deadline.0));
    }
}

/// The event's target as part 0, and then its arguments.
#[inline]
pub fn part<'a>(event: NamedEvent<'a>, part: usize) -> Option<&'a dyn Any> {
    part.checked_sub(1).map_or(event.target, |index| event.args.get(index).copied())
}

#[inline]
pub fn is_among<T: Any + PartialEq>(target: Option<&dyn Any>, wanted: &[T]) -> bool {
    target.and_then(<dyn Any>::downcast_ref).is_some_and(|target| wanted.contains(target))
}

/// A key that part of an event is written to. Rust prefers the inherent method, where the key is an `Option`.
pub struct Receiver<'a, K>(pub &'a mut K);

impl<T: Any + Clone> Receiver<'_, Option<T>> {
    #[inline]
    pub fn receive(self, part: Option<&dyn Any>) {
        *self.0 = part.and_then(<dyn Any>::downcast_ref).cloned();
    }
}

pub trait Receive {
    fn receive(self, part: Option<&dyn Any>);
}

impl<T: Any + Clone> Receive for Receiver<'_, T> {
    #[inline]
    fn receive(self, part: Option<&dyn Any>) {
        if let Some(value) = part.and_then(<dyn Any>::downcast_ref) {
            self.0.clone_from(value);
        }
    }
}
