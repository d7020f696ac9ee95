//! The trait that runs a tree.

use core::any::Any;
use core::cell::Cell;

use crate::event::NamedEvent;
use crate::observer::Observer;
use crate::query::{Command, Query};
use crate::status::{Status, Wake};

/// One agent's tree, compiled or loaded, over the blackboard `B` and the context `C`.
///
/// Dropping a tree runs no hook, so halt it first if its actions hold anything.
///
/// ```
/// # use bt_core::prelude::*;
/// struct Knock;
///
/// let mut door = bt! { Once< WaitFor::<Knock> > };
/// assert_eq!(door.tick(&mut (), &mut ()), Status::Running);
/// assert_eq!(door.next_tick(&mut (), &mut ()), Wake::OnEvent);
/// assert!(door.send(&Knock, &mut (), &mut ()));
/// assert_eq!(door.tick(&mut (), &mut ()), Status::Success);
///
/// door.halt(&mut (), &mut ());
/// assert_eq!(door.tick(&mut (), &mut ()), Status::Failure);
/// door.reset(&mut (), &mut ());
/// assert_eq!(door.tick(&mut (), &mut ()), Status::Running);
/// ```
#[allow(unused_variables)]
pub trait Tree<B, C> {
    /// Runs the tree until it ends or waits. A tree that has ended starts over.
    fn tick(&mut self, blackboard: &mut B, cx: &mut C) -> Status;

    /// Stops what is running, and keeps memory.
    fn halt(&mut self, blackboard: &mut B, cx: &mut C);

    /// Halts, then forgets memory and `let` keys.
    fn reset(&mut self, blackboard: &mut B, cx: &mut C);

    /// Gives `event` to each running `Listen` and `WaitFor` of its type, from left to right, and
    /// says whether there was any. Nothing is queued: a [`Driver`](crate::task::Driver) feeds a tree from a queue.
    ///
    /// Pass a boxed event as `&*boxed`: `&boxed` is an event of the type `Box<dyn Any>`, which nothing hears.
    fn send(&mut self, event: &dyn Any, blackboard: &mut B, cx: &mut C) -> bool {
        false
    }

    /// Gives `event` to each `behavior3::Listen` and running `behavior3::WaitForEvent` that wants it, and says
    /// whether there was any. [`NamedEvent`] has an example.
    fn dispatch(&mut self, event: NamedEvent<'_>, blackboard: &mut B, cx: &mut C) -> bool {
        Query::dispatch(event, |query| self.__observe(Command::Query(query), blackboard, cx, &mut Nobody))
    }

    /// When the tree next needs a tick. Skipping the ticks before that changes nothing that its leaves see.
    ///
    /// The answer stands until the next `tick`, `halt`, `reset`, `send` or `dispatch`, or until the
    /// [waker](crate::task::Slots::set_waker) of an `async` action is woken. A tree that is not running, or that polls
    /// anything, such as a reactive `Check`, says [`Wake::Now`].
    fn next_tick(&mut self, blackboard: &mut B, cx: &mut C) -> Wake {
        Wake::Now
    }

    /// Runs one of the other methods, and tells `observer` what each node does.
    #[doc(hidden)]
    fn __observe(
        &mut self,
        command: Command<'_, '_>,
        blackboard: &mut B,
        cx: &mut C,
        observer: &mut dyn Observer,
    ) -> Status {
        match command {
            Command::Tick => return self.tick(blackboard, cx),
            Command::Halt => self.halt(blackboard, cx),
            Command::Reset => self.reset(blackboard, cx),
            Command::Query(query @ Query::Wake(_)) => query.needs(self.next_tick(blackboard, cx)),
            Command::Query(Query::Send { event, heard }) => *heard = self.send(*event, blackboard, cx),
            // The default `dispatch` calls this method, so calling it back would never end.
            Command::Query(Query::Named { .. }) => {}
            // Only the nodes of one tree ask it of each other.
            Command::Query(Query::Uninterruptible(_)) => {}
        }
        Status::Success
    }

    /// Runs one of the other methods, and sets `wrote` if it may have written to the blackboard.
    #[doc(hidden)]
    fn __note_writes(&mut self, command: Command<'_, '_>, blackboard: &mut B, cx: &mut C, wrote: &Cell<bool>) -> Status
    where
        Self: Sized,
    {
        wrote.set(true);
        match command {
            Command::Query(Query::Named { event, heard }) => *heard = self.dispatch(*event, blackboard, cx),
            command => return self.__observe(command, blackboard, cx, &mut Nobody),
        }
        Status::Success
    }

    /// A clone, if the tree is known to be `Clone`.
    #[doc(hidden)]
    fn __try_clone(&self) -> Option<Self>
    where
        Self: Sized,
    {
        None
    }
}

struct Nobody;

impl Observer for Nobody {}
