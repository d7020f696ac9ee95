//! The systems and observers of one type of tree.

use std::marker::PhantomData;

use bevy_app::{App, Plugin};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::IterQueryData;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bt_core::Tree;

use crate::agents::{Agents, Board, Call, Shared};
use crate::brain::Brain;
use crate::context::Context;

/// The systems that tick trees. Order your own before or after it, or give it a run condition.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// # fn look_around() {}
/// App::new().add_systems(Update, look_around.before(bt_bevy::TickTrees));
/// ```
#[derive(SystemSet, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TickTrees;

/// Runs each entity that has a [`Brain<T>`], the blackboard `B`, and the components that the [`Context`] `C` asks for.
///
/// `B` is a `Component`, and is `Clone + PartialEq` so that it is marked as changed only when it has
/// changed. The app needs Bevy's `TimePlugin` and `TaskPoolPlugin`.
///
/// ```
/// # use {bevy_app::prelude::*, bevy_ecs::prelude::*, bt_bevy::*, bt_core::prelude::*};
/// # #[derive(Component, Blackboard, Clone, PartialEq)]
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
pub struct TreePlugin<T, B, C> {
    schedule: InternedScheduleLabel,
    extras: Vec<fn(&mut App)>,
    types: PhantomData<fn(T, B, C)>,
}

impl<T, B, C> TreePlugin<T, B, C> {
    pub(crate) fn with(mut self, extra: fn(&mut App)) -> Self {
        self.extras.push(extra);
        self
    }
}

impl<T, B, A, S> TreePlugin<T, B, Context<'static, A, S>>
where
    T: for<'a> Tree<B, Context<'a, A, S>> + Send + Sync + 'static,
    B: Board,
    A: IterQueryData,
    S: Shared,
{
    /// Ticks the agents that are due on each run of `schedule`, in the set [`TickTrees`].
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), extras: Vec::new(), types: PhantomData }
    }

    /// Gives each triggered `E` to the running `Listen` and `WaitFor` nodes of the entity that it targets.
    #[must_use]
    pub fn listen<E: EntityEvent>(self) -> Self {
        self.with(|app| {
            app.add_observer(|on: On<E>, mut agents: Agents<T, B, A, S>| {
                agents.call(on.event().event_target(), Call::Send(on.event()));
            });
        })
    }

    /// Gives each triggered `E` to the running `Listen` and `WaitFor` nodes of every agent.
    #[must_use]
    pub fn broadcast<E: Event>(self) -> Self {
        self.with(|app| {
            app.add_observer(|on: On<E>, mut agents: Agents<T, B, A, S>| agents.call_all(Call::Send(on.event())));
        })
    }
}

impl<T, B, A, S> Plugin for TreePlugin<T, B, Context<'static, A, S>>
where
    T: for<'a> Tree<B, Context<'a, A, S>> + Send + Sync + 'static,
    B: Board,
    A: IterQueryData,
    S: Shared,
{
    fn build(&self, app: &mut App) {
        app.add_systems(self.schedule, tick_trees::<T, B, A, S>.in_set(TickTrees))
            .add_observer(halt_tree::<Discard<Brain<T>>, T, B, A, S>)
            .add_observer(halt_tree::<Remove<B>, T, B, A, S>);
        self.extras.iter().for_each(|extra| extra(app));
    }
}

fn tick_trees<T, B, A, S>(mut agents: Agents<T, B, A, S>)
where
    T: for<'a> Tree<B, Context<'a, A, S>> + Send + Sync,
    B: Board,
    A: IterQueryData,
    S: Shared,
{
    agents.tick();
}

/// Bevy triggers `E` while the entity still has all its components, so `halt` and `stop` can use them.
fn halt_tree<E, T, B, A, S>(on: On<E>, mut agents: Agents<T, B, A, S, Allow<Disabled>>)
where
    E: EventPattern<Event: EntityEvent>,
    T: for<'a> Tree<B, Context<'a, A, S>> + Send + Sync,
    B: Board,
    A: IterQueryData,
    S: Shared,
{
    agents.call(on.event().event_target(), Call::Halt);
}
