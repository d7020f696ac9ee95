//! Goes through the agents of one plugin, and gives each its context.

use std::mem::ManuallyDrop;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryFilter, QueryItem};
use bevy_ecs::system::{SystemParam, SystemParamItem};
use bevy_time::Time;
use bt_core::Timestamp;

use crate::agent::Agent;
use crate::agent_types::{AgentTypes, nothing_serial};
use crate::brain::Brain;
use crate::context::Context;
use crate::draws::Stream;
use crate::jobs::Jobs;
use crate::turns::Turns;
use crate::waking::BrainType;
use crate::watch::Watch;

/// [`Surroundings::tick_in_parallel`] says why the entity is here twice.
type Parts<K> = (
    (Entity, Entity),
    &'static mut Brain<<K as AgentTypes>::Tree>,
    &'static mut <K as AgentTypes>::Board,
    <K as AgentTypes>::Agent,
    (Option<&'static Jobs>, Option<&'static Stream<<K as AgentTypes>::Tree>>),
);
type Item<'a, K> = QueryItem<'a, 'a, Parts<K>>;
type Serial<'a, K> = SystemParamItem<'a, 'a, <K as AgentTypes>::Serial>;
type WatchOf<K> = Watch<<K as AgentTypes>::Tree>;

/// The agents that pass the filter `F`.
pub(crate) type Agents<'w, 's, K, F = ()> = Query<'w, 's, (Parts<K>, Option<&'static mut WatchOf<K>>), F>;
pub(crate) type Watched<'w, 's, K> = Agents<'w, 's, K, With<WatchOf<K>>>;
pub(crate) type Unwatched<'w, 's, K> = Query<'w, 's, Parts<K>, Without<WatchOf<K>>>;

/// What a context needs beside the agent's own components. Unlike a query, it can be missing.
#[derive(SystemParam)]
pub(crate) struct Surroundings<'w, 's, K: AgentTypes> {
    // A set fetches its parameter anew for any lifetime, which lets `Context` have one in place of three.
    shared: ParamSet<'w, 's, (<K as AgentTypes>::Shared,)>,
    serial: ParamSet<'w, 's, (<K as AgentTypes>::Serial,)>,
    time: Res<'w, Time>,
    commands: ParallelCommands<'w, 's>,
    turns: Option<Res<'w, Turns<<K as AgentTypes>::Tree>>>,
}

impl<K: AgentTypes> Surroundings<'_, '_, K> {
    /// A test of whether an agent needs a tick.
    pub fn is_due(&self) -> impl Fn(&Brain<K::Tree>) -> bool + use<K> {
        let now = self.time.elapsed().into();
        move |brain| brain.alarm.is_due(now)
    }

    /// Ticks the agents that are due. Their context must have no serial part.
    pub fn tick_in_parallel(&mut self, agents: &mut Unwatched<'_, '_, K>) {
        let shared = ManuallyDrop::new(self.shared.p0());
        let frame = Frame::<K>::new(&shared, &self.time, &self.commands);
        agents.reborrow().par_iter_inner().for_each(move |item| {
            let ((entity, same), brain, ..) = &item;
            if brain.alarm.is_due(frame.now) {
                // A tick outside Bevy's loop takes twice as long, as its `Mut`s must be built in
                // memory. But the optimiser works from the inside out: given a plain call, it inlines the
                // tick here, and then finds Bevy's closure around this one too large to inline. It cannot
                // see which function this is until it has inlined both closures into the loop.
                let tick = [Frame::tick, |_: &Frame<K>, _| unreachable!()][usize::from(entity != same)];
                tick(&frame, item);
            }
        });
    }

    /// Works on each agent that is `wanted`, on this thread, and in turn if the plugin is serial.
    pub fn each<F: QueryFilter>(
        &mut self,
        agents: &mut Agents<'_, '_, K, F>,
        wanted: impl Fn(&Brain<K::Tree>) -> bool,
        mut work: impl FnMut(&mut Agent<'_, K>),
    ) {
        let shared = ManuallyDrop::new(self.shared.p0());
        let mut serial = self.serial.p0();
        let frame = Frame::<K>::new(&shared, &self.time, &self.commands);
        let mut unsorted = agents.reborrow().into_iter().filter(|((_, brain, ..), _)| wanted(brain));
        let mut sorted = Vec::new();
        if let Some(turns) = &self.turns {
            sorted.extend(&mut unsorted);
            sorted.sort_by_cached_key(|(((entity, _), ..), _)| turns.rank(*entity));
        }
        for (item, watch) in sorted.into_iter().chain(unsorted) {
            let mut agent = frame.agent(item, serial, watch);
            work(&mut agent);
            serial = agent.cx.serial;
        }
        drop(serial);
    }

    /// Works on `entity`, if it is one of `agents`.
    pub fn one(&mut self, agents: &mut Agents<'_, '_, K>, entity: Entity, work: impl FnOnce(&mut Agent<'_, K>)) {
        let shared = ManuallyDrop::new(self.shared.p0());
        if let Ok((item, watch)) = agents.reborrow().get_inner(entity) {
            work(&mut Frame::<K>::new(&shared, &self.time, &self.commands).agent(item, self.serial.p0(), watch));
        }
    }
}

/// The part of a context that is the same for all agents.
struct Frame<'a, K: AgentTypes> {
    shared: &'a SystemParamItem<'a, 'a, K::Shared>,
    time: &'a Time,
    now: Timestamp,
    commands: &'a ParallelCommands<'a, 'a>,
}

impl<K: AgentTypes> Clone for Frame<'_, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: AgentTypes> Copy for Frame<'_, K> {}

impl<'a, K: AgentTypes> Frame<'a, K> {
    /// `shared` is lent for the whole of its own lifetime, which leaves no moment to drop it in.
    /// Read-only parameters are borrows, so nothing leaks.
    fn new(
        shared: &'a ManuallyDrop<SystemParamItem<'a, 'a, K::Shared>>,
        time: &'a Time,
        commands: &'a ParallelCommands<'a, 'a>,
    ) -> Self {
        Self { shared, time, now: time.elapsed().into(), commands }
    }

    #[inline(always)]
    fn agent(self, item: Item<'a, K>, serial: Serial<'a, K>, watch: Option<Mut<'a, WatchOf<K>>>) -> Agent<'a, K> {
        let ((entity, _), brain, board, agent, (jobs, restored)) = item;
        let Self { shared, time, now, commands } = self;
        let draws = brain.draws;
        let stream = Stream::of(entity, restored);
        let brain_type = BrainType::of::<K::Tree>;
        let cx = Context { entity, agent, shared, time, serial, now, draws, stream, commands, jobs, brain_type };
        Agent { brain, board, cx, watch }
    }

    #[inline(always)]
    fn tick(&self, item: Item<'a, K>) {
        if let Some(serial) = nothing_serial::<K::Serial>() {
            self.agent(item, serial, None).tick_unwatched();
        }
    }
}
