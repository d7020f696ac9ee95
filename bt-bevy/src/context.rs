//! What leaves see of the world.

use std::fmt;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use bt_core::{Blackboard, Clock, Globals, Logger, RandomBits, Timestamp};

use crate::draws::Draws;
use crate::jobs::Jobs;
use crate::waking::BrainType;

/// The context of a tree in Bevy. It is a [`Clock`], a source of [`RandomBits`] and a [`Logger`].
///
/// `A` is what the tree uses of its own entity, as in a `Query`. `S` is what all agents read: any
/// read-only system parameter, with `'static` for its lifetimes.
///
/// `W` is any system parameter at all, such as a `ResMut`, a mutable query of other entities or a `MessageWriter`. Agents
/// that have one tick in turn, in the order in which they got their blackboards. If it is `ResMut<'static, G>`, or a pair
/// that starts with that, the fields of the blackboard `G` are the `global` keys.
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
///
/// // Agents with this context tick in turn.
/// type Turn<'a> = bt_bevy::Context<'a, (), (), ResMut<'static, Wind>>;
///
/// #[action]
/// fn blow(cx: &mut Turn<'_>) { cx.serial.0 += 1.0 }
/// ```
pub struct Context<'a, A: QueryData + 'static = (), S: SystemParam + 'static = (), W: SystemParam + 'static = ()> {
    /// The agent's entity.
    pub entity: Entity,
    /// The agent's components.
    pub agent: A::Item<'a, 'a>,
    /// Resources and queries that all agents read.
    pub shared: &'a S::Item<'a, 'a>,
    /// What agents take turns at.
    pub serial: W::Item<'a, 'a>,
    /// The schedule's time, which is `Time<Fixed>` in `FixedUpdate`.
    pub time: &'a Time,
    pub(crate) now: Timestamp,
    pub(crate) draws: Draws,
    pub(crate) stream: u64,
    pub(crate) commands: &'a ParallelCommands<'a, 'a>,
    pub(crate) jobs: Option<&'a Jobs>,
    pub(crate) brain_type: fn() -> BrainType,
}

impl<A: QueryData, S: SystemParam, W: SystemParam> Context<'_, A, S, W> {
    /// Lends `Commands`, which are applied once all agents have ticked.
    ///
    /// One agent's commands keep their order. Between agents that tick in parallel, it depends on the threads.
    ///
    /// # Panics
    /// If `queue` calls this method again.
    pub fn commands<R>(&self, queue: impl FnOnce(Commands<'_, '_>) -> R) -> R {
        self.commands.command_scope(queue)
    }
}

impl<A: QueryData, S: SystemParam, W: SystemParam> Clock for Context<'_, A, S, W> {
    #[inline]
    fn now(&self) -> Timestamp {
        self.now
    }
}

impl<A: QueryData, S: SystemParam, W: SystemParam> RandomBits for Context<'_, A, S, W> {
    #[inline]
    fn random_bits(&mut self) -> u32 {
        self.draws.next(self.stream)
    }
}

impl<A: QueryData, S: SystemParam, W: SystemParam> Logger for Context<'_, A, S, W> {}

impl<A: QueryData, S: SystemParam, G> Globals for Context<'_, A, S, ResMut<'static, G>>
where
    G: Resource<Mutability = Mutable> + Blackboard,
{
    type Keys = G;

    #[inline]
    fn globals(&mut self) -> &mut G {
        &mut self.serial
    }
}

impl<A: QueryData, S: SystemParam, G, W: SystemParam> Globals for Context<'_, A, S, (ResMut<'static, G>, W)>
where
    G: Resource<Mutability = Mutable> + Blackboard,
{
    type Keys = G;

    #[inline]
    fn globals(&mut self) -> &mut G {
        &mut self.serial.0
    }
}

impl<A: QueryData, S: SystemParam> Globals for Context<'_, A, S> {
    type Keys = ();

    #[inline]
    fn globals(&mut self) -> &mut () {
        &mut self.serial
    }
}

impl<A: QueryData, S: SystemParam, W: SystemParam> fmt::Debug for Context<'_, A, S, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("entity", &self.entity).field("now", &self.now).finish_non_exhaustive()
    }
}
