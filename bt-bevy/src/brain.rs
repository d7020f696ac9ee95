//! The component that holds a tree.

use std::any::type_name;

use bevy_ecs::entity::{ComponentCloneCtx, SourceComponent};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bt_core::__private::PackedWake;
use bt_core::{Status, Wake};

use crate::draws::{Draws, Stream};
use crate::jobs;

/// One agent's tree. A [`TreePlugin`](crate::TreePlugin) ticks it, and a tree that has ended starts over, unless it
/// runs [`once`](Self::once).
///
/// Removing it, inserting another over it or despawning the entity halts the tree. Cloning the entity copies it, if the
/// tree is `Clone`. Ticks mark it as changed only when its [`status`](Self::status) changes.
///
/// ```
/// # use bt_core::prelude::*;
/// bt! { tree Nap { Wait(1s) } }
///
/// let brain = bt_bevy::Brain::new(Nap::new()).with_seed(7);
/// assert_eq!((brain.status(), brain.next_tick()), (None, Wake::Now));
/// ```
#[derive(Component, Clone, Debug, Default)]
#[component(on_add = warn_if_unexpected::<T>, on_discard = clean_up::<T>, clone_behavior = Custom(copy_or_move::<T>))]
pub struct Brain<T: Send + Sync + 'static> {
    pub(crate) tree: T,
    pub(crate) alarm: PackedWake,
    pub(crate) draws: Draws,
    pub(crate) status: Option<Status>,
    pub(crate) runs_once: bool,
}

impl<T: Send + Sync + 'static> Brain<T> {
    /// A brain that is due at once.
    pub const fn new(tree: T) -> Self {
        Self { tree, alarm: PackedWake::NOW, draws: Draws::from_seed(0), status: None, runs_once: false }
    }

    /// Seeds the tree's random nodes. Their draws depend on the seed, which is 0 by default, and on the entity.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { draws: Draws::from_seed(seed), ..self }
    }

    /// Stops for good when the tree ends, and triggers a [`TreeEnded`](crate::TreeEnded), which has an example.
    #[must_use]
    pub fn once(self) -> Self {
        Self { runs_once: true, ..self }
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

    /// Ends the tree's sleep, so that it gets the next tick. One that has run [`once`](Self::once) stays stopped.
    pub fn wake(&mut self) {
        self.alarm = if self.has_stopped() { PackedWake::ON_EVENT } else { PackedWake::NOW };
    }

    #[inline(always)]
    pub(crate) fn has_stopped(&self) -> bool {
        self.runs_once && matches!(self.status, Some(Status::Success | Status::Failure))
    }

    #[inline(always)]
    pub(crate) fn is_running(&self) -> bool {
        self.status == Some(Status::Running)
    }

    /// Logs that the tree is left without its hooks, if it has any to run. It then counts as halted.
    pub(crate) fn abandon(&mut self, entity: Entity, cause: impl std::fmt::Display) {
        if self.is_running() {
            let tree = type_name::<T>();
            log::warn!(target: "bt", "no `halt` or `stop` hook runs for the `{tree}` of {entity}: {cause}");
            self.status = None;
        }
    }
}

/// Says that a plugin ticks the trees of type `T`, or that the lack of one has been logged.
#[derive(Resource)]
pub(crate) struct Expected<T: 'static> {
    /// A component cannot tell whether its `T` is `Clone`, but the plugin can ask the tree.
    pub try_clone: fn(&T) -> Option<T>,
}

fn warn_if_unexpected<T: 'static>(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if !world.contains_resource::<Expected<T>>() {
        world.commands().queue(move |world: &mut World| {
            if !world.contains_resource::<Expected<T>>() {
                let tree = type_name::<T>();
                log::warn!(target: "bt", "nothing ticks the `Brain` of {entity}: add a `TreePlugin` for `{tree}`");
                world.insert_resource(Expected::<T> { try_clone: |_| None });
            }
        });
    }
}

/// Bevy runs this after the plugin's observer, so a tree that still runs is one that the observer could not reach.
fn clean_up<T: Send + Sync + 'static>(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(mut brain) = world.get_mut::<Brain<T>>(entity) {
        brain.bypass_change_detection().abandon(entity, "it lacks its blackboard or a component of its context");
    }
    jobs::cancel_all::<T>(&mut world, entity);
    if world.get::<Stream<T>>(entity).is_some() {
        world.commands().entity(entity).try_remove::<Stream<T>>();
    }
}

/// Both need the world, which Bevy lends only afterwards.
fn copy_or_move<T: Send + Sync + 'static>(_: &SourceComponent<'_>, cloning: &mut ComponentCloneCtx<'_, '_>) {
    let source = cloning.source();
    let target = cloning.target();
    let is_moved = cloning.moving();
    cloning.queue_deferred(move |world, _| {
        let brain = match is_moved {
            true => world.get_entity_mut(source).ok().and_then(|mut source| source.take::<Brain<T>>()),
            false => copy(world, source),
        };
        if let (Some(mut brain), Ok(mut target)) = (brain, world.get_entity_mut(target)) {
            // What it waited for, such as a job, belongs to the other entity.
            brain.wake();
            target.insert(brain);
        }
    });
}

fn copy<T: Send + Sync + 'static>(world: &World, source: Entity) -> Option<Brain<T>> {
    let brain = world.get::<Brain<T>>(source)?;
    let Some(tree) = world.get_resource::<Expected<T>>().and_then(|plugin| (plugin.try_clone)(&brain.tree)) else {
        let tree = type_name::<T>();
        log::warn!(target: "bt", "the `Brain` of {source} is not copied: `{tree}` is not known to be `Clone`");
        return None;
    };
    Some(Brain { tree, ..*brain })
}
