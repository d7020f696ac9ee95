//! Visits to the running nodes: `send` and `next_tick`.

use std::cmp::Ordering;

use bt_core::__private::command::Query;
use bt_core::__private::leaf::Call;
use bt_core::{Timestamp, Wake};

use super::{MARKED, Runner};
use crate::fault::Done;
use crate::program::{Event, Node, Op};

impl Runner<'_> {
    pub(super) fn ask(&mut self, node: &Node, query: &mut Query<'_>) {
        if node.op.is_arm() {
            self.ask_running(node, query);
        } else if !self.is_running(node) {
            query.needs(Wake::Now);
        } else if let Err(trap) = self.answer(node, query) {
            query.needs(Wake::Now);
            self.report_fault(node, trap);
        }
    }

    fn ask_running(&mut self, node: &Node, query: &mut Query<'_>) {
        for child in &node.children {
            if child.op.is_arm() || self.is_running(child) {
                self.ask(child, query);
            }
        }
    }

    fn answer(&mut self, node: &Node, query: &mut Query<'_>) -> Done {
        let (cursor, child_runs) =
            (self.words[node.at], node.children.first().is_some_and(|child| self.is_running(child)));
        match &node.op {
            Op::Leaf(leaf) if leaf.is_tree || matches!(query, Query::Wake(_)) => {
                self.hook(node, leaf, Call::Ask(query))?;
            }
            Op::Tree(tree) => {
                return self.staged(node, &tree.staging, false, |runner| {
                    runner.ask_root(&node.children[0], &tree.detached, query)
                });
            }
            Op::Delay(_) | Op::Cooldown { .. } if child_runs => {}
            Op::Wait { .. } | Op::Timeout(_) | Op::Delay(_) | Op::Cooldown { .. } => {
                query.needs(Wake::At(Timestamp::from_micros(*self.extra(node))))
            }
            Op::WaitFor(event) if self.hears(event, query)? || cursor == MARKED => {
                self.words[node.at] = MARKED;
                query.needs(Wake::Now);
            }
            Op::Listen(event) if self.hears(event, query)? => self.one_tick(&node.children[0]),
            // These poll, unless the child that runs is one that nothing can displace.
            Op::Reactive { .. } | Op::Guarded { .. } | Op::ReactiveSwitch | Op::Loop { .. } if !child_runs => {
                query.needs(Wake::Now)
            }
            Op::Best { .. } | Op::Control(_) | Op::Watchdog => query.needs(Wake::Now),
            Op::ReactiveParallel if !node.children.iter().all(|child| self.is_running(child)) => query.needs(Wake::Now),
            _ => {}
        }
        self.ask_running(node, query);
        Ok(())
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
