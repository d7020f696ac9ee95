//! One agent's state of a script.

use std::any::Any;
use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bt_core::__private::command::{Command, Query};
use bt_core::__private::grouping::Detail;
use bt_core::__private::keys::Keys;
use bt_core::inspect::{Inspect, NodeInfo, Observer, Role};
use bt_core::{Blackboard, Status, Tree, Wake};

use crate::dictionary::Duplicates;
use crate::fault::Fault;
use crate::program::Program;
use crate::run::direct::{self, Handover};
use crate::run::host::{Dispatch, Game, Host};
use crate::run::{Runner, State, keeping};
use crate::shared::Shared;
use crate::write_tracker::WriteTracker;

/// One agent's state of a [`Script`](crate::Script).
///
/// It is a [`Tree`] for any context that the dictionary's nodes run in, and is `Clone` if their state is.
///
/// ```
/// # use bt_core::prelude::*;
/// # bt_script::dictionary! { Guards {} }
/// let script = bt_script::Script::<(), Guards>::parse("guard.bt", "Once< Succeed >")?;
/// let (mut first, mut second) = (script.instance(), script.instance());
/// assert_eq!(first.tick(&mut (), &mut ()), Status::Success);
/// assert_eq!(first.clone().tick(&mut (), &mut ()), Status::Failure);
/// assert_eq!(second.tick(&mut (), &mut ()), Status::Success);
/// # Ok::<(), bt_script::Error>(())
/// ```
pub struct Instance<B, D> {
    pub(crate) agent: Agent,
    types: PhantomData<fn(B, D)>,
}

/// The part that does not depend on the program's types.
pub(crate) struct Agent {
    pub shared: Arc<Shared>,
    pub program: Arc<Program>,
    pub state: State,
}

impl Agent {
    #[inline]
    fn is_stale(&self) -> bool {
        self.program.superseded.load(Ordering::Relaxed)
    }

    fn finish_tick(&mut self, host: &mut dyn Host, handover: Handover) -> Status {
        let mut runner = Runner::new(&self.program, &mut self.state, host, None);
        runner.take_over(handover);
        runner.execute(Command::Tick)
    }

    fn execute(
        &mut self,
        mut command: Command<'_, '_>,
        host: &mut dyn Host,
        mut observer: Option<&mut dyn Observer>,
    ) -> Status {
        match &mut command {
            Command::Tick if self.is_stale() => {
                self.change_over(host, observer.as_mut().map(|observer| &mut **observer as _))
            }
            Command::Reset if self.is_stale() => return self.reset_to_current(host, observer),
            Command::Query(query) if self.is_stale() => query.needs(Wake::Now),
            _ => {}
        }
        Runner::new(&self.program, &mut self.state, host, observer.map(|observer| observer as _))
            .execute_and_tell_keys(command)
    }

    #[cold]
    fn change_over(&mut self, host: &mut dyn Host, observer: Option<&mut dyn Observer>) {
        let program = self.shared.current();
        // The same text has the same layout, and only the places in its files have moved.
        if program.text() == self.program.text() {
            self.program = program;
            return;
        }
        if self.shared.origin.keeps_state {
            self.state = keeping::change_over(&self.program, &program, &mut self.state, host, observer);
            self.program = program;
            return;
        }
        Runner::new(&self.program, &mut self.state, host, observer.map(|observer| observer as _))
            .execute(Command::Halt);
        let mut state = State { fault: self.state.fault.take(), ..State::new(&program) };
        let old_cells = &mut self.state.boxes[self.program.layout.stores.len()..];
        let new_cells = &mut state.boxes[program.layout.stores.len()..];
        for &(old, new) in program.cells_kept_from(&self.program).iter() {
            std::mem::swap(&mut old_cells[old], &mut new_cells[new]);
        }
        self.program = program;
        self.state = state;
    }

    /// Ends what ran by the old program, and keeps none of its keys, whose first values may have changed.
    #[cold]
    fn reset_to_current(&mut self, host: &mut dyn Host, observer: Option<&mut dyn Observer>) -> Status {
        let observer = observer.map(|observer| observer as _);
        let status = Runner::new(&self.program, &mut self.state, host, observer).execute(Command::Reset);
        self.program = self.shared.current();
        self.state = State { fault: self.state.fault.take(), ..State::new(&self.program) };
        status
    }
}

impl<B, D> Instance<B, D> {
    pub(crate) fn new(shared: Arc<Shared>) -> Self {
        let program = shared.current();
        Self { agent: Agent { state: State::new(&program), shared, program }, types: PhantomData }
    }

    /// The first fault since this was last called. See [`Fault`] for an example.
    pub fn take_fault(&mut self) -> Option<Fault> {
        self.agent.state.fault.take().map(|fault| *fault)
    }

    #[inline(always)]
    fn tick_on<C>(&mut self, blackboard: &mut impl Keys, cx: &mut C) -> Status
    where
        D: Dispatch<C>,
    {
        if self.agent.is_stale() {
            return self.execute(Command::Tick, blackboard, cx, None);
        }
        match direct::tick::<D, C>(&self.agent.program, &mut self.agent.state, blackboard, cx) {
            Ok(status) => status,
            Err(handover) => self.agent.finish_tick(&mut Game::<_, _, D>::new(blackboard, cx), handover),
        }
    }

    #[inline]
    fn execute<C>(
        &mut self,
        command: Command<'_, '_>,
        board: &mut impl Keys,
        cx: &mut C,
        observer: Option<&mut dyn Observer>,
    ) -> Status
    where
        D: Dispatch<C>,
    {
        self.agent.execute(command, &mut Game::<_, _, D>::new(board, cx), observer)
    }
}

impl<B: Blackboard, C, D: Dispatch<C>> Tree<B, C> for Instance<B, D> {
    #[inline]
    fn tick(&mut self, blackboard: &mut B, cx: &mut C) -> Status {
        self.tick_on(blackboard, cx)
    }

    fn halt(&mut self, blackboard: &mut B, cx: &mut C) {
        self.execute(Command::Halt, blackboard, cx, None);
    }

    fn reset(&mut self, blackboard: &mut B, cx: &mut C) {
        self.execute(Command::Reset, blackboard, cx, None);
    }

    fn send(&mut self, event: &dyn Any, blackboard: &mut B, cx: &mut C) -> bool {
        Query::send(event, |query| self.execute(Command::Query(query), blackboard, cx, None))
    }

    fn next_tick(&mut self, blackboard: &mut B, cx: &mut C) -> Wake {
        Query::wake(|query| self.execute(Command::Query(query), blackboard, cx, None))
    }

    fn __observe(
        &mut self,
        command: Command<'_, '_>,
        blackboard: &mut B,
        cx: &mut C,
        observer: &mut dyn Observer,
    ) -> Status {
        self.execute(command, blackboard, cx, Some(observer))
    }

    fn __try_clone(&self) -> Option<Self> {
        D::try_clone(self)
    }

    #[inline]
    fn __note_writes(&mut self, command: Command<'_, '_>, board: &mut B, cx: &mut C, wrote: &Cell<bool>) -> Status {
        let board = &mut WriteTracker { board, wrote };
        if let Command::Tick = command { self.tick_on(board, cx) } else { self.execute(command, board, cx, None) }
    }
}

impl<B, D> Inspect for Instance<B, D> {
    fn tree_name(&self) -> &str {
        &self.agent.program.name
    }

    fn nodes(&self, visit: &mut dyn FnMut(&NodeInfo<'_>)) {
        let program = &self.agent.program;
        (0..program.layout.outline.len() as u32).for_each(|id| visit(&program.info(id)));
    }

    fn is_running(&self, node: &NodeInfo<'_>) -> bool {
        // An arm has no state of its own.
        let count = if node.role == Role::Arm { node.descendants as usize + 1 } else { 1 };
        let entries = self.agent.program.layout.outline.iter().skip(node.id as usize).take(count);
        entries.into_iter().any(|entry| self.agent.state.words[entry.at] != 0)
    }

    #[inline]
    fn __place(&self, detail: Detail) -> Option<usize> {
        (detail == Detail::Coarse).then_some(self.agent.state.resume_at as usize)
    }

    fn __write_source(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.agent.program.text())
    }
}

impl<B, D> fmt::Debug for Instance<B, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        bt_core::__private::debug(self, f)
    }
}

impl<B, D: Duplicates> Clone for Instance<B, D> {
    fn clone(&self) -> Self {
        let Agent { shared, program, state } = &self.agent;
        let (stores, cells) = state.boxes.split_at(program.layout.stores.len());
        let stores = stores.iter().zip(&program.layout.stores);
        let stores = stores.map(|(store, (_, code))| D::duplicate(&**store).unwrap_or_else(code.new));
        let cells = cells.iter().zip(&program.layout.cells).map(|(cell, ops)| {
            let mut copy = (ops.new_cell)();
            (ops.get)(&**cell).and_then(|value| (ops.clone)(value, &mut *copy));
            copy
        });
        let boxes = stores.chain(cells).collect();
        let state = State { words: state.words.clone(), boxes, fault: state.fault.clone(), ..*state };
        Self { agent: Agent { shared: shared.clone(), program: program.clone(), state }, types: PhantomData }
    }
}
