//! One agent, for the length of one call of its tree.

use std::cell::Cell;

use bevy_ecs::prelude::*;
use bt_core::__private::PackedWake;
use bt_core::__private::command::{Command, Query};
use bt_core::{Status, Tree, Wake};

use crate::agent_types::AgentTypes;
use crate::brain::Brain;
use crate::context::Context;
use crate::ended::TreeEnded;
use crate::watch::{Ticked, Watch};

/// Bevy's change detection is bypassed, and then told of what did change.
pub(crate) struct Agent<'a, K: AgentTypes> {
    pub brain: Mut<'a, Brain<K::Tree>>,
    pub board: Mut<'a, K::Board>,
    pub cx: Context<'a, K::Agent, K::Shared, K::Serial>,
    pub watch: Option<Mut<'a, Watch<K::Tree>>>,
}

impl<K: AgentTypes> Agent<'_, K> {
    #[inline(always)]
    pub fn tick_in_turn(&mut self) {
        if self.watch.is_some() {
            self.tick_watched();
        } else if const { K::MAY_BE_PARALLEL } {
            // The serial part has no size and yet is not `()`, as with `NonSendMarker`. Both systems are compiled for such
            // a context, and `tick_unwatched` must keep the parallel one as its only caller, or it is not inlined there.
            let brain = self.brain.bypass_change_detection();
            let status = brain.tree.tick(self.board.bypass_change_detection(), &mut self.cx);
            brain.draws = self.cx.draws;
            self.end_tick(status, true);
        } else {
            self.tick_unwatched();
        }
    }

    #[inline(always)]
    pub fn tick_unwatched(&mut self) {
        let (status, wrote) = self.execute_unwatched(Command::Tick);
        self.end_tick(status, wrote);
    }

    /// Does nothing for an agent that has no watch.
    pub fn tick_watched(&mut self) {
        if self.watch.as_mut().is_some_and(|watch| !watch.0.may_tick(&self.brain.tree)) {
            return;
        }
        let Some(status) = self.execute_watched(Command::Tick) else { return };
        self.end_tick(status, true);
        if let Some(watch) = &mut self.watch {
            let ticked = Ticked { entity: self.cx.entity, status, now: self.cx.now, board: &*self.board };
            watch.0.end_tick(&self.brain.tree, ticked);
        }
    }

    pub fn halt(&mut self) {
        if self.brain.has_stopped() {
            return;
        }
        let wrote = self.execute(Command::Halt);
        self.brain.bypass_change_detection().wake();
        if self.brain.status.is_some() {
            self.brain.status = None;
        }
        self.mark_board(wrote);
    }

    /// Gives the tree the event in `query`.
    pub fn tell(&mut self, mut query: Query<'_>) {
        if self.brain.has_stopped() {
            return;
        }
        let wrote = self.execute(Command::Query(&mut query));
        if let Query::Send { heard: true, .. } | Query::Named { heard: true, .. } = query {
            // What has woken it, such as a future, may be nothing that the tree can tell of.
            if self.brain.next_tick() != Wake::Now {
                self.set_alarm();
            }
            self.mark_board(wrote);
        }
    }

    /// Says whether the tree may have written to the blackboard. An observer is not told of writes.
    #[inline(always)]
    fn execute(&mut self, command: Command<'_, '_>) -> bool {
        if self.watch.is_some() { self.execute_watched(command).is_some() } else { self.execute_unwatched(command).1 }
    }

    /// The tree's answer, and whether it wrote to the blackboard.
    #[inline(always)]
    fn execute_unwatched(&mut self, command: Command<'_, '_>) -> (Status, bool) {
        let brain = self.brain.bypass_change_detection();
        let wrote = Cell::new(false);
        let draws = self.cx.draws;
        let status = brain.tree.__note_writes(command, self.board.bypass_change_detection(), &mut self.cx, &wrote);
        // For a tree that draws nothing, the optimiser removes the test and the store.
        if self.cx.draws != draws {
            brain.draws = self.cx.draws;
        }
        (status, wrote.get())
    }

    fn execute_watched(&mut self, command: Command<'_, '_>) -> Option<Status> {
        let brain = self.brain.bypass_change_detection();
        let observer = self.watch.as_mut()?.0.observer(&brain.tree);
        let status = brain.tree.__observe(command, self.board.bypass_change_detection(), &mut self.cx, observer);
        brain.draws = self.cx.draws;
        Some(status)
    }

    /// Most paths through a tree know `wrote` and `status`. Tested first, both are settled when it is compiled.
    #[inline(always)]
    fn end_tick(&mut self, status: Status, wrote: bool) {
        self.mark_board(wrote);
        if status == Status::Running && self.brain.is_running() {
            return self.set_alarm();
        }
        self.set_alarm();
        if self.brain.status != Some(status) {
            self.brain.status = Some(status);
            if self.brain.has_stopped() {
                self.brain.alarm = PackedWake::ON_EVENT;
                TreeEnded::trigger::<K::Tree>(self.cx.commands, self.cx.entity, status);
            }
        }
    }

    #[inline(always)]
    fn set_alarm(&mut self) {
        let brain = self.brain.bypass_change_detection();
        brain.alarm = PackedWake::new(brain.tree.next_tick(self.board.bypass_change_detection(), &mut self.cx));
    }

    #[inline(always)]
    fn mark_board(&mut self, wrote: bool) {
        if wrote {
            self.board.set_changed();
        }
    }
}
