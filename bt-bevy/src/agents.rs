//! Goes through the agents of one plugin, and gives each its context.

use std::mem::ManuallyDrop;

use bevy_ecs::prelude::*;
use bevy_ecs::query::{QueryFilter, QueryItem};
use bevy_ecs::system::{SystemParam, SystemParamItem};
use bevy_time::Time;
use bt_core::Timestamp;

use crate::agent::Agent;
use crate::agent_types::{AgentTypes, GlobalKeys};
use crate::brain::Brain;
use crate::context::Context;

/// [`Agents::tick`] says why the entity is here twice.
type Parts<K> = (
    (Entity, Entity),
    &'static mut Brain<<K as AgentTypes>::Tree>,
    &'static mut <K as AgentTypes>::Board,
    <K as AgentTypes>::Agent,
);
type Item<'a, K> = QueryItem<'a, 'a, Parts<K>>;
type Globals<'a, K> = SystemParamItem<'a, 'a, <K as AgentTypes>::Globals>;

/// The agents that pass the filter `F`.
#[derive(SystemParam)]
pub(crate) struct Agents<'w, 's, K: AgentTypes, F: QueryFilter + 'static = ()> {
    agents: Query<'w, 's, Parts<K>, F>,
    // A set fetches its parameter anew for any lifetime, which lets `Context` have one in place of three.
    shared: ParamSet<'w, 's, (<K as AgentTypes>::Shared,)>,
    globals: ParamSet<'w, 's, (<K as AgentTypes>::Globals,)>,
    time: Res<'w, Time>,
    commands: ParallelCommands<'w, 's>,
}

impl<K: AgentTypes, F: QueryFilter> Agents<'_, '_, K, F> {
    /// Ticks the agents that are due, in parallel unless they have global keys.
    pub fn tick(&mut self) {
        let now = self.time.elapsed().into();
        if K::Globals::none().is_none() {
            return self.each(|agent| {
                if agent.brain.alarm.is_due(now) {
                    agent.tick();
                }
            });
        }
        let shared = ManuallyDrop::new(self.shared.p0());
        let frame = Frame::<K>::new(&shared, &self.time, &self.commands);
        self.agents.reborrow().par_iter_inner().for_each(move |item| {
            let ((entity, same), brain, ..) = &item;
            if brain.alarm.is_due(now) {
                // A tick outside Bevy's loop takes twice as long, as its `Mut`s must be built in
                // memory. But the optimiser works from the inside out: given a plain call, it inlines the
                // tick here, and then finds Bevy's closure around this one too large to inline. It cannot
                // see which function this is until it has inlined both closures into the loop.
                let tick = [Frame::tick, |_: &Frame<K>, _| unreachable!()][usize::from(entity != same)];
                tick(&frame, item);
            }
        });
    }

    /// Works on every agent, on this thread.
    pub fn each(&mut self, mut work: impl FnMut(&mut Agent<'_, K>)) {
        let shared = ManuallyDrop::new(self.shared.p0());
        let mut globals = self.globals.p0();
        let frame = Frame::<K>::new(&shared, &self.time, &self.commands);
        for item in self.agents.reborrow() {
            let mut agent = frame.agent(item, globals);
            work(&mut agent);
            globals = agent.cx.globals;
        }
        drop(globals);
    }

    /// Works on `entity`, if it is one of these agents.
    pub fn one(&mut self, entity: Entity, work: impl FnOnce(&mut Agent<'_, K>)) {
        let shared = ManuallyDrop::new(self.shared.p0());
        if let Ok(item) = self.agents.reborrow().get_inner(entity) {
            work(&mut Frame::<K>::new(&shared, &self.time, &self.commands).agent(item, self.globals.p0()));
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
    fn agent(self, ((entity, _), brain, board, agent): Item<'a, K>, globals: Globals<'a, K>) -> Agent<'a, K> {
        let Self { shared, time, now, commands } = self;
        let cx = Context { entity, agent, shared, time, globals, now, draws: brain.draws, commands };
        Agent { brain, board, cx }
    }

    #[inline(always)]
    fn tick(&self, item: Item<'a, K>) {
        if let Some(globals) = K::Globals::none() {
            self.agent(item, globals).tick();
        }
    }
}
