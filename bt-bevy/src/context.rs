//! What leaves see of the world.

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bevy_time::Time;
use bt_core::{Clock, Logger, RandomBits, Timestamp};

/// The context of a tree in Bevy. It is a [`Clock`], a source of [`RandomBits`] and a [`Logger`].
///
/// `A` is what the tree uses of its own entity, as in a `Query`. `S` is what all agents read: any
/// read-only system parameter, with `'static` for its lifetimes.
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
pub struct Context<'a, A: QueryData + 'static = (), S: SystemParam + 'static = ()> {
    /// The agent's entity.
    pub entity: Entity,
    /// The agent's components.
    pub agent: A::Item<'a, 'a>,
    /// Resources and queries that all agents read.
    pub shared: &'a S::Item<'a, 'a>,
    /// The schedule's time, which is `Time<Fixed>` in `FixedUpdate`.
    pub time: &'a Time,
    pub(crate) now: Timestamp,
    pub(crate) random: u64,
    pub(crate) commands: &'a ParallelCommands<'a, 'a>,
}

impl<A: QueryData, S: SystemParam> Context<'_, A, S> {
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

impl<A: QueryData, S: SystemParam> Clock for Context<'_, A, S> {
    #[inline]
    fn now(&self) -> Timestamp {
        self.now
    }
}

impl<A: QueryData, S: SystemParam> RandomBits for Context<'_, A, S> {
    #[inline]
    fn random_bits(&mut self) -> u32 {
        // Agents with one seed must not act in step, so each entity shifts the stream far from its neighbours'.
        let shift = self.entity.to_bits().wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mut generator = fastrand::Rng::with_seed(self.random.wrapping_add(shift));
        let bits = generator.u32(..);
        self.random = generator.get_seed().wrapping_sub(shift);
        bits
    }
}

impl<A: QueryData, S: SystemParam> Logger for Context<'_, A, S> {}
