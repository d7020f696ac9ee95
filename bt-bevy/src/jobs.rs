//! The work that [`Delegate`](crate::Delegate) leaves have handed to systems.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;

use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bt_core::Status;

use crate::waking::BrainType;

/// Comes and goes with the component `C` of a [`Delegate`](crate::Delegate).
///
/// It stands for one run of that leaf, so a late report never ends a later run. The first report counts.
///
/// ```
/// # use {bevy_ecs::prelude::*, bt_bevy::Job};
/// #[derive(Component, Clone)]
/// struct Buy { price: u32 }
///
/// fn sell(buyers: Query<(&Buy, &Job<Buy>)>, mut commands: Commands) {
///     for (buy, job) in buyers {
///         if buy.price >= 10 { job.succeed(&mut commands) } else { job.fail(&mut commands) }
///     }
/// }
/// ```
#[derive(Component)]
#[component(immutable, clone_behavior = Ignore)]
pub struct Job<C: Component> {
    entity: Entity,
    id: JobId,
    component: PhantomData<fn(C)>,
}

impl<C: Component> Job<C> {
    /// Removes the component and wakes the agent, whose leaf succeeds.
    pub fn succeed(self, commands: &mut Commands<'_, '_>) {
        commands.queue(move |world: &mut World| self.report(world, Status::Success));
    }

    /// Removes the component and wakes the agent, whose leaf fails.
    pub fn fail(self, commands: &mut Commands<'_, '_>) {
        commands.queue(move |world: &mut World| self.report(world, Status::Failure));
    }

    fn report(self, world: &mut World, status: Status) {
        let Some(mut jobs) = world.get_mut::<Jobs>(self.entity) else { return };
        let is_open = |entry: &&mut Entry| entry.id == self.id && !matches!(entry.progress, Progress::Reported(_));
        let Some(entry) = jobs.0.iter_mut().find(is_open) else { return };
        entry.progress = Progress::Reported(status);
        entry.brain.wake(&mut world.into(), self.entity);
        remove_unless_pending::<C>(world, self.entity);
    }
}

impl<C: Component> Clone for Job<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: Component> Copy for Job<C> {}

impl<C: Component> fmt::Debug for Job<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Job").field("entity", &self.entity).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JobId(pub u64);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Progress {
    Pending,
    /// The component has been taken away. A system that did so itself may yet report.
    Removed,
    Reported(Status),
}

impl Progress {
    pub fn status(self) -> Status {
        match self {
            Self::Pending => Status::Running,
            Self::Removed => Status::Failure,
            Self::Reported(status) => status,
        }
    }
}

/// The jobs of an entity's running leaves. For each type of component, at most one is pending.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Jobs(Vec<Entry>);

#[derive(Clone, Copy)]
struct Entry {
    id: JobId,
    component: TypeId,
    brain: BrainType,
    progress: Progress,
    /// [`end`], for that component.
    end: fn(&mut World, Entity, Option<JobId>),
}

impl Entry {
    fn holds<C: Component>(&self) -> bool {
        self.component == TypeId::of::<C>() && self.progress == Progress::Pending
    }
}

impl Jobs {
    pub fn progress(&self, id: JobId) -> Option<Progress> {
        self.0.iter().find(|entry| entry.id == id).map(|entry| entry.progress)
    }

    fn take(&mut self, id: JobId) -> Option<Entry> {
        let position = self.0.iter().position(|entry| entry.id == id)?;
        Some(self.0.remove(position))
    }
}

/// Says that removals of `C` are observed. Leaves are not registered with the plugin, so the first job sees to that.
#[derive(Resource)]
struct RemovalsObserved<C: Component>(PhantomData<fn(C)>);

pub(crate) fn begin<C: Component>(world: &mut World, entity: Entity, id: JobId, brain: BrainType, component: C) {
    if !world.contains_resource::<RemovalsObserved<C>>() {
        world.insert_resource(RemovalsObserved::<C>(PhantomData));
        world.add_observer(fail_on_removal::<C>);
    }
    // An earlier command of this frame may have halted the tree, and so stopped the leaf already.
    if !brain.has_ticked(world, entity) {
        return;
    }
    // This fails the job that held it, and lets systems see each job as `Added<C>`.
    remove::<C>(world, entity);
    let Ok(mut agent) = world.get_entity_mut(entity) else { return };
    let mut jobs = agent.entry::<Jobs>().or_default().into_mut();
    jobs.take(id);
    jobs.0.push(Entry { id, component: TypeId::of::<C>(), brain, progress: Progress::Pending, end: end::<C> });
    agent.insert((component, Job::<C> { entity, id, component: PhantomData }));
}

/// Forgets a job. A leaf that has none was copied or restored, and the component may have come along with it.
pub(crate) fn end<C: Component>(world: &mut World, entity: Entity, id: Option<JobId>) {
    let may_have_component = id.is_none_or(|id| {
        let entry = world.get_mut::<Jobs>(entity).and_then(|mut jobs| jobs.take(id));
        entry.is_some_and(|entry| !matches!(entry.progress, Progress::Reported(_)))
    });
    if may_have_component {
        remove_unless_pending::<C>(world, entity);
    }
}

/// Ends the jobs of a `Brain<T>` that is going, even if its leaves cannot be stopped.
pub(crate) fn cancel_all<T: 'static>(world: &mut DeferredWorld<'_>, entity: Entity) {
    let entries = world.get::<Jobs>(entity).into_iter().flat_map(|jobs| &jobs.0);
    let own: Vec<Entry> = entries.filter(|entry| entry.brain.tree == TypeId::of::<T>()).copied().collect();
    for entry in own {
        world.commands().queue(move |world: &mut World| (entry.end)(world, entity, Some(entry.id)));
    }
}

/// A reactive node starts its new child before it halts the old one, so the component may be another job's by now.
fn remove_unless_pending<C: Component>(world: &mut World, entity: Entity) {
    if !world.get::<Jobs>(entity).is_some_and(|jobs| jobs.0.iter().any(Entry::holds::<C>)) {
        remove::<C>(world, entity);
    }
}

fn remove<C: Component>(world: &mut World, entity: Entity) {
    if let Ok(mut agent) = world.get_entity_mut(entity) {
        agent.remove::<(C, Job<C>)>();
    }
}

fn fail_on_removal<C: Component>(removed: On<Remove<(C, Job<C>)>>, mut world: DeferredWorld<'_>) {
    let Some(mut jobs) = world.get_mut::<Jobs>(removed.entity) else { return };
    let Some(entry) = jobs.0.iter_mut().find(|entry| entry.holds::<C>()) else { return };
    entry.progress = Progress::Removed;
    entry.brain.wake(&mut world, removed.entity);
}
