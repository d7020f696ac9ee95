//! Commands to a compiled tree.

use super::leaf::{Call, RunOnBoard};
use super::probe::Probe;
pub use crate::query::{Command, Query};
use crate::status::{Status, Step};

/// Carries out a command on a compiled tree.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn execute<T: RunOnBoard<B, C>, B, C, P: Probe>(
    command: Command<'_, '_>,
    state: &mut T::State,
    memory: &mut T::Memory,
    blackboard: &mut B,
    cx: &mut C,
    probe: &mut P,
) -> Status {
    let forget = matches!(command, Command::Reset);
    if T::LISTENS && forget {
        T::call(Call::Query(&mut Query::own(super::detached::CLEANED)), state, memory, blackboard, cx, probe);
    }
    let call = match command {
        Command::Tick => Call::Tick,
        Command::Halt | Command::Reset => Call::Halt,
        Command::Query(query) => Call::Query(query),
    };
    let step = T::call(call, state, memory, blackboard, cx, probe);
    if forget {
        *memory = T::FIRST_MEMORY;
    }
    if let Step::Return(status) = step { status } else { Status::Failure }
}
