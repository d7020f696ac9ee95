//! Nodes whose parts run side by side.

use super::Tick;
use crate::analysis::calls::{Calls, Gives};
use crate::ir::Outcome::{Failure, Success};

impl Tick<'_> {
    pub(super) fn parallel(&mut self, successes: usize, failures: usize, forgiving: bool) -> Gives {
        let counted = |gives: Gives| gives.map(Success, if forgiving { Success } else { Failure });
        // Of the parts so far, how many may give each result, and how many must on their first tick.
        let mut may_succeed = 0;
        let mut may_fail = 0;
        let mut must_succeed = 0;
        let mut must_fail = 0;
        let mut must_end = 0;
        let mut is_open = true;
        let mut any_runs = false;
        let mut if_running = Calls::NONE;
        let mut if_ended = Calls::NONE;
        for index in 0..self.parts.len() {
            if !is_open {
                break;
            }
            let ticks = self.parts[index].ticks;
            let child = self.pass(index);
            if_running = if_running + child.any().or_none();
            if_ended = if_ended + (child.ended() | (child.running + ticks.halt) | self.halting(index)).or_none();
            any_runs |= child.running.is_possible();

            let so_far = counted(if self.is_entry { ticks.entry } else { ticks.ever() });
            may_succeed += usize::from(so_far.success.is_possible());
            may_fail += usize::from(so_far.failure.is_possible());
            if !ticks.entry.running.is_possible() {
                must_end += 1;
                must_succeed += usize::from(!so_far.failure.is_possible());
                must_fail += usize::from(!so_far.success.is_possible());
            }
            is_open = must_succeed < successes && must_fail < failures && must_end < successes + failures - 1;
        }
        Gives {
            success: if_ended.when(may_succeed >= successes),
            failure: if_ended.when(may_fail >= failures),
            running: if_running.when(is_open && any_runs),
        }
    }

    pub(super) fn reactive_parallel(&mut self) -> Gives {
        let mut gives = Gives::ending(Success, Calls::NONE);
        for index in 0..self.parts.len() {
            let child = self.enter_or_resume(index, Calls::NONE);
            gives = Gives {
                success: gives.success + child.success,
                failure: (gives.failure + child.ended()) | (gives.ended() + child.failure),
                running: (gives.running + child.any()) | (gives.any() + child.running),
            };
        }
        gives
    }
}
