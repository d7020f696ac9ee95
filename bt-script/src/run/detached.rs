//! `behavior3::Delay` and `behavior3::Listen`, whose children are run by their tree and not by their parent.
//!
//! Its slot holds how many timers are pending, or whether the node listens. The timers' deadlines follow it.

use std::any::Any;
use std::cmp::Ordering;

use bt_core::__private::command::Query;
use bt_core::__private::detached::{self, AFTER, BEFORE, FULL, INTERRUPTED};
use bt_core::__private::number::deadline;
use bt_core::__private::trial::OnTrial;
use bt_core::inspect::Report;
use bt_core::{NamedEvent, Status, Timestamp, Wake};

use super::Runner;
use crate::expr::code::Code;
use crate::fault::Done;
use crate::program::{Binding, Detached, Node, Op, Route, Trigger};
use crate::types::ops::Ops;

/// The detached nodes of the tree whose root is `root`.
fn follow<'n>(root: &'n Node, routes: &'n [Route]) -> impl Iterator<Item = (&'n Node, &'n Detached)> {
    routes.iter().filter_map(move |route| {
        let node = route.iter().fold(root, |node, &index| &node.children[index]);
        if let Op::Detached(detached) = &node.op { Some((node, &**detached)) } else { None }
    })
}

pub(super) fn has_listeners(root: &Node, routes: &[Route]) -> bool {
    follow(root, routes).any(|(_, detached)| matches!(detached.trigger, Trigger::Event { .. }))
}

impl Runner<'_> {
    /// Enters the node.
    pub(super) fn detach(&mut self, node: &Node, Detached { bindings, trigger }: &Detached) -> Done<Status> {
        let &Trigger::Timer { ref duration, slots, first_cell } = trigger else {
            *self.slot(node, 0) = 0;
            let bound = self.bind_all(bindings)?;
            *self.slot(node, 0) = bound.into();
            return Ok(bound.into());
        };
        let slot = *self.slot(node, 0) as usize;
        if slot == slots {
            self.tell(node, |observer, info| observer.report(info, Report::Fault(FULL)));
            return Ok(Status::Failure);
        }
        let micros = self.micros(duration)?;
        if !self.bind_all(bindings)? {
            return Ok(Status::Failure);
        }
        self.swap_keys(bindings, first_cell + slot * bindings.len());
        self.words[node.at + 2 + slot] = deadline(self.host.now(), micros).as_micros();
        *self.slot(node, 0) += 1;
        Ok(Status::Success)
    }

    /// Swaps the keys that the child sees with those of the timer whose cells start at `first`.
    fn swap_keys(&mut self, bindings: &[Binding], first: usize) {
        bindings.iter().zip(first..).for_each(|(binding, stored)| self.cells.swap(binding.cell, stored));
    }

    fn deadlines(&self, node: &Node) -> &[u64] {
        &self.words[node.at + 2..][..self.words[node.at + 1] as usize]
    }

    fn fire_timers(&mut self, node: &Node, bindings: &[Binding], first_cell: usize) {
        let now = self.host.now().as_micros();
        let width = bindings.len();
        while let Some(slot) = self.deadlines(node).iter().position(|&deadline| deadline <= now)
            && self.pay(self.deadlines(node).len() as i64)
        {
            let pending = self.deadlines(node).len();
            self.swap_keys(bindings, first_cell + slot * width);
            self.cells[first_cell + slot * width..first_cell + pending * width].rotate_left(width);
            self.words[node.at + 2..][slot..pending].rotate_left(1);
            *self.slot(node, 0) -= 1;
            self.one_tick(&node.children[0]);
            self.unbind(bindings);
        }
    }

    #[inline(always)]
    pub(super) fn tick_root(&mut self, root: &Node, routes: &[Route]) -> Status {
        if routes.is_empty() { self.tick(root) } else { self.tick_and_serve(root, routes) }
    }

    #[inline(never)]
    fn tick_and_serve(&mut self, root: &Node, routes: &[Route]) -> Status {
        for (node, Detached { bindings, trigger }) in follow(root, routes) {
            if let (&Trigger::Timer { first_cell, .. }, 1..) = (trigger, *self.slot(node, 0))
                && !self.trial.is_resuming()
            {
                self.fire_timers(node, bindings, first_cell);
            }
        }
        if !self.is_running(root) {
            self.serve(root, routes, &mut Query::own(BEFORE));
        }
        let status = self.tick(root);
        if status != Status::Running {
            self.serve(root, routes, &mut Query::own(AFTER));
            self.serve(root, routes, &mut Query::own(detached::ended(status)));
        }
        status
    }

    pub(super) fn halt_root(&mut self, root: &Node, routes: &[Route]) {
        if self.is_running(root) {
            self.serve(root, routes, &mut Query::own(INTERRUPTED));
        }
        self.halt(root);
        // These run only within a call, unless a panic has ended that.
        follow(root, routes).for_each(|(node, _)| self.halt_children(node));
    }

    pub(super) fn query_root(&mut self, root: &Node, routes: &[Route], query: &mut Query<'_>) {
        self.serve(root, routes, query);
        self.query(root, query);
    }

    fn serve(&mut self, root: &Node, routes: &[Route], query: &mut Query<'_>) {
        self.pay(routes.len() as i64);
        for (node, Detached { bindings, trigger }) in follow(root, routes) {
            let Trigger::Event { name, is_list, keys } = trigger else {
                self.deadlines(node).iter().for_each(|&due| query.needs(Wake::At(Timestamp::from_micros(due))));
                continue;
            };
            let is_wanted =
                |target: Option<&dyn Any>| self.words[node.at + 1] != 0 && self.is_target(target, bindings, *is_list);
            let Some(event) = query.hear_named(name, is_wanted) else { continue };
            match keys.iter().try_for_each(|(part, ops, key)| self.receive(event, *part, ops, key)) {
                Ok(()) => self.one_tick(&node.children[0]),
                Err(trap) => self.report_fault(node, trap),
            }
        }
    }

    fn is_target(&self, target: Option<&dyn Any>, bindings: &[Binding], is_list: bool) -> bool {
        let (Some(target), Some(Binding { cell, .. })) = (target, bindings.first()) else {
            return target.is_none() && bindings.is_empty();
        };
        let equals = |ops: &Ops, wanted| {
            target.type_id() == ops.id && ops.compare(wanted, ops, target, false) == Some(Ordering::Equal)
        };
        let ops = &self.program.layout.cells[*cell];
        (ops.get)(&*self.cells[*cell]).is_some_and(|wanted| match ops.list().filter(|_| is_list) {
            Some(list) => list.iter(wanted).any(|wanted| equals(&list.element, wanted)),
            None => equals(ops, wanted),
        })
    }

    /// Writes one part of `event` to `key`, which holds the type that has `ops`, or an `Option` of it.
    fn receive(&mut self, event: NamedEvent<'_>, part: usize, ops: &Ops, key: &Code) -> Done {
        let value = detached::part(event, part).filter(|value| (**value).type_id() == ops.id);
        let mut env = self.env();
        (ops.with_cell)(&mut |cell| match value {
            Some(value) => env.copy(ops, value, cell, key.span).and_then(|()| env.store(key, ops, cell)),
            // An empty cell is a `None`.
            None if key.ops.id != ops.id => env.store(key, ops, cell),
            None => Ok(()),
        })
    }
}
