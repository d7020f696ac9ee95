//! What leaves see of the world.

use std::fmt;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use bt_core::{Blackboard, Clock, Globals, Logger, RandomBits, Timestamp};

use crate::draws::Draws;

/// The context of a tree in Bevy. It is a [`Clock`], a source of [`RandomBits`] and a [`Logger`].
///
/// `A` is what the tree uses of its own entity, as in a `Query`. `S` is what all agents read: any
/// read-only system parameter, with `'static` for its lifetimes.
///
/// `G` is a `ResMut<'static, _>` of the resource whose fields are the `global` keys, which leaves
/// reach through [`Globals`]. Agents that have one tick in turn, on one thread.
///
/// ```
/// # use {bevy_ecs::prelude::*, bt_core::prelude::*};
/// #[derive(Component)]
/// struct Position(f32);
///
/// #[derive(Resource)]
/// struct Wind(f32);
///
/// type Cx<'a> = bt_bevy::Context<'a, &'static mut Position, Res<'static, Wind>>;
///
/// #[action]
/// fn drift(cx: &mut Cx<'_>) {
///     cx.agent.0 += cx.shared.0 * cx.time.delta_secs();
///     if cx.agent.0 > 100.0 {
///         cx.commands(|mut commands| commands.entity(cx.entity).despawn());
///     }
/// }
/// ```
pub struct Context<'a, A: QueryData + 'static = (), S: SystemParam + 'static = (), G: SystemParam + 'static = ()> {
    /// The agent's entity.
    pub entity: Entity,
    /// The agent's components.
    pub agent: A::Item<'a, 'a>,
    /// Resources and queries that all agents read.
    pub shared: &'a S::Item<'a, 'a>,
    /// The schedule's time, which is `Time<Fixed>` in `FixedUpdate`.
    pub time: &'a Time,
    pub(crate) globals: G::Item<'a, 'a>,
    pub(crate) now: Timestamp,
    pub(crate) draws: Draws,
    pub(crate) commands: &'a ParallelCommands<'a, 'a>,
}

impl<A: QueryData, S: SystemParam, G: SystemParam> Context<'_, A, S, G> {
    /// Lends `Commands`, which are applied once all agents have ticked.
    ///
    /// One agent's commands keep their order. The order between agents depends on the threads.
    ///
    /// # Panics
    /// If `queue` calls this method again.
    pub fn commands<R>(&self, queue: impl FnOnce(Commands<'_, '_>) -> R) -> R {
        self.commands.command_scope(queue)
    }
}

impl<A: QueryData, S: SystemParam, G: SystemParam> Clock for Context<'_, A, S, G> {
    #[inline]
    fn now(&self) -> Timestamp {
        self.now
    }
}

impl<A: QueryData, S: SystemParam, G: SystemParam> RandomBits for Context<'_, A, S, G> {
    #[inline]
    fn random_bits(&mut self) -> u32 {
        self.draws.next(self.entity)
    }
}

impl<A: QueryData, S: SystemParam, G: SystemParam> Logger for Context<'_, A, S, G> {}

impl<A: QueryData, S: SystemParam, G> Globals for Context<'_, A, S, ResMut<'static, G>>
where
    G: Resource<Mutability = Mutable> + Blackboard,
{
    type Keys = G;

    #[inline]
    fn globals(&mut self) -> &mut G {
        &mut self.globals
    }
}

impl<A: QueryData, S: SystemParam> Globals for Context<'_, A, S> {
    type Keys = ();

    #[inline]
    fn globals(&mut self) -> &mut () {
        &mut self.globals
    }
}

impl<A: QueryData, S: SystemParam, G: SystemParam> fmt::Debug for Context<'_, A, S, G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("entity", &self.entity).field("now", &self.now).finish_non_exhaustive()
    }
}
