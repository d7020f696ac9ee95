//! The component that holds a tree.

use std::any::type_name;
use std::marker::PhantomData;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bt_core::__private::PackedWake;
use bt_core::{Status, Wake};

use crate::draws::Draws;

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
#[component(on_add = warn_if_unexpected::<T>)]
pub struct Brain<T: Send + Sync + 'static> {
    pub(crate) tree: T,
    pub(crate) alarm: PackedWake,
    pub(crate) draws: Draws,
    pub(crate) status: Option<Status>,
}

impl<T: Send + Sync + 'static> Brain<T> {
    /// A brain that is due at once.
    pub const fn new(tree: T) -> Self {
        Self { tree, alarm: PackedWake::NOW, draws: Draws::from_seed(0), status: None }
    }

    /// Seeds the tree's random nodes. Their draws depend on the seed, which is 0 by default, and on the entity.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { draws: Draws::from_seed(seed), ..self }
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
        self.alarm.unpack()
    }

    /// Ends the tree's sleep, so that it gets the next tick.
    pub fn wake(&mut self) {
        self.alarm = PackedWake::NOW;
    }
}

/// Says that a plugin ticks the trees of type `T`, or that the lack of one has been logged.
#[derive(Resource)]
pub(crate) struct Expected<T: 'static>(pub PhantomData<fn(T)>);

fn warn_if_unexpected<T: 'static>(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if !world.contains_resource::<Expected<T>>() {
        world.commands().queue(move |world: &mut World| {
            if !world.contains_resource::<Expected<T>>() {
                let tree = type_name::<T>();
                log::warn!(target: "bt", "nothing ticks the `Brain` of {entity}: add a `TreePlugin` for `{tree}`");
                world.insert_resource(Expected::<T>(PhantomData));
            }
        });
    }
}
