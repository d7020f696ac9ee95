//! Leaves, and the nodes of the program's.

use super::Tick;
use crate::analysis::calls::{Calls, Gives};
use crate::analysis::forest::Target;
use crate::ir::Data;
use crate::ir::Outcome::Success;
use crate::manifest::Kind;

const ENDS_AT_ONCE: Gives = Gives { success: Calls::ONE, failure: Calls::ONE, running: Calls::Impossible };

/// No `Check` counts as decided, since a constant in one is how a tree is configured.
pub(super) fn data(data: &Data) -> Gives {
    match data {
        Data::Let { .. } | Data::Now(_) | Data::Log { .. } => Gives::ending(Success, Calls::ONE),
        _ => ENDS_AT_ONCE,
    }
}

impl Tick<'_> {
    pub(super) fn wait(&self) -> Gives {
        Gives::running(Calls::ONE) | Gives::ending(Success, Calls::ONE.when(!self.is_entry))
    }

    pub(super) fn user(&mut self) -> Gives {
        let kind = if let Target::User(kind) = self.target() { kind } else { None };
        match (self.parts.len(), kind) {
            (0, _) if self.is_unknown_tree() => Gives::anything(self.unbounded()),
            (0, Some(Kind::Condition)) => ENDS_AT_ONCE,
            (0, _) => Gives::anything(Calls::ONE),
            // A decorator ticks its child at most once, and halts it if it then ends.
            (1, None | Some(Kind::Decorator)) => {
                let child = self.enter_or_resume(0, Calls::NONE);
                let ended = child.ended() | (child.running + self.parts[0].ticks.halt) | self.halting(0);
                Gives { running: child.any(), ..Gives::anything(ended) }
            }
            (count, _) => {
                (0..count).for_each(|index| _ = self.enter_or_resume(index, Calls::NONE));
                Gives::anything(self.unbounded())
            }
        }
    }
}
