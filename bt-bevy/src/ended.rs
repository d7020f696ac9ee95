//! The result of a tree that runs once.

use std::any::TypeId;

use bevy_ecs::prelude::*;
use bt_core::Status;

/// Triggered on an entity whose tree runs [`once`](crate::Brain::once), after the commands of its last tick.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::TimePlugin, bt_bevy::*, bt_core::prelude::*};
/// # #[derive(Component)]
/// # struct Keys;
/// bt! { tree Errand for Keys { Succeed } }
///
/// # let mut app = App::new();
/// # app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TreePlugin::<Errand, Keys, Context>::new(Update)));
/// app.add_observer(|ended: On<TreeEnded>, mut commands: Commands| {
///     if ended.is::<Errand>() && ended.status == Status::Success {
///         commands.entity(ended.entity).despawn();
///     }
/// });
/// let runner = app.world_mut().spawn((Brain::new(Errand::new()).once(), Keys)).id();
/// app.update();
/// assert!(app.world().get_entity(runner).is_err());
/// ```
#[derive(EntityEvent, Clone, Copy, Debug)]
pub struct TreeEnded {
    /// The agent.
    pub entity: Entity,
    /// `Success` or `Failure`.
    pub status: Status,
    tree: TypeId,
}

impl TreeEnded {
    /// Whether it was a `Brain<T>` that ended.
    pub fn is<T: 'static>(&self) -> bool {
        self.tree == TypeId::of::<T>()
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn trigger<T: 'static>(commands: &ParallelCommands<'_, '_>, entity: Entity, status: Status) {
        commands.command_scope(|mut commands| commands.trigger(Self { entity, status, tree: TypeId::of::<T>() }));
    }
}
