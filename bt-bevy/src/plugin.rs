//! The systems and observers of one type of tree.

use std::any::{Any, type_name};
use std::fmt;
use std::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleConfigs, ScheduleLabel};
use bevy_ecs::system::ScheduleSystem;
use bt_core::__private::command::Query as Ask;

use crate::agent::Agent;
use crate::agent_types::AgentTypes;
use crate::agents::Agents;
use crate::brain::{Brain, Expected};
use crate::dispatch::Dispatch;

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
/// `B` is a `Component`, `C` is a [`Context`](crate::Context), and `T` is a [`Tree`](bt_core::Tree) of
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
            app.add_observer(|on: On<E>, mut agents: Agents<(T, B, C)>| {
                agents.one(on.event().event_target(), send(on.event()));
            });
        });
        self
    }

    /// Gives each triggered `E` to the running `Listen` and `WaitFor` nodes of every agent.
    pub fn broadcast<E: Event>(mut self) -> Self {
        self.observers.push(|app| {
            app.add_observer(|on: On<E>, mut agents: Agents<(T, B, C)>| agents.each(send(on.event())));
        });
        self
    }

    /// As [`listen`](Self::listen), for each written `M` and the entity that `target` finds in it.
    ///
    /// Messages are given just before the tick, one type after another in the order of these calls.
    pub fn listen_messages<M: Message>(self, target: fn(&M) -> Entity) -> Self {
        self.read(move |message: &M, agents| agents.one(target(message), send(message)))
    }

    /// As [`listen_messages`](Self::listen_messages), for every agent.
    pub fn broadcast_messages<M: Message>(self) -> Self {
        self.read(|message: &M, agents| agents.each(send(message)))
    }

    fn read<M: Message>(mut self, give: impl Fn(&M, &mut Agents<(T, B, C)>) + Copy + Send + Sync + 'static) -> Self {
        self.readers.push(Box::new(move |app| {
            app.add_message::<M>();
            let system = move |mut messages: MessageReader<M>, mut agents: Agents<(T, B, C)>| {
                messages.read().for_each(|message| give(message, &mut agents));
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
        let readers: Vec<_> = self.readers.iter().map(|reader| reader(app)).collect();
        let systems = readers.into_iter().rfold(tick::<(T, B, C)>.into_configs(), |rest, first| (first, rest).chain());
        app.add_systems(self.schedule, systems.in_set(TickTrees));
        observe::<(T, B, C)>(app);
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

fn observe<K: AgentTypes>(app: &mut App) {
    app.insert_resource(Expected::<K::Tree>(PhantomData))
        .add_observer(halt::<Discard<Brain<K::Tree>>, K>)
        .add_observer(halt::<Remove<K::Board>, K>)
        .add_observer(dispatch::<K>);
}

fn tick<K: AgentTypes>(mut agents: Agents<K>) {
    agents.tick();
}

/// Bevy triggers `E` while the entity still has all its components, so `halt` and `stop` can use them.
fn halt<E: EventPattern<Event: EntityEvent>, K: AgentTypes>(on: On<E>, mut agents: Agents<K, Allow<Disabled>>) {
    agents.one(on.event().event_target(), |agent| agent.halt());
}

fn send<K: AgentTypes>(event: &dyn Any) -> impl Fn(&mut Agent<'_, K>) {
    move |agent| agent.tell(Ask::Send { event, heard: false })
}

fn dispatch<K: AgentTypes>(on: On<Dispatch>, mut agents: Agents<K>) {
    on.event().lend(|event| {
        let tell = |agent: &mut Agent<'_, K>| agent.tell(Ask::Named { event, heard: false });
        match on.event().entity {
            Some(entity) => agents.one(entity, tell),
            None => agents.each(tell),
        }
    });
}
