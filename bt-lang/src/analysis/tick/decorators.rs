//! Nodes with one child.

use super::Tick;
use crate::analysis::calls::{Calls, Gives};
use crate::ir::Outcome::{self, Failure, Success};
use crate::ir::{Loop, Operand, Pace};

/// One round of a loop.
#[derive(Clone, Copy)]
struct Round {
    /// The ways on which the loop ends, or waits for the child.
    stops: Gives,
    /// The ways on which it wants another round.
    goes_on: Calls,
}

impl Round {
    /// `until` is the child's result that ends the loop, and what the loop then gives.
    fn of(child: Gives, until: Option<(Outcome, Outcome)>) -> Self {
        let waits = Gives::running(child.running);
        match until {
            Some((last, result)) => Self { stops: waits | Gives::ending(result, child[last]), goes_on: child[!last] },
            None => Self { stops: waits, goes_on: child.ended() },
        }
    }
}

impl Tick<'_> {
    pub(super) fn rounds(&mut self, Loop { until, limit, pace }: &Loop) -> Gives {
        let count = limit.as_ref().and_then(|(count, _)| self.values.count(count));
        let spent = |calls| limit.as_ref().map_or(Gives::default(), |&(_, result)| Gives::ending(result, calls));
        if *pace == Pace::AfterResume {
            let (gives, wants_round) = self.rounds_after_resume(*until);
            return gives | spent(wants_round);
        }
        let without_a_round = spent(self.on_entry().when(count.is_none_or(|count| count == 0)));
        if count == Some(0) {
            return without_a_round;
        }
        if *pace == Pace::Burst {
            let all = self.burst(*until, count);
            return without_a_round | all.stops | spent(all.goes_on);
        }
        let has_several = count != Some(1);
        let round = Round::of(self.enter_or_resume(0, Calls::NONE.when(self.is_entry || has_several)), *until);
        let may_be_last = !self.is_entry || count.is_none_or(|count| count == 1);
        let next = Gives::running(round.goes_on.when(has_several)) | spent(round.goes_on.when(may_be_last));
        without_a_round | round.stops | next
    }

    /// A round that began on an earlier tick is followed by one more. Also gives the ways to the start of that round.
    fn rounds_after_resume(&mut self, until: Option<(Outcome, Outcome)>) -> (Gives, Calls) {
        let resumed = Round::of(self.resume(0, Calls::NONE), until);
        let ends_at_once = Round::of(self.parts[0].ticks.entry, until).goes_on.is_possible();
        let wants_round = resumed.goes_on | Calls::NONE.when(!self.is_entry && ends_at_once);
        let fresh = Round::of(self.enter(0, self.on_entry() | wants_round), until);
        (resumed.stops | fresh.stops | Gives::running(fresh.goes_on), wants_round)
    }

    /// All the rounds of one tick, of which there are at most `count`. It goes on only from the last.
    fn burst(&mut self, until: Option<(Outcome, Outcome)>, count: Option<u64>) -> Round {
        let first = Round::of(self.pass(0), until);
        if count.is_some_and(|count| count <= 1) {
            return first;
        }
        let again = Round::of(self.parts[0].ticks.entry, until).goes_on;
        let between = match count {
            Some(count) => again.times(count - 2),
            None => self.unbounded().when(again.is_possible()).or_none(),
        };
        let last = Round::of(self.enter(0, first.goes_on + between), until);
        Round { stops: first.stops | last.stops, goes_on: first.goes_on | last.goes_on }
    }

    pub(super) fn each(&mut self, list: &Operand, keeps: bool) -> Gives {
        let until = (!keeps).then_some((Failure, Failure));
        let all = self.burst(until, self.values.length(list));
        let finished = all.goes_on | self.on_entry();
        // A `Filter` fails if it has kept nothing, or if its list is full.
        all.stops | Gives::ending(Success, finished) | Gives::ending(Failure, finished.when(keeps))
    }

    pub(super) fn every(&mut self) -> Gives {
        let (gives, wants_round) = self.rounds_after_resume(Some((Failure, Failure)));
        // The next round may have to wait for its beat.
        gives | Gives::running(wants_round)
    }

    pub(super) fn delay(&mut self, duration: &Operand) -> Gives {
        let may_be_due = !self.is_entry || self.values.micros(duration).is_none_or(|micros| micros == 0);
        Gives::running(Calls::NONE) | self.enter_or_resume(0, Calls::NONE.when(may_be_due))
    }

    pub(super) fn cooldown(&mut self, after: Option<Outcome>, wait: bool) -> Gives {
        let may_cool = after.is_none_or(|after| self.parts[0].ticks.ever()[after].is_possible());
        if wait {
            return Gives::running(Calls::NONE.when(may_cool)) | self.enter_or_resume(0, Calls::NONE);
        }
        self.pass(0) | Gives::ending(Failure, self.on_entry().when(may_cool))
    }

    pub(super) fn once(&mut self, forgiving: bool) -> Gives {
        let may_be_spent = self.parts[0].ticks.ever().ended().is_possible();
        let child = self.pass(0).map(Success, if forgiving { Success } else { Failure });
        child | Gives::ending(Failure, self.on_entry().when(may_be_spent))
    }

    /// The failure of a key that is bound with `?`.
    pub(super) fn unwrapping(&self) -> Gives {
        Gives::ending(Failure, self.on_entry().when(self.node.op.bindings().iter().any(|binding| binding.unwrap)))
    }

    /// A node that `gives` its own results, while events and timers run its child.
    pub(super) fn detach(&mut self, gives: Gives) -> Gives {
        self.enter(0, Calls::NONE);
        gives
    }
}
