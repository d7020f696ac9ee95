//! Built-in nodes with several children. `running` is the child that the last tick left running.

use bt_core::__private::leaf::Call;
use bt_core::__private::number::Contest;
use bt_core::__private::random;
use bt_core::__private::trial::{OnTrial, Pass};
use bt_core::Status::{self, Failure, Running, Success};
use bt_core::Step;
use bt_lang::ir::Precheck;
use bt_lang::limits::MAX_BRANCHES;
use bt_lang::spec::Kind;

use super::Runner;
use crate::expr::code::Code;
use crate::fault::Done;
use crate::program::{Node, Op, Screened, Weights};

fn opposite(result: Status) -> Status {
    (result == Failure).into()
}

impl Runner<'_> {
    pub(super) fn set_cursor(&mut self, node: &Node, child: usize) {
        self.words[node.at] = child as u64 + 1;
    }

    #[inline(never)]
    pub(super) fn chain(&mut self, node: &Node, mut child: usize, go_on: Status) -> Status {
        loop {
            let screened = self.screen(node.children.get(child..).unwrap_or_default(), go_on);
            if screened.is_decided {
                return opposite(go_on);
            }
            if screened.passed > 0 {
                child += screened.passed as usize;
                self.set_cursor(node, child);
            }
            let Some(next) = node.children.get(child) else { return go_on };
            let status = self.tick_here(next);
            if status != go_on {
                return status;
            }
            child += 1;
            self.set_cursor(node, child);
        }
    }

    pub(super) fn resuming_chain(&mut self, node: &Node, go_on: Status) -> Status {
        let first = *self.slot(node, 0) as usize;
        self.set_cursor(node, first);
        let status = self.chain(node, first, go_on);
        *self.slot(node, 0) = if status == Running { self.words[node.at] - 1 } else { 0 };
        status
    }

    #[inline(never)]
    pub(super) fn plain_reactive(&mut self, node: &Node, running: Option<usize>, go_on: Status) -> Status {
        let first = running.filter(|_| self.is_held(node)).unwrap_or(0);
        self.reactive(node, first, running, go_on)
    }

    /// Ticks the children from `index` on.
    #[inline(always)]
    pub(super) fn reactive(&mut self, node: &Node, mut index: usize, running: Option<usize>, go_on: Status) -> Status {
        loop {
            let screened = self.screen(&node.children[index..], go_on);
            index += screened.passed as usize;
            let Some(child) = node.children.get(index) else { return go_on };
            let status = if screened.is_decided { opposite(go_on) } else { self.tick_here(child) };
            if status != go_on {
                if let Some(later) = running.filter(|&running| running != index) {
                    self.halt(&node.children[later]);
                }
                self.set_cursor(node, index);
                return status;
            }
            index += 1;
        }
    }

    /// Ticks a child that is likely to be a `Check`.
    #[inline(always)]
    fn tick_test(&mut self, test: &Node) -> Status {
        match self.screen(std::slice::from_ref(test), Failure) {
            Screened { passed: 1, .. } => Failure,
            Screened { is_decided: true, .. } => Success,
            _ => self.tick(test),
        }
    }

    pub(super) fn prechecked(&mut self, node: &Node, running: Option<usize>, go_on: Status) -> Done<Status> {
        let mut first = running.unwrap_or(0);
        for earlier in &node.children[..first] {
            if !self.trial.is_resuming() && self.precheck(earlier)? != (go_on == Success) {
                self.halt(&node.children[std::mem::take(&mut first)]);
                break;
            }
        }
        self.set_cursor(node, first);
        Ok(self.chain(node, first, go_on))
    }

    /// Whether `node` says that it could run. Observers hear nothing of it.
    fn precheck(&mut self, node: &Node) -> Done<bool> {
        self.pay(node.cost);
        Ok(match (node.precheck, &node.op) {
            (Precheck::Own, Op::Leaf(leaf)) if leaf.is_condition => {
                self.hook(node, leaf, Call::Tick)? == Step::Return(Success)
            }
            (Precheck::Own, Op::Tree(tree)) if !tree.pure => true,
            (Precheck::Own, Op::Tree(_) | Op::Const(_) | Op::Data(_)) => {
                let observer = self.observer.take();
                let status = self.tick(node);
                self.observer = observer;
                status == Success
            }
            (Precheck::Own | Precheck::Yes, _) => true,
            (Precheck::First, _) => self.precheck(&node.children[0])?,
            (Precheck::Not, _) => !self.precheck(&node.children[0])?,
            (Precheck::All | Precheck::Any, _) => {
                let decisive = node.precheck == Precheck::Any;
                for child in &node.children {
                    if self.precheck(child)? == decisive {
                        return Ok(decisive);
                    }
                }
                !decisive
            }
        })
    }

    pub(super) fn if_else(&mut self, node: &Node, running: Option<usize>) -> Status {
        let branch = match running {
            Some(branch @ 1..) => branch,
            _ => match self.tick_test(&node.children[0]) {
                Running => return Running,
                Success => 1,
                Failure => 2,
            },
        };
        self.set_cursor(node, branch);
        self.tick(&node.children[branch])
    }

    pub(super) fn switch(&mut self, node: &Node, running: Option<usize>) -> Status {
        for (index, child) in node.children.iter().enumerate().skip(running.unwrap_or(0)) {
            self.set_cursor(node, index);
            let (Op::Case(_), [test, body]) = (&child.op, &*child.children) else { return self.tick(child) };
            match if self.is_running(body) { Success } else { self.tick_test(test) } {
                Success => return self.tick(body),
                Running => return Running,
                Failure => {}
            }
        }
        Failure
    }

    pub(super) fn reactive_switch(
        &mut self,
        node: &Node,
        running: Option<usize>,
        every: Option<&Code>,
    ) -> Done<Status> {
        if let Some(running) = self.stays(node, running, every)? {
            return Ok(self.change_to(node, Some(running), Some(running)));
        }
        let chosen = (0..node.children.len()).find(|&index| {
            let child = &node.children[index];
            let (Op::Case(gate), [test, body]) = (&child.op, &*child.children) else { return true };
            let is_open = match gate.filter(|_| running != Some(index)) {
                Some(Kind::Deadline) => self.is_due(body),
                Some(_) => *self.slot(body, 0) == 0,
                None => true,
            };
            is_open && self.tick_test(test) == Success
        });
        Ok(self.change_to(node, running, chosen))
    }

    pub(super) fn best(
        &mut self,
        node: &Node,
        mut running: Option<usize>,
        margin: Option<&Code>,
        every: Option<&Code>,
        fallback: bool,
    ) -> Done<Status> {
        let mut stays = self.stays(node, running, every)?;
        // The slot with a bit for each child that has failed.
        let failures = fallback.then_some(usize::from(every.is_some()));
        if let (Some(failures), None) = (failures, running) {
            *self.slot(node, failures) = 0;
        }
        loop {
            let failed = failures.map_or(0, |failures| *self.slot(node, failures));
            let winner = if stays.is_some() { stays.take() } else { self.judge(node, running, margin, failed)? };
            match (self.change_to(node, running.take(), winner), winner, failures) {
                (Failure, Some(loser), Some(failures)) => *self.slot(node, failures) |= 1 << loser,
                (status, ..) => return Ok(status),
            }
        }
    }

    fn judge(
        &mut self,
        node: &Node,
        running: Option<usize>,
        margin: Option<&Code>,
        failed: u64,
    ) -> Done<Option<usize>> {
        let mut contest = Contest::new(running);
        for (index, arm) in node.children.iter().enumerate() {
            if let (Op::Score(score), 0) = (&arm.op, failed.unbounded_shr(index as u32) & 1) {
                self.pay(arm.cost);
                let score = self.number(score)?;
                self.tell(arm, move |observer, info| observer.arm_score(info, score));
                contest.enter(index, score);
            }
        }
        Ok(contest.winner(margin.map_or(Ok(0.0), |margin| self.number(margin))?))
    }

    /// Halts the running arm's body unless it is the chosen one, and then ticks that.
    fn change_to(&mut self, node: &Node, running: Option<usize>, chosen: Option<usize>) -> Status {
        let body = |index: usize| match &node.children[index] {
            Node { op, children, .. } if op.is_arm() => &children[children.len() - 1],
            default => default,
        };
        if let Some(old) = running.filter(|_| running != chosen) {
            self.halt(body(old));
        }
        chosen.map_or(Failure, |chosen| {
            self.set_cursor(node, chosen);
            self.tick(body(chosen))
        })
    }

    /// `needed` is the successes and the failures that decide. Its slots count them, unless one or all are needed.
    pub(super) fn parallel(&mut self, node: &Node, entering: bool, needed: [u32; 2], forgiving: bool) -> Status {
        let needs_all = |needed: u32| needed as usize == node.children.len();
        let is_counted = needed[0] > 1 && !needs_all(needed[0]);
        if entering && is_counted {
            self.words[node.at + 1..][..2].fill(0);
        }
        let mut pass = self.trial.resumed_pass().unwrap_or(Pass::new(entering));
        for (index, child) in node.children.iter().enumerate().skip(pass.child()) {
            if !pass.is_entering() && !self.is_running(child) && !self.take_unstarted(node, child) {
                continue;
            }
            let Some(status) = self.tick_in_pass(node, pass, index) else { return Running };
            if status == Running {
                pass.note(Running);
                continue;
            }
            let failed = status == Failure && !forgiving;
            let mut so_far = 1;
            if is_counted {
                *self.slot(node, failed.into()) += 1;
                so_far = *self.slot(node, failed.into());
            }
            if so_far >= needed[usize::from(failed)].into() {
                self.halt_children(node);
                return (!failed).into();
            }
        }
        if pass.any_running() { Running } else { needs_all(needed[0]).into() }
    }

    pub(super) fn reactive_parallel(&mut self, node: &Node) -> Status {
        let mut pass = self.trial.resumed_pass().unwrap_or_default();
        for index in pass.child()..node.children.len() {
            let Some(status) = self.tick_in_pass(node, pass, index) else { return Running };
            pass.note(status);
        }
        if pass.any_running() { Running } else { (!pass.any_failed()).into() }
    }

    /// Ticks one of the children that `node` may tick together. `None` says that the tick is suspended there.
    #[inline(always)]
    pub(super) fn tick_in_pass(&mut self, node: &Node, pass: Pass, child: usize) -> Option<Status> {
        self.trial.fork(pass, child);
        let status = self.tick(&node.children[child]);
        (!self.trial.join()).then_some(status)
    }

    pub(super) fn rotate(&mut self, node: &Node) -> Status {
        let index = *self.slot(node, 0) as usize;
        self.set_cursor(node, index);
        let status = self.tick(&node.children[index]);
        if status != Running {
            *self.slot(node, 0) = ((index + 1) % node.children.len()) as u64;
        }
        status
    }

    pub(super) fn random_choice(&mut self, node: &Node, running: Option<usize>, weights: &Weights) -> Done<Status> {
        let chosen = if running.is_some() { running } else { self.pick(node.children.len(), weights)? };
        Ok(self.change_to(node, running, chosen))
    }

    #[inline(never)]
    fn pick(&mut self, children: usize, weights: &Weights) -> Done<Option<usize>> {
        let values = &mut [0.0; MAX_BRANCHES][..children];
        match weights {
            Weights::Equal => return Ok(random::index(children, || self.host.random_bits())),
            Weights::Each(weights) => {
                for (value, weight) in values.iter_mut().zip(weights) {
                    *value = self.number(weight)?;
                }
            }
            Weights::List(list) => {
                let (ops, prim) =
                    list.sure(list.ops.list().zip(list.ty.element().and_then(|element| element.prim())))?;
                self.env().with(list, &mut |weights| {
                    values.iter_mut().zip(ops.iter(weights)).try_for_each(|(value, weight)| {
                        list.sure(prim.read(weight)).map(|weight| *value = weight.float())
                    })
                })?;
            }
        }
        Ok(random::weighted(values, || self.host.random_bits()))
    }
}
