//! Nodes that run one of several parts at a time.

use super::Tick;
use crate::analysis::calls::{Calls, Gives};
use crate::analysis::operands::may_fault;
use crate::ir::Op;
use crate::ir::Outcome::{self, Failure};

impl Tick<'_> {
    pub(super) fn chain(&mut self, go_on: Outcome, resuming: bool) -> Gives {
        let mut gives = Gives::default();
        let mut arriving = self.on_entry();
        // A halt leaves the cursor of a resuming chain at the child that ran.
        let mut at_cursor = self.on_entry().when(resuming);
        for index in 0..self.parts.len() {
            let ticks = self.parts[index].ticks;
            let child = self.enter_or_resume(index, arriving | at_cursor.when(ticks.halt.is_possible()));
            gives |= child.without(go_on);
            arriving = child[go_on];
            at_cursor = at_cursor.when(ticks.ever()[go_on].is_possible());
        }
        gives | Gives::ending(go_on, arriving)
    }

    pub(super) fn reactive(&mut self, go_on: Outcome, halt_first: bool) -> Gives {
        if self.is_entry {
            return self.chain(go_on, false);
        }
        let mut halt_of_later = vec![Calls::Impossible; self.parts.len()];
        for index in (1..self.parts.len()).rev() {
            halt_of_later[index - 1] = halt_of_later[index] | self.halting(index);
        }
        let mut gives = Gives::default();
        // The ways to each child that have yet to meet the running one, and those that are past it.
        let mut before = Calls::NONE;
        let mut past = Calls::Impossible;
        for (index, halt) in halt_of_later.into_iter().enumerate() {
            let earlier = self.enter(index, before.when(halt.is_possible()));
            let own = self.enter(index, past) | self.resume(index, before | self.staying_with(index));
            gives |= (earlier + halt).without(go_on) | own.without(go_on);
            before = earlier[go_on];
            // With `halt_first`, an earlier child may have the running one halted, and still give way.
            past = own[go_on] | (before + halt).when(halt_first);
        }
        gives | Gives::ending(go_on, past)
    }

    /// The way straight to a running part, which is there if the node may leave out looking back.
    fn staying_with(&self, index: usize) -> Calls {
        Calls::NONE.when(self.node.op.look_back_period().is_some() || self.parts[index].ticks.may_hold)
    }

    pub(super) fn prechecked(&mut self, go_on: Outcome) -> Gives {
        if self.is_entry {
            return self.chain(go_on, false);
        }
        let mut gives = Gives::default();
        let mut asked = Calls::NONE;
        let mut arriving = Calls::Impossible;
        let mut starting_over = Calls::Impossible;
        for index in 0..self.parts.len() {
            let child = self.enter(index, arriving) | self.resume(index, asked);
            gives |= child.without(go_on);
            arriving = child[go_on];
            starting_over |= (asked + self.halting(index)).when(index > 0);
            asked = asked + self.parts[index].ticks.precheck;
        }
        // A condition that faults when it is asked fails the node that asks.
        gives |= Gives::ending(go_on, arriving) | Gives::ending(Failure, starting_over);
        for index in 0..self.parts.len() {
            let child = self.enter(index, starting_over);
            gives |= child.without(go_on);
            starting_over = child[go_on];
        }
        gives | Gives::ending(go_on, starting_over)
    }

    /// Each body's position among the parts, and whether the part before it is its test.
    fn arms(&self) -> Vec<(usize, bool)> {
        if matches!(self.node.op, Op::IfElse) {
            return vec![(1, true), (2, false)];
        }
        let mut end = 0;
        let arms = self.node.children.iter().map(|child| {
            end += if child.is_arm() { 2 } else { 1 };
            (end - 1, child.is_arm())
        });
        arms.collect()
    }

    pub(super) fn switch(&mut self) -> Gives {
        let mut gives = Gives::default();
        let mut arriving = self.on_entry();
        for (body, has_test) in self.arms() {
            let passed = Gives { success: arriving, ..Gives::default() };
            let test = if has_test { self.enter_or_resume(body - 1, arriving) } else { passed };
            gives |= Gives::running(test.running) | self.enter_or_resume(body, test.success);
            arriving = test.failure;
        }
        gives | Gives::ending(Failure, arriving)
    }

    pub(super) fn reactive_switch(&mut self) -> Gives {
        let halt = self.halting_any();
        let mut gives = Gives::default();
        let mut arriving = Calls::NONE;
        for (body, has_test) in self.arms() {
            let passed = Gives { success: arriving, ..Gives::default() };
            let test = if has_test { self.enter(body - 1, arriving) } else { passed };
            gives |= self.enter(body, test.success + halt) | self.resume(body, test.success | self.staying_with(body));
            // A case whose gate is closed is passed over untested.
            arriving = test.failure | arriving.when(has_test && self.parts[body].is_gate);
        }
        gives | Gives::ending(Failure, arriving + halt)
    }

    pub(super) fn best(&mut self, fallback: bool) -> Gives {
        let halt = self.halting_any();
        let mut gives = Gives::default();
        // With `fallback`, each of the others may fail before the winner's turn.
        let mut failed = Calls::NONE;
        for index in 0..self.parts.len() {
            let child = self.enter_or_resume(index, Calls::NONE);
            let failing = child.failure.when(fallback).or_none();
            gives = (gives + failing) | (child + failed);
            failed = failed + failing;
        }
        // No child wins if every score is NaN, or if one faults.
        let is_number = |op: &Op| matches!(op, Op::Score(score) if score.expr.signed_literal().is_some());
        let scores = || self.node.children.iter().map(|arm| &arm.op);
        let may_lack_winner = fallback || !scores().any(is_number) || scores().any(may_fault);
        (gives | Gives::ending(Failure, failed.when(may_lack_winner))) + halt
    }

    pub(super) fn rotate(&mut self) -> Gives {
        let mut gives = Gives::default();
        let mut at_cursor = self.on_entry();
        for index in 0..self.parts.len() {
            gives |= self.enter_or_resume(index, at_cursor);
            at_cursor = at_cursor.when(self.parts[index].ticks.ever().ended().is_possible());
        }
        gives
    }

    pub(super) fn random_choice(&mut self, has_weights: bool) -> Gives {
        let none_is_positive = Gives::ending(Failure, self.on_entry().when(has_weights));
        (0..self.parts.len()).fold(none_is_positive, |gives, index| gives | self.pass(index))
    }

    pub(super) fn finally(&mut self) -> Gives {
        // A halt runs the cleanup too, so it starts even if the body never ends.
        let cleanup = self.one_tick(1, Calls::NONE);
        let body = self.pass(0);
        Gives { running: body.running, ..body + cleanup }
    }

    pub(super) fn watchdog(&mut self) -> Gives {
        let test = self.enter(0, Calls::NONE);
        let body = self.enter(1, test.success.when(self.is_entry)) | self.resume(1, test.success);
        let halt = self.halting(1).or_none();
        let failed = self.one_tick(2, test.failure + halt);
        let cut_short = test.running + self.parts[0].ticks.halt + halt;
        body | Gives::ending(Failure, failed | cut_short)
    }
}
