//! What adds one type of tree to an app.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleConfigs, ScheduleLabel};
use bevy_ecs::system::{ParamBuilder, QueryParamBuilder, ScheduleSystem};
use bt_core::Tree;

use crate::agent_types::{AgentTypes, nothing_serial};
use crate::brain::{Brain, Expected};
use crate::context::Context;
use crate::disabled::allow_disabled;
use crate::systems::{Listeners, dispatch, halt, tick_in_parallel, tick_in_turn};
use crate::tasks;
use crate::turns::Turns;

/// The systems that tick trees. Order your own before or after it, or give it a run condition.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// # fn look_around() {}
/// App::new().add_systems(Update, look_around.before(bt_bevy::TickTrees));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TickTrees;

/// Runs each entity that has a [`Brain<T>`], the blackboard `B`, and the components that the context `C` asks for.
///
/// `B` is a `Component`, `C` is a [`Context`], and `T` is a [`Tree`] of
/// the two. The app needs Bevy's `TimePlugin` and `TaskPoolPlugin`.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bt_bevy::*, bt_core::prelude::*};
/// # #[derive(Component, Blackboard)]
/// # struct Keys { hp: u32 }
/// #[derive(EntityEvent, Clone)]
/// struct Poked { entity: Entity }
///
/// #[derive(Event, Clone)]
/// struct Dawn;
///
/// bt! { tree Sleeper for Keys in Context<'_> { Race[WaitFor::<Poked>, WaitFor::<Dawn>] } }
///
/// let sleepers = TreePlugin::<Sleeper, Keys, Context>::new(FixedUpdate).listen::<Poked>().broadcast::<Dawn>();
/// App::new().add_plugins(sleepers);
/// ```
#[must_use = "it does nothing until it is added to an app"]
pub struct TreePlugin<T, B, C> {
    schedule: InternedScheduleLabel,
    observers: Vec<fn(&mut App)>,
    readers: Vec<Reader>,
    types: PhantomData<fn(T, B, C)>,
}

/// Registers a type of message, and gives the system that reads it.
type Reader = Box<dyn Fn(&mut App) -> ScheduleConfigs<ScheduleSystem> + Send + Sync>;

impl<T, B, C> TreePlugin<T, B, C> {
    /// Ticks the agents that are due on each run of `schedule`, in the set [`TickTrees`].
    pub fn new(schedule: impl ScheduleLabel) -> Self
    where
        // On the function, as rustc words a bound that fails on an `impl` without its cause.
        (T, B, C): AgentTypes,
    {
        Self { schedule: schedule.intern(), observers: Vec::new(), readers: Vec::new(), types: PhantomData }
    }
}

impl<T, B, C> TreePlugin<T, B, C>
where
    (T, B, C): AgentTypes,
{
    /// Gives each triggered `E` to the running `Listen` and `WaitFor` nodes of the entity that it targets.
    pub fn listen<E: EntityEvent>(mut self) -> Self {
        self.observers.push(|app| {
            app.add_observer(|on: On<E>, mut listeners: Listeners<(T, B, C)>| {
                listeners.send(Some(on.event().event_target()), on.event());
            });
        });
        self
    }

    /// Gives each triggered `E` to the running `Listen` and `WaitFor` nodes of every agent.
    pub fn broadcast<E: Event>(mut self) -> Self {
        self.observers.push(|app| {
            app.add_observer(|on: On<E>, mut listeners: Listeners<(T, B, C)>| listeners.send(None, on.event()));
        });
        self
    }

    /// As [`listen`](Self::listen), for each written `M` and the entity that `target` finds in it.
    ///
    /// Messages are given just before the tick, one type after another in the order of these calls.
    pub fn listen_messages<M: Message>(self, target: fn(&M) -> Entity) -> Self {
        self.read(move |message| Some(target(message)))
    }

    /// As [`listen_messages`](Self::listen_messages), for every agent.
    pub fn broadcast_messages<M: Message>(self) -> Self {
        self.read(|_: &M| None)
    }

    fn read<M: Message>(mut self, target: impl Fn(&M) -> Option<Entity> + Copy + Send + Sync + 'static) -> Self {
        self.readers.push(Box::new(move |app| {
            app.add_message::<M>();
            let system = move |mut messages: MessageReader<M>, mut listeners: Listeners<(T, B, C)>| {
                // Like the tick, it waits for the context, and Bevy keeps the messages for a frame more.
                if listeners.can_hear() {
                    messages.read().for_each(|message| listeners.send(target(message), message));
                }
            };
            system.into_configs()
        }));
        self
    }
}

impl<T: 'static, B: 'static, C: 'static> Plugin for TreePlugin<T, B, C>
where
    (T, B, C): AgentTypes,
{
    fn build(&self, app: &mut App) {
        let mut readers: Vec<_> = self.readers.iter().map(|reader| reader(app)).collect();
        readers.push(tasks::waking::<<(T, B, C) as AgentTypes>::Tree>(app.world_mut()));
        let systems = readers.into_iter().rfold(install::<(T, B, C)>(app), |rest, first| (first, rest).chain());
        app.add_systems(self.schedule, systems.in_set(TickTrees));
        self.observers.iter().for_each(|add| add(app));
        #[cfg(feature = "script")]
        crate::script::install(app);
    }

    /// For an `AssetPlugin` that was added after this one.
    #[cfg(feature = "script")]
    fn finish(&self, app: &mut App) {
        crate::script::install(app);
    }
}

impl<T, B, C> fmt::Debug for TreePlugin<T, B, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("TreePlugin");
        fields.field("tree", &type_name::<T>()).field("schedule", &self.schedule).finish_non_exhaustive()
    }
}

/// Adds the observers that every tree needs, and gives the system that ticks it.
fn install<K: AgentTypes>(app: &mut App) -> ScheduleConfigs<ScheduleSystem> {
    let try_clone = <K::Tree as Tree<K::Board, Context<'static, K::Agent, K::Shared, K::Serial>>>::__try_clone;
    app.insert_resource(Expected { try_clone });
    halt_on::<Discard<Brain<K::Tree>>, K>(app.world_mut());
    halt_on::<Remove<K::Board>, K>(app.world_mut());
    app.add_observer(dispatch::<K>);
    if const { K::MAY_BE_PARALLEL } && nothing_serial::<K::Serial>().is_some() {
        return tick_in_parallel::<K>.into_configs();
    }
    Turns::<K::Tree>::install::<K::Board>(app);
    tick_in_turn::<K>.into_configs()
}

fn halt_on<E: EventPattern<Event: EntityEvent>, K: AgentTypes>(world: &mut World) {
    let parameters = (QueryParamBuilder::new(allow_disabled), ParamBuilder).build_state(world);
    world.add_observer(parameters.build_any_system(halt::<E, K>));
}
