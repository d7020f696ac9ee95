//! Reaching one of an entity's brains, as to wake it, without knowing its tree's type.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::brain::Brain;

/// Which of an entity's brains something belongs to.
#[derive(Clone, Copy)]
pub(crate) struct BrainType {
    pub tree: TypeId,
    wake: fn(&mut DeferredWorld<'_>, Entity),
    has_ticked: fn(&World, Entity) -> bool,
}

impl BrainType {
    pub fn of<T: Send + Sync + 'static>() -> Self {
        Self { tree: TypeId::of::<T>(), wake: wake::<T>, has_ticked: has_ticked::<T> }
    }

    /// Whether `entity` has this brain, and it has been ticked since it was inserted or halted.
    pub fn has_ticked(self, world: &World, entity: Entity) -> bool {
        (self.has_ticked)(world, entity)
    }

    /// Wakes this brain of `entity`, even if that is disabled. Does nothing if either has gone.
    pub fn wake(self, world: &mut DeferredWorld<'_>, entity: Entity) {
        (self.wake)(world, entity);
    }
}

fn has_ticked<T: Send + Sync + 'static>(world: &World, entity: Entity) -> bool {
    world.get::<Brain<T>>(entity).is_some_and(|brain| brain.status.is_some())
}

fn wake<T: Send + Sync + 'static>(world: &mut DeferredWorld<'_>, entity: Entity) {
    if let Some(mut brain) = world.get_mut::<Brain<T>>(entity) {
        brain.bypass_change_detection().wake();
    }
}
