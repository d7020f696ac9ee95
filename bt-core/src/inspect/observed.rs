//! A tree that tells an observer what it does.

use core::any::Any;
use core::fmt;

use crate::observer::Observer;
use crate::query::{Command, Query};
use crate::{NamedEvent, Status, Tree, Wake};

/// A tree with an observer, from [`Inspect::observed`](super::Inspect::observed). See [`Observer`] for an example.
pub struct Observed<'a, T> {
    pub(super) tree: &'a mut T,
    pub(super) observer: &'a mut dyn Observer,
}

impl<T: fmt::Debug> fmt::Debug for Observed<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tree.fmt(f)
    }
}

impl<B, C, T: Tree<B, C>> Tree<B, C> for Observed<'_, T> {
    fn tick(&mut self, blackboard: &mut B, cx: &mut C) -> Status {
        self.tree.__observe(Command::Tick, blackboard, cx, self.observer)
    }

    fn halt(&mut self, blackboard: &mut B, cx: &mut C) {
        self.tree.__observe(Command::Halt, blackboard, cx, self.observer);
    }

    fn reset(&mut self, blackboard: &mut B, cx: &mut C) {
        self.tree.__observe(Command::Reset, blackboard, cx, self.observer);
    }

    fn send(&mut self, event: &dyn Any, blackboard: &mut B, cx: &mut C) -> bool {
        Query::send(event, |query| self.tree.__observe(Command::Query(query), blackboard, cx, self.observer))
    }

    fn dispatch(&mut self, event: NamedEvent<'_>, blackboard: &mut B, cx: &mut C) -> bool {
        Query::dispatch(event, |query| self.tree.__observe(Command::Query(query), blackboard, cx, self.observer))
    }

    fn next_tick(&mut self, blackboard: &mut B, cx: &mut C) -> Wake {
        self.tree.next_tick(blackboard, cx)
    }
}
