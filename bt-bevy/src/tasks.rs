//! The futures of an agent's `async` actions, and the waker that ends its sleep.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Wake, Waker};

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::{ParamBuilder, QueryParamBuilder, ScheduleSystem, SystemParam};
use bevy_ecs::world::DeferredWorld;
use bt_core::__private::leaf::slot::Slot;
use bt_core::task::{AsyncAction, HasSlot, Slots};

use crate::brain::Brain;
use crate::context::Context;
use crate::disabled::allow_disabled;

/// Holds the slots of an agent's `async` actions. The agent sleeps while they wait.
///
/// `S` is one `Heap`, or a struct of them that derives `Slots`. In the context, `&'static mut Tasks<S>` is the agent's
/// part, or the first of a pair.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bevy_time::TimePlugin, bt_bevy::*, bt_core::prelude::*};
/// use bevy_tasks::AsyncComputeTaskPool;
/// use bt_core::task::{Heap, boxed};
///
/// #[action]
/// async fn find_path(goal: u32) -> Option<u32> {
///     AsyncComputeTaskPool::get().spawn(async move { goal.checked_mul(2) }).await
/// }
///
/// #[derive(Component, Blackboard)]
/// struct Keys { steps: u32 }
///
/// type Cx<'a> = Context<'a, &'static mut Tasks<Heap<'static, find_path>>>;
///
/// bt! { tree Traveller for Keys in Cx<'_> { find_path(21, => steps) } }
///
/// let mut app = App::new();
/// app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TreePlugin::<Traveller, Keys, Cx>::new(Update)));
/// let agent = app.world_mut().spawn((Brain::new(Traveller::new()), Keys { steps: 0 }, Tasks::new(boxed!(find_path)))).id();
/// while app.world().get::<Keys>(agent).unwrap().steps != 42 {
///     app.update();
/// }
/// ```
#[derive(Component, Debug)]
#[component(on_insert = give_waker::<S>, on_discard = wake_owners::<S>)]
pub struct Tasks<S: Slots + Send + Sync + 'static> {
    slots: S,
    /// Without one, as before any plugin is added, its actions ask for every tick.
    alarm: Option<Arc<Alarm>>,
}

impl<S: Slots + Send + Sync + 'static> Tasks<S> {
    /// Futures are dropped when their actions end, or with this component.
    pub fn new(slots: S) -> Self {
        Self { slots, alarm: None }
    }

    fn slot_for<Action: AsyncAction>(&mut self, tree: TypeId) -> Slot<'_, Action>
    where
        S: HasSlot<Action>,
    {
        self.alarm.iter().for_each(|alarm| _ = lock(&alarm.trees).insert(tree));
        self.slots.__slot()
    }
}

impl<Action: AsyncAction, T, S: SystemParam, W: SystemParam> HasSlot<Action>
    for Context<'_, &'static mut Tasks<T>, S, W>
where
    T: HasSlot<Action> + Slots + Send + Sync + 'static,
{
    fn __slot(&mut self) -> Slot<'_, Action> {
        self.agent.bypass_change_detection().slot_for((self.brain_type)().tree)
    }
}

impl<Action: AsyncAction, T, A: QueryData, S: SystemParam, W: SystemParam> HasSlot<Action>
    for Context<'_, (&'static mut Tasks<T>, A), S, W>
where
    T: HasSlot<Action> + Slots + Send + Sync + 'static,
{
    fn __slot(&mut self) -> Slot<'_, Action> {
        self.agent.0.bypass_change_detection().slot_for((self.brain_type)().tree)
    }
}

/// By type of tree, the agents whose futures have asked to be polled. A waker has no world to mark them in.
#[derive(Resource, Clone, Debug, Default)]
struct Woken(Arc<Mutex<HashMap<TypeId, HashSet<Entity>>>>);

#[derive(Debug)]
struct Alarm {
    entity: Entity,
    /// Those of the entity's trees that have used a slot.
    trees: Mutex<HashSet<TypeId>>,
    woken: Woken,
}

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        for &tree in lock(&self.trees).iter() {
            lock(&self.woken.0).entry(tree).or_default().insert(self.entity);
        }
    }
}

/// A set is whole even after a panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn give_waker<S: Slots + Send + Sync + 'static>(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    let Some(woken) = world.get_resource::<Woken>().cloned() else { return };
    if let Some(mut tasks) = world.get_mut::<Tasks<S>>(entity) {
        let alarm = Arc::new(Alarm { entity, trees: Mutex::default(), woken });
        tasks.slots.set_waker(Some(&Waker::from(alarm.clone())));
        tasks.alarm = Some(alarm);
    }
}

/// Its futures are about to be dropped, so none would end their agent's sleep.
fn wake_owners<S: Slots + Send + Sync + 'static>(world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    if let Some(alarm) = world.get::<Tasks<S>>(entity).and_then(|tasks| tasks.alarm.as_ref()) {
        alarm.wake_by_ref();
    }
}

/// The system that wakes the agents of `T`. It wakes disabled ones too, as a future asks only once.
pub(crate) fn waking<T: Send + Sync + 'static>(world: &mut World) -> ScheduleConfigs<ScheduleSystem> {
    world.init_resource::<Woken>();
    let parameters = (QueryParamBuilder::new(allow_disabled), ParamBuilder).build_state(world);
    parameters.build_system(wake::<T>).into_configs()
}

fn wake<T: Send + Sync + 'static>(mut brains: Query<&mut Brain<T>>, woken: Option<Res<Woken>>) {
    let entities = woken.and_then(|woken| lock(&woken.0).remove(&TypeId::of::<T>()));
    for entity in entities.into_iter().flatten() {
        if let Ok(mut brain) = brains.get_mut(entity) {
            brain.bypass_change_detection().wake();
        }
    }
}
