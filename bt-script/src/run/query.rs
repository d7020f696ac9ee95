//! Visits to the running nodes: `send` and `next_tick`.

use std::cmp::Ordering;

use bt_core::__private::beat::Beat;
use bt_core::__private::command::Query;
use bt_core::__private::leaf::Call;
use bt_core::{Timestamp, Wake};
use bt_lang::spec::WakeRule;

use super::Runner;
use crate::fault::Done;
use crate::program::{Event, Node, Op};

impl Runner<'_> {
    pub(super) fn query(&mut self, node: &Node, query: &mut Query<'_>) {
        if node.op.is_arm() {
            self.query_running(node, query);
        } else if !self.is_running(node) {
            query.needs(Wake::Now);
        } else if let Err(trap) = self.answer(node, query) {
            query.needs(Wake::Now);
            self.report_fault(node, trap);
        }
    }

    pub(super) fn query_running(&mut self, node: &Node, query: &mut Query<'_>) {
        for child in &node.children {
            if child.op.is_arm() || self.is_running(child) {
                self.query(child, query);
            }
        }
    }

    fn answer(&mut self, node: &Node, query: &mut Query<'_>) -> Done {
        match &node.op {
            Op::Leaf(leaf) if leaf.is_tree || matches!(query, Query::Wake(_)) => {
                self.hook(node, leaf, Call::Query(query))?;
            }
            Op::Control(control) if node.wake == WakeRule::ChildOrUser && matches!(query, Query::Wake(_)) => {
                self.hook(node, control, Call::Query(query))?;
            }
            Op::Tree(tree) => {
                return self.staged(node, &tree.staging, true, |runner| {
                    runner.query_root(&node.children[0], &tree.detached, query)
                });
            }
            Op::WaitFor(event) if self.hears(event, query)? || *self.slot(node, 0) != 0 => {
                *self.slot(node, 0) = 1;
                query.needs(Wake::Now);
            }
            Op::Listen(event) if self.hears(event, query)? => self.one_tick(&node.children[0]),
            Op::Uninterruptible => query.meet_uninterruptible(),
            _ if self.program.layout.has_uninterruptible && self.is_spared_looking_back(node, query) => {}
            _ if matches!(query, Query::Wake(_)) => query.needs(self.own_wake(node)),
            _ => {}
        }
        self.query_running(node, query);
        Ok(())
    }

    fn is_spared_looking_back(&mut self, node: &Node, query: &Query<'_>) -> bool {
        matches!(query, Query::Wake(_)) && self.program.spec(node).looks_back && self.is_uninterruptible(node)
    }

    /// When a running node needs a tick, whatever its children need.
    fn own_wake(&mut self, node: &Node) -> Wake {
        let first_runs = node.children.first().is_some_and(|child| self.is_running(child));
        match node.wake {
            WakeRule::ChildElseDeadline | WakeRule::ChildElseNow | WakeRule::FirstChildElseNow if first_runs => {
                Wake::OnEvent
            }
            WakeRule::AllChildrenElseNow if node.children.iter().all(|child| self.is_running(child)) => Wake::OnEvent,
            WakeRule::Child | WakeRule::Event | WakeRule::User | WakeRule::ChildOrUser => Wake::OnEvent,
            WakeRule::ChildElseDeadline if matches!(node.op, Op::Every(_)) => {
                Beat(self.slot(node, 0).cast_signed()).wake()
            }
            WakeRule::ChildOrDeadline | WakeRule::ChildElseDeadline => {
                Wake::At(Timestamp::from_micros(*self.slot(node, 0)))
            }
            WakeRule::FirstChildElseNow | WakeRule::Now => self.retest(node),
            WakeRule::ChildElseNow | WakeRule::AllChildrenElseNow => Wake::Now,
        }
    }

    fn hears(&mut self, Event { name, ops, is, key }: &Event, query: &mut Query<'_>) -> Done<bool> {
        if let Some(name) = name {
            return Ok(query.hear_named(name, |target| target.is_none()).is_some());
        }
        let Some(event) = query.event().filter(|&event| event.type_id() == ops.id) else { return Ok(false) };
        if let Some(is) = is
            && self.env().read(is, |wanted| Ok(ops.compare(event, &is.ops, wanted, false)))? != Some(Ordering::Equal)
        {
            return Ok(false);
        }
        query.mark_heard();
        if let Some(key) = key {
            let mut env = self.env();
            (ops.with_cell)(&mut |cell| env.copy(ops, event, cell, key.span).and_then(|()| env.store(key, ops, cell)))?;
        }
        Ok(true)
    }
}
