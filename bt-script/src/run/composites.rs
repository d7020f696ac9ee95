//! Built-in nodes with several children. `running` is the child that the last tick left running.

use bt_core::__private::leaf::Call;
use bt_core::__private::number::Contest;
use bt_core::__private::random;
use bt_core::Status::{self, Failure, Running, Success};
use bt_core::Step;
use bt_lang::ir::Guard;
use bt_lang::limits::MAX_BRANCHES;

use super::Runner;
use crate::expr::code::Code;
use crate::fault::Done;
use crate::program::{Node, Op, Weights};

impl Runner<'_> {
    fn set_cursor(&mut self, node: &Node, child: usize) {
        self.words[node.at] = child as u64 + 1;
    }

    #[inline(never)]
    pub(super) fn chain(&mut self, node: &Node, mut child: usize, go_on: Status) -> Status {
        while let Some(next) = node.children.get(child) {
            let status = self.tick_here(next);
            if status != go_on {
                return status;
            }
            child += 1;
            self.set_cursor(node, child);
        }
        go_on
    }

    pub(super) fn resuming_chain(&mut self, node: &Node, go_on: Status) -> Status {
        let first = *self.extra(node) as usize;
        self.set_cursor(node, first);
        let status = self.chain(node, first, go_on);
        *self.extra(node) = if status == Running { self.words[node.at] - 1 } else { 0 };
        status
    }

    pub(super) fn reactive(&mut self, node: &Node, running: Option<usize>, go_on: Status) -> Status {
        for (index, child) in node.children.iter().enumerate() {
            let status = self.tick(child);
            if status != go_on {
                running
                    .filter(|&running| running != index)
                    .into_iter()
                    .for_each(|later| self.halt(&node.children[later]));
                self.set_cursor(node, index);
                return status;
            }
        }
        go_on
    }

    pub(super) fn guarded(&mut self, node: &Node, running: Option<usize>, go_on: Status) -> Done<Status> {
        let mut first = running.unwrap_or(0);
        for earlier in &node.children[..first] {
            if self.guard(earlier)? != (go_on == Success) {
                self.halt(&node.children[std::mem::take(&mut first)]);
                break;
            }
        }
        self.set_cursor(node, first);
        Ok(self.chain(node, first, go_on))
    }

    /// Whether `node` says that it could run. Observers hear nothing of it.
    fn guard(&mut self, node: &Node) -> Done<bool> {
        self.pay(node.cost);
        Ok(match (node.guard, &node.op) {
            (Guard::Own, Op::Leaf(leaf)) if leaf.is_condition => {
                self.hook(node, leaf, Call::Tick)? == Step::Return(Success)
            }
            (Guard::Own, Op::Tree(tree)) if !tree.pure => true,
            (Guard::Own, Op::Tree(_) | Op::Const(_) | Op::Data(_)) => {
                let observer = self.observer.take();
                let status = self.tick(node);
                self.observer = observer;
                status == Success
            }
            (Guard::Own | Guard::Yes, _) => true,
            (Guard::First, _) => self.guard(&node.children[0])?,
            (Guard::Not, _) => !self.guard(&node.children[0])?,
            (Guard::All | Guard::Any, _) => {
                let decisive = node.guard == Guard::Any;
                for child in &node.children {
                    if self.guard(child)? == decisive {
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
            _ => match self.tick(&node.children[0]) {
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
            let (Op::Case, [test, body]) = (&child.op, &*child.children) else { return self.tick(child) };
            match if self.is_running(body) { Success } else { self.tick(test) } {
                Success => return self.tick(body),
                Running => return Running,
                Failure => {}
            }
        }
        Failure
    }

    pub(super) fn reactive_switch(&mut self, node: &Node, running: Option<usize>) -> Status {
        let chosen = (0..node.children.len()).find(|&index| {
            let child = &node.children[index];
            let (Op::Case, [test, body]) = (&child.op, &*child.children) else { return true };
            let is_open = match body.op {
                _ if running == Some(index) => true,
                Op::Once { .. } => *self.extra(body) == 0,
                Op::Cooldown { wait: false, .. } => self.is_due(body),
                _ => true,
            };
            is_open && self.tick(test) == Success
        });
        self.change_to(node, running, chosen)
    }

    pub(super) fn best(&mut self, node: &Node, running: Option<usize>, margin: Option<&Code>) -> Done<Status> {
        let mut contest = Contest::new(running);
        for (index, arm) in node.children.iter().enumerate() {
            if let Op::Score(score) = &arm.op {
                self.pay(arm.cost);
                contest.enter(index, self.number(score)?);
            }
        }
        let winner = contest.winner(margin.map_or(Ok(0.0), |margin| self.number(margin))?);
        Ok(self.change_to(node, running, winner))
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

    /// The second word holds the successes so far in its low half, and the failures in its high half.
    pub(super) fn parallel(
        &mut self,
        node: &Node,
        entering: bool,
        [successes, failures]: [u32; 2],
        forgiving: bool,
    ) -> Status {
        if entering {
            *self.extra(node) = 0;
        }
        for child in &node.children {
            if !entering && !self.is_running(child) {
                continue;
            }
            let (result, shift, needed) = match self.tick(child) {
                Running => continue,
                Failure if !forgiving => (Failure, 32, failures),
                _ => (Success, 0, successes),
            };
            *self.extra(node) += 1 << shift;
            if (*self.extra(node) >> shift) as u32 >= needed {
                self.halt_children(node);
                return result;
            }
        }
        Running
    }

    pub(super) fn reactive_parallel(&mut self, node: &Node) -> Status {
        node.children.iter().fold(Success, |so_far, child| match (so_far, self.tick(child)) {
            (Running, _) | (_, Success) => so_far,
            (_, status) => status,
        })
    }

    pub(super) fn rotate(&mut self, node: &Node) -> Status {
        let index = *self.extra(node) as usize;
        self.set_cursor(node, index);
        let status = self.tick(&node.children[index]);
        if status != Running {
            *self.extra(node) = ((index + 1) % node.children.len()) as u64;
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
