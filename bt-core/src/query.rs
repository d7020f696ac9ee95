//! What can be asked of a whole tree, in either back end. Only `__private` exports it.
#![allow(missing_docs, missing_debug_implementations)]

use core::any::Any;

use crate::event::NamedEvent;
use crate::packed_wake::PackedWake;
use crate::status::{Status, Wake};

pub enum Command<'a, 'e> {
    Tick,
    Halt,
    Reset,
    Query(&'a mut Query<'e>),
}

/// A visit to the running nodes, from left to right, that leaves them running.
pub enum Query<'e> {
    /// The soonest tick that any node needs so far.
    Wake(PackedWake),
    Send {
        event: &'e dyn Any,
        heard: bool,
    },
    Named {
        event: NamedEvent<'e>,
        heard: bool,
    },
    /// Whether any node so far is a `builtin::Uninterruptible`.
    Uninterruptible(bool),
}

impl<'e> Query<'e> {
    #[inline(always)]
    pub fn wake(visit: impl FnOnce(&mut Self) -> Status) -> Wake {
        let mut query = Self::Wake(PackedWake::ON_EVENT);
        visit(&mut query);
        if let Self::Wake(soonest) = query { soonest.unpack() } else { Wake::Now }
    }

    #[inline(always)]
    pub fn send(event: &'e dyn Any, visit: impl FnOnce(&mut Self) -> Status) -> bool {
        let mut query = Self::Send { event, heard: false };
        visit(&mut query);
        matches!(query, Self::Send { heard: true, .. })
    }

    #[inline(always)]
    pub fn dispatch(event: NamedEvent<'e>, visit: impl FnOnce(&mut Self) -> Status) -> bool {
        let mut query = Self::Named { event, heard: false };
        visit(&mut query);
        matches!(query, Self::Named { heard: true, .. })
    }

    /// One of the events that a tree gives its own listeners.
    #[inline(always)]
    pub fn own(name: &'e str) -> Self {
        Self::Named { event: NamedEvent::new(name), heard: false }
    }

    /// The event, if it has this name and its target is `wanted`. It then counts as heard.
    #[inline(always)]
    pub fn hear_named(&mut self, name: &str, wanted: impl FnOnce(Option<&dyn Any>) -> bool) -> Option<NamedEvent<'e>> {
        let Self::Named { event, heard } = self else { return None };
        (event.name == name && wanted(event.target)).then_some(*event).inspect(|_| *heard = true)
    }

    #[inline(always)]
    pub fn needs(&mut self, wake: Wake) {
        if let Self::Wake(soonest) = self {
            // Packing `wake` first and then taking the lesser costs firmware 20 bytes.
            match wake {
                Wake::Now => *soonest = PackedWake::NOW,
                Wake::At(time) => soonest.0 = time.as_micros().min(soonest.0),
                Wake::OnEvent => {}
            }
        }
    }

    #[inline(always)]
    pub fn meet_uninterruptible(&mut self) {
        if let Self::Uninterruptible(met) = self {
            *met = true;
        }
    }

    #[inline(always)]
    pub fn met_uninterruptible(&self) -> bool {
        matches!(self, Self::Uninterruptible(true))
    }

    /// The event, if this is a `send` of an `E` that is `wanted`. It then counts as heard.
    #[inline(always)]
    pub fn hear<E: Any>(&mut self, wanted: impl FnOnce(&E) -> bool) -> Option<&'e E> {
        self.event()?.downcast_ref().filter(|event| wanted(event)).inspect(|_| self.mark_heard())
    }

    /// The event, if this is a `send`.
    #[inline(always)]
    pub fn event(&self) -> Option<&'e dyn Any> {
        if let Self::Send { event, .. } = self { Some(*event) } else { None }
    }

    #[inline(always)]
    pub fn mark_heard(&mut self) {
        if let Self::Send { heard, .. } = self {
            *heard = true;
        }
    }
}
