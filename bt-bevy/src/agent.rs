//! One agent, for the length of one call of its tree.

use std::cell::Cell;

use bevy_ecs::prelude::*;
use bt_core::__private::PackedWake;
use bt_core::__private::command::{Command, Query};
use bt_core::{Status, Tree};

use crate::agent_types::AgentTypes;
use crate::brain::Brain;
use crate::context::Context;

/// Bevy's change detection is bypassed, and then told of what did change.
pub(crate) struct Agent<'a, K: AgentTypes> {
    pub brain: Mut<'a, Brain<K::Tree>>,
    pub board: Mut<'a, K::Board>,
    pub cx: Context<'a, K::Agent, K::Shared, K::Globals>,
}

impl<K: AgentTypes> Agent<'_, K> {
    #[inline(always)]
    pub fn tick(&mut self) {
        let (status, wrote) = self.execute(Command::Tick);
        self.set_alarm();
        self.set_status(Some(status));
        self.mark_board(wrote);
    }

    pub fn halt(&mut self) {
        let (_, wrote) = self.execute(Command::Halt);
        self.brain.bypass_change_detection().wake();
        self.set_status(None);
        self.mark_board(wrote);
    }

    /// Gives the tree the event in `query`.
    pub fn tell(&mut self, mut query: Query<'_>) {
        let (_, wrote) = self.execute(Command::Query(&mut query));
        if let Query::Send { heard: true, .. } | Query::Named { heard: true, .. } = query {
            self.set_alarm();
            self.mark_board(wrote);
        }
    }

    /// The tree's answer, and whether it wrote to the blackboard.
    #[inline(always)]
    fn execute(&mut self, command: Command<'_, '_>) -> (Status, bool) {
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

    #[inline(always)]
    fn set_alarm(&mut self) {
        let brain = self.brain.bypass_change_detection();
        brain.alarm = PackedWake::new(brain.tree.next_tick(self.board.bypass_change_detection(), &mut self.cx));
    }

    #[inline(always)]
    fn set_status(&mut self, status: Option<Status>) {
        if self.brain.status != status {
            self.brain.status = status;
        }
    }

    #[inline(always)]
    fn mark_board(&mut self, wrote: bool) {
        if wrote {
            self.board.set_changed();
        }
    }
}
