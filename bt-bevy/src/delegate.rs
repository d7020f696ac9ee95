//! The leaf that hands work to systems.

use std::sync::atomic::{AtomicU64, Ordering};

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;
use bt_core::{Action, Status, Tick, Wake};

use crate::context::Context;
use crate::jobs::{self, JobId, Progress};

/// Gives the agent a component for systems to work on, and sleeps until one of them reports through its
/// [`Job`](crate::Job). The component is removed however the run ends.
///
/// It fails if something else removes the component, as another `Delegate` of the same type does when it starts. In an
/// agent that was cloned or restored, it inserts the component afresh.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::TimePlugin, bt_bevy::*, bt_core::prelude::*};
/// # #[derive(Component)]
/// # struct Keys;
/// #[derive(Component, Clone)]
/// struct Wave { frames: u32 }
///
/// fn wave(wavers: Query<(&mut Wave, &Job<Wave>)>, mut commands: Commands) {
///     for (mut wave, job) in wavers {
///         wave.frames -= 1;
///         if wave.frames == 0 {
///             job.succeed(&mut commands);
///         }
///     }
/// }
///
/// bt! { tree Greet for Keys { Delegate::<Wave>(Wave { frames: 2 }) } }
///
/// # let mut app = App::new();
/// # app.add_plugins((TaskPoolPlugin::default(), TimePlugin));
/// app.add_plugins(TreePlugin::<Greet, Keys, Context>::new(Update)).add_systems(Update, wave.after(TickTrees));
/// let greeter = app.world_mut().spawn((Brain::new(Greet::new()), Keys)).id();
/// (0..3).for_each(|_| app.update());
/// assert_eq!(app.world().get::<Brain<Greet>>(greeter).unwrap().status(), Some(Status::Success));
/// ```
#[derive(Action, Debug)]
pub struct Delegate<'a, C: Component + Clone> {
    /// The component, as it is when the run starts.
    component: &'a C,
    #[bt(state)]
    job: Claim,
}

/// The job that a run has begun. A copy or a snapshot has none, as the job stays with the first entity.
#[derive(Debug, Default)]
pub struct Claim(Option<JobId>);

impl Clone for Claim {
    fn clone(&self) -> Self {
        Self(None)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Claim {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_unit()
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Claim {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <()>::deserialize(deserializer).map(|()| Self(None))
    }
}

/// Ids are only compared for equality, so it does not matter which thread takes which.
static JOBS_BEGUN: AtomicU64 = AtomicU64::new(0);

impl<C: Component + Clone> Delegate<'_, C> {
    fn progress<A: QueryData, S: SystemParam, W: SystemParam>(&self, cx: &Context<'_, A, S, W>) -> Option<Progress> {
        cx.jobs?.progress(self.job.0?)
    }
}

impl<C: Component + Clone, A: QueryData, S: SystemParam, W: SystemParam> Tick<Context<'_, A, S, W>>
    for Delegate<'_, C>
{
    fn tick(&mut self, cx: &mut Context<'_, A, S, W>) -> Status {
        if let Some(progress) = self.progress(cx) {
            return progress.status();
        }
        let id = *self.job.0.get_or_insert_with(|| JobId(JOBS_BEGUN.fetch_add(1, Ordering::Relaxed)));
        let entity = cx.entity;
        let brain = (cx.brain_type)();
        let component = self.component.clone();
        cx.commands(|mut commands| {
            commands.queue(move |world: &mut World| jobs::begin(world, entity, id, brain, component));
        });
        Status::Running
    }

    fn stop(&mut self, cx: &mut Context<'_, A, S, W>) {
        let entity = cx.entity;
        let id = self.job.0;
        cx.commands(|mut commands| commands.queue(move |world: &mut World| jobs::end::<C>(world, entity, id)));
    }

    fn next_tick(&mut self, cx: &mut Context<'_, A, S, W>) -> Wake {
        let has_ended = self.progress(cx).is_some_and(|progress| progress != Progress::Pending);
        if has_ended || self.job.0.is_none() { Wake::Now } else { Wake::OnEvent }
    }
}
