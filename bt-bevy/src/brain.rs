//! The component that holds a tree.

use bevy_ecs::component::Component;
use bt_core::{Status, Timestamp, Wake};

/// One agent's tree. A [`TreePlugin`](crate::TreePlugin) ticks it, and a tree that has ended starts over.
///
/// Removing it, inserting another over it or despawning the entity halts the tree. Ticks mark it as
/// changed only when its [`status`](Self::status) changes.
///
/// ```
/// # use bt_core::prelude::*;
/// bt! { tree Nap { Wait(1s) } }
///
/// let brain = bt_bevy::Brain::new(Nap::new()).with_seed(7);
/// assert_eq!((brain.status(), brain.next_tick()), (None, Wake::Now));
/// ```
#[derive(Component, Clone, Debug, Default)]
pub struct Brain<T: Send + Sync + 'static> {
    pub(crate) tree: T,
    pub(crate) alarm: Alarm,
    pub(crate) random: u64,
    pub(crate) status: Option<Status>,
}

impl<T: Send + Sync + 'static> Brain<T> {
    /// A brain that is due at once.
    pub const fn new(tree: T) -> Self {
        Self { tree, alarm: Alarm::NOW, random: 0, status: None }
    }

    /// Seeds the tree's random nodes. Their draws depend on the seed, which is 0 by default, and on the entity.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { random: seed, ..self }
    }

    /// The tree, for printing and inspection.
    pub fn tree(&self) -> &T {
        &self.tree
    }

    /// What the last tick gave. It is `None` before the first tick, and after a halt.
    pub fn status(&self) -> Option<Status> {
        self.status
    }

    /// When the tree is next ticked.
    pub fn next_tick(&self) -> Wake {
        match self.alarm {
            Alarm::NOW => Wake::Now,
            Alarm::NEVER => Wake::OnEvent,
            Alarm(time) => Wake::At(time),
        }
    }

    /// Ends the tree's sleep, so that it gets the next tick.
    pub fn wake(&mut self) {
        self.alarm = Alarm::NOW;
    }
}

/// A [`Wake`] in half the bytes, which one comparison tests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Alarm(Timestamp);

impl Alarm {
    const NOW: Self = Self(Timestamp::ZERO);
    const NEVER: Self = Self(Timestamp::from_micros(u64::MAX));

    #[inline]
    pub fn is_due(self, now: Timestamp) -> bool {
        self.0 <= now
    }
}

impl From<Wake> for Alarm {
    #[inline]
    fn from(wake: Wake) -> Self {
        match wake {
            Wake::Now => Self::NOW,
            Wake::At(time) => Self(time),
            Wake::OnEvent => Self::NEVER,
        }
    }
}
