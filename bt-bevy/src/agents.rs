//! Lends each tree its blackboard and its context.

use std::any::Any;
use std::mem::ManuallyDrop;

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter};
use bevy_ecs::system::{ReadOnlySystemParam, SystemParam};
use bevy_time::Time;
use bt_core::{Timestamp, Tree};

use crate::brain::Brain;
use crate::context::Context;

/// A blackboard that Bevy can store, and that can be compared with what it was before a tick.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a blackboard in Bevy",
    note = "add `#[derive(Component, Clone, PartialEq)]` to `{Self}`"
)]
pub trait Board: Component<Mutability = Mutable> + Clone + PartialEq {}

impl<B: Component<Mutability = Mutable> + Clone + PartialEq> Board for B {}

/// A system parameter that agents on many threads can read.
#[diagnostic::on_unimplemented(
    message = "agents tick in parallel, so they cannot share `{Self}`",
    note = "share `Res` and read-only queries, and write through `cx.commands(..)`"
)]
pub trait Shared: ReadOnlySystemParam + for<'w, 's> SystemParam<Item<'w, 's>: Sync> + 'static {}

impl<S: ReadOnlySystemParam + for<'w, 's> SystemParam<Item<'w, 's>: Sync> + 'static> Shared for S {}

/// What an observer asks of a tree.
#[derive(Clone, Copy)]
pub enum Call<'e> {
    Halt,
    Send(&'e dyn Any),
}

/// The agents of one [`TreePlugin`](crate::TreePlugin) that pass the filter `F`.
#[derive(SystemParam)]
pub struct Agents<'w, 's, T, B, A, S, F = ()>
where
    T: Send + Sync + 'static,
    B: Board,
    A: IterQueryData + 'static,
    S: Shared,
    F: QueryFilter + 'static,
{
    agents: Query<'w, 's, (Entity, &'static mut Brain<T>, &'static mut B, A), F>,
    // A set fetches its parameter anew for any lifetime, which lets `Context` have one in place of three.
    shared: ParamSet<'w, 's, (S,)>,
    time: Res<'w, Time>,
    commands: ParallelCommands<'w, 's>,
}

impl<T, B, A, S, F> Agents<'_, '_, T, B, A, S, F>
where
    T: for<'a> Tree<B, Context<'a, A, S>> + Send + Sync,
    B: Board,
    A: IterQueryData,
    S: Shared,
    F: QueryFilter,
{
    /// Ticks the agents that are due, in parallel.
    pub fn tick(&mut self) {
        let shared = ManuallyDrop::new(self.shared.p0());
        let frame = Frame::<S>::new(&shared, &self.time, &self.commands);
        let (frame, now) = (&frame, frame.now);
        // Bevy's loop inlines this closure only while it is small. It then builds no `Mut` for a sleeper.
        self.agents.reborrow().par_iter_inner().for_each(move |(entity, mut brain, mut board, agent)| {
            if brain.alarm.is_due(now) {
                let (tree, keys) = (brain.bypass_change_detection(), board.bypass_change_detection());
                frame.tick::<T, B, A>(tree, keys, (entity, agent)).mark(brain, board);
            }
        });
    }

    /// Calls every agent, on this thread.
    pub fn call_all(&mut self, call: Call<'_>) {
        let shared = ManuallyDrop::new(self.shared.p0());
        let frame = Frame::<S>::new(&shared, &self.time, &self.commands);
        for (entity, brain, board, agent) in self.agents.reborrow() {
            frame.call::<T, B, A>(call, entity, brain, board, agent);
        }
    }

    /// Calls `entity`, if it is one of these agents.
    pub fn call(&mut self, entity: Entity, call: Call<'_>) {
        let shared = ManuallyDrop::new(self.shared.p0());
        let frame = Frame::<S>::new(&shared, &self.time, &self.commands);
        if let Ok((entity, brain, board, agent)) = self.agents.reborrow().get_inner(entity) {
            frame.call::<T, B, A>(call, entity, brain, board, agent);
        }
    }
}

/// The part of a context that is the same for all agents.
struct Frame<'a, S: Shared> {
    shared: &'a S::Item<'a, 'a>,
    time: &'a Time,
    now: Timestamp,
    commands: &'a ParallelCommands<'a, 'a>,
}

impl<'a, S: Shared> Frame<'a, S> {
    /// `shared` is lent for the whole of its own lifetime, which leaves no moment to drop it in.
    /// Read-only parameters are borrows, so nothing leaks.
    fn new(shared: &'a ManuallyDrop<S::Item<'a, 'a>>, time: &'a Time, commands: &'a ParallelCommands<'a, 'a>) -> Self {
        Self { shared, time, now: time.elapsed().into(), commands }
    }

    /// The pair is a new value. A pointer into the query's item would force all of that into memory, for sleepers too.
    #[inline(never)]
    fn tick<T, B, A>(&self, brain: &mut Brain<T>, keys: &mut B, (entity, agent): (Entity, A::Item<'a, 'a>)) -> Changes
    where
        T: Tree<B, Context<'a, A, S>> + Send + Sync + 'static,
        B: Board,
        A: IterQueryData + 'static,
    {
        self.lend(entity, brain, keys, agent, |brain, keys, cx: &mut Context<'a, A, S>| {
            brain.status = Some(brain.tree.tick(keys, cx));
            brain.alarm = brain.tree.next_tick(keys, cx).into();
        })
    }

    fn call<T, B, A>(
        &self,
        call: Call<'_>,
        entity: Entity,
        mut brain: Mut<'_, Brain<T>>,
        mut board: Mut<'_, B>,
        agent: A::Item<'a, 'a>,
    ) where
        T: Tree<B, Context<'a, A, S>> + Send + Sync + 'static,
        B: Board,
        A: IterQueryData + 'static,
    {
        let obey = |brain: &mut Brain<T>, keys: &mut B, cx: &mut Context<'a, A, S>| match call {
            Call::Halt => {
                brain.tree.halt(keys, cx);
                (brain.status, brain.alarm) = Default::default();
            }
            Call::Send(event) => {
                if brain.tree.send(event, keys, cx) {
                    brain.alarm = brain.tree.next_tick(keys, cx).into();
                }
            }
        };
        self.lend(entity, brain.bypass_change_detection(), board.bypass_change_detection(), agent, obey)
            .mark(brain, board);
    }

    #[inline(always)]
    fn lend<T: Send + Sync, B: Board, A: IterQueryData + 'static>(
        &self,
        entity: Entity,
        brain: &mut Brain<T>,
        keys: &mut B,
        agent: A::Item<'a, 'a>,
        work: impl FnOnce(&mut Brain<T>, &mut B, &mut Context<'a, A, S>),
    ) -> Changes {
        let Self { shared, time, now, commands } = *self;
        let mut cx = Context { entity, agent, shared, time, now, random: brain.random, commands };
        // A tree takes `&mut B` whether it writes or not, so only a comparison can tell.
        let (old_status, old_keys) = (brain.status, keys.clone());
        work(brain, keys, &mut cx);
        brain.random = cx.random;
        Changes { status: brain.status != old_status, keys: *keys != old_keys }
    }
}

/// What a call changed, of the things that Bevy's change detection is told about.
#[must_use]
struct Changes {
    status: bool,
    keys: bool,
}

impl Changes {
    #[inline(always)]
    fn mark(self, mut brain: impl DetectChangesMut, mut board: impl DetectChangesMut) {
        if self.status {
            brain.set_changed();
        }
        if self.keys {
            board.set_changed();
        }
    }
}
