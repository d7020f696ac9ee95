//! Built-in nodes with one child, `Finally`, `Wait` and `WaitFor`.

use bt_core::__private::beat::Beat;
use bt_core::__private::random;
use bt_core::__private::trial::OnTrial;
use bt_core::Level;
use bt_core::Status::{self, Failure, Running, Success};
use bt_core::inspect::Report;
use bt_lang::ir::Pace;

use super::Runner;
use crate::expr::code::Code;
use crate::fault::{Done, Trap};
use crate::limits::{MAX_STEPS, MIN_CLEANUP_STEPS};
use crate::program::{Binding, Each, Node};

impl Runner<'_> {
    pub(super) fn map(&mut self, node: &Node, success: Status, failure: Status) -> Status {
        match self.tick(&node.children[0]) {
            Success => success,
            Failure => failure,
            Running => Running,
        }
    }

    /// Its slot holds the rounds that are left.
    #[inline(never)]
    pub(super) fn rounds(
        &mut self,
        node: &Node,
        entering: bool,
        until: &Option<(Status, Status)>,
        limit: &Option<(Box<Code>, Status)>,
        pace: &Pace,
    ) -> Status {
        if let (true, Some((count, spent))) = (entering, limit) {
            match self.count(count) {
                Ok(0) if *pace != Pace::AfterResume => return *spent,
                Ok(count) => *self.slot(node, 0) = count.max(1).into(),
                Err(trap) => return self.fail(node, trap),
            }
        }
        let child = &node.children[0];
        loop {
            let resumed = *pace == Pace::AfterResume && self.is_running(child);
            if let (Pace::AfterResume, false, Some((_, spent))) = (pace, resumed, limit)
                && *self.slot(node, 0) == 0
            {
                return *spent;
            }
            let begun_earlier = resumed && !self.trial.is_resuming();
            match (self.tick_here(child), until) {
                (Running, _) => return Running,
                (status, Some((last, result))) if status == *last => return *result,
                _ => {}
            }
            if let Some((_, spent)) = limit {
                let left = self.slot(node, 0);
                *left = left.saturating_sub(1);
                if *left == 0 && *pace != Pace::AfterResume {
                    return *spent;
                }
            }
            if *pace != Pace::Burst && !begun_earlier {
                return Running;
            }
        }
    }

    /// Its slot holds the time of the next beat.
    pub(super) fn every(&mut self, node: &Node, entering: bool, period: &Code) -> Done<Status> {
        if entering {
            *self.slot(node, 0) = Beat::at(self.host.now(), 0).0.cast_unsigned();
        }
        let child = &node.children[0];
        loop {
            let begun_earlier = self.is_running(child) && !self.trial.is_resuming();
            if !self.is_running(child) {
                let beat = Beat(self.slot(node, 0).cast_signed());
                if !entering && !beat.is_due(self.host.now()) {
                    return Ok(Running);
                }
                *self.slot(node, 0) = beat.next(self.host.now(), self.micros(period)?).0.cast_unsigned();
            }
            match self.tick(child) {
                Success if begun_earlier => {}
                Success | Running => return Ok(Running),
                Failure => return Ok(Failure),
            }
        }
    }

    pub(super) fn each(&mut self, node: &Node, entering: bool, each: &Each) -> Done<Status> {
        const INDEX: usize = 0;
        const LENGTH: usize = 1;
        const ANY_KEPT: usize = 2;
        if entering {
            *self.slot(node, INDEX) = 0;
            *self.slot(node, LENGTH) = self.begin_each(each)?.into();
            each.kept.iter().for_each(|_| *self.slot(node, ANY_KEPT) = 0);
        }
        let child = &node.children[0];
        loop {
            let index = *self.slot(node, INDEX);
            if !self.is_running(child)
                && (index >= *self.slot(node, LENGTH)
                    || !self.copy_element(&each.list, Some(index as usize), &each.item)?)
            {
                return Ok((each.kept.is_none() || *self.slot(node, ANY_KEPT) != 0).into());
            }
            self.pay(node.cost);
            match (self.tick(child), &each.kept) {
                (Running, _) => return Ok(Running),
                (Failure, None) => return Ok(Failure),
                (Success, Some(kept)) if !self.keep(&each.item, kept)? => return Ok(Failure),
                (Success, Some(_)) => *self.slot(node, ANY_KEPT) = 1,
                _ => {}
            }
            *self.slot(node, INDEX) += 1;
        }
    }

    pub(super) fn timeout(&mut self, node: &Node, entering: bool, duration: &Code) -> Done<Status> {
        if entering {
            let micros = self.micros(duration)?;
            self.set_deadline(node, micros);
        } else if self.is_due(node) && !self.trial.is_resuming() {
            self.halt(&node.children[0]);
            return Ok(Failure);
        }
        Ok(self.tick(&node.children[0]))
    }

    pub(super) fn delay(&mut self, node: &Node, entering: bool, duration: &Code) -> Done<Status> {
        if entering {
            let micros = self.micros(duration)?;
            self.set_deadline(node, micros);
        }
        let child = &node.children[0];
        Ok(if self.is_running(child) || self.is_due(node) { self.tick(child) } else { Running })
    }

    pub(super) fn wait(
        &mut self,
        node: &Node,
        entering: bool,
        duration: &Code,
        jitter: Option<&Code>,
        strict: bool,
    ) -> Done<Status> {
        if !entering {
            return Ok(if self.is_due(node) { Success } else { Running });
        }
        let mut micros = self.micros(duration)?;
        if let Some(jitter) = jitter {
            micros = random::jittered(micros, self.micros(jitter)?, self.host.random_bits());
        }
        self.set_deadline(node, micros.saturating_add(strict.into()));
        Ok(Running)
    }

    pub(super) fn wait_for(&mut self, node: &Node, entering: bool) -> Status {
        // An event that an earlier run heard before it was halted does not count.
        let heard = std::mem::take(self.slot(node, 0)) != 0 && !entering;
        if heard { Success } else { Running }
    }

    pub(super) fn cooldown(&mut self, node: &Node, duration: &Code, after: Option<Status>, wait: bool) -> Done<Status> {
        let child = &node.children[0];
        if !self.is_running(child) && !self.is_due(node) {
            return Ok(if wait { Running } else { Failure });
        }
        let status = self.tick(child);
        if status != Running && after.is_none_or(|after| after == status) {
            self.start_cooling(node, duration)?;
        }
        Ok(status)
    }

    pub(super) fn start_cooling(&mut self, node: &Node, duration: &Code) -> Done {
        self.micros(duration).map(|micros| self.set_deadline(node, micros))
    }

    pub(super) fn once(&mut self, node: &Node, forgiving: bool) -> Status {
        if *self.slot(node, 0) != 0 {
            return Failure;
        }
        let status = self.map(node, Success, forgiving.into());
        *self.slot(node, 0) = (status != Running).into();
        status
    }

    pub(super) fn fresh(&mut self, node: &Node, entering: bool) -> Status {
        if entering {
            self.forget(&node.children[0]);
        }
        self.tick(&node.children[0])
    }

    pub(super) fn with(&mut self, node: &Node, entering: bool, bindings: &[Binding]) -> Done<Status> {
        let bound = !entering || self.bind_all(bindings)?;
        let status = if bound { self.tick(&node.children[0]) } else { Failure };
        if status != Running {
            self.unbind(bindings);
        }
        Ok(status)
    }

    /// Sets the keys in order, and says whether each had a value.
    pub(super) fn bind_all(&mut self, bindings: &[Binding]) -> Done<bool> {
        bindings.iter().try_fold(true, |bound, binding| Ok(bound && self.bind(binding)?))
    }

    fn bind(&mut self, Binding { cell, value, unwrap, .. }: &Binding) -> Done<bool> {
        let mut env = self.env();
        let Some(key) = unwrap else { return env.set_cell(*cell, value).map(|()| true) };
        (value.ops.with_cell)(&mut |option| {
            env.fill(value, option)?;
            value.sure((value.ops.get_mut)(option).and_then(|option| (key.swap)(option, &mut *env.cells[*cell])))
        })?;
        Ok((key.get)(&*env.cells[*cell]).is_some())
    }

    pub(super) fn unbind(&mut self, bindings: &[Binding]) {
        for binding in bindings {
            (self.program.layout.cells[binding.cell].empty)(&mut *self.cells[binding.cell]);
        }
    }

    pub(super) fn assert(&mut self, node: &Node, message: &str, fault: bool) -> Done<Status> {
        let status = self.tick(&node.children[0]);
        if status == Failure {
            self.tell(node, |observer, info| observer.report(info, Report::Assertion(message)));
            if fault {
                return Err(Trap::new(node.span, Report::Assertion(message).to_string()));
            }
            self.host.log(Level::Error, format_args!("{}", Report::Assertion(message)));
        }
        Ok(status)
    }

    pub(super) fn finally(&mut self, node: &Node) -> Status {
        let status = self.tick(&node.children[0]);
        if status != Running {
            self.clean_up(node);
        }
        status
    }

    /// Clean-ups share a reserve of steps, so that they still run when the tick's have run out. In case one uses that
    /// up, each also has its own part of a second reserve.
    pub(super) fn clean_up(&mut self, finally: &Node) {
        // The cursor says that the clean-up has begun, so that a halt after a panic in it does not begin it again.
        if std::mem::replace(&mut self.words[finally.at], 2) == 2 {
            return;
        }
        let own_part = (MAX_STEPS / self.program.layout.cleanups).max(MIN_CLEANUP_STEPS);
        let outer_floor = self.floor;
        self.floor = (self.steps.get() - own_part).min(-MAX_STEPS);
        self.one_tick(&finally.children[1]);
        self.floor = outer_floor;
    }

    pub(super) fn one_tick(&mut self, child: &Node) {
        self.try_one_tick(child);
    }

    /// `Running` says that the child was cut short.
    fn try_one_tick(&mut self, child: &Node) -> Status {
        self.trial.pause_trial();
        let status = self.tick(child);
        if status == Running {
            self.tell(child, |observer, info| observer.report(info, Report::CutShort));
            self.halt(child);
        }
        self.trial.unpause_trial();
        status
    }

    pub(super) fn watchdog(&mut self, node: &Node) -> Status {
        let tested = if self.trial.is_resuming() { Success } else { self.try_one_tick(&node.children[0]) };
        if tested == Success {
            return self.tick(&node.children[1]);
        }
        self.halt(&node.children[1]);
        if tested == Failure {
            self.one_tick(&node.children[2]);
        }
        Failure
    }

    pub(super) fn poke(&mut self, node: &Node) -> Status {
        self.trial.pause_trial();
        self.tick(&node.children[0]);
        self.halt(&node.children[0]);
        self.trial.unpause_trial();
        Success
    }
}
