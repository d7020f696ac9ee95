//! A `Timeout` that is always due before what it holds.

use crate::allow::Lint;
use crate::analysis::Finding;
use crate::analysis::forest::{Address, Forest, Target, head};
use crate::ir::Outcome::{Failure, Success};
use crate::ir::{Loop, Node, Op};
use crate::literal::duration_text;

/// For each node of each tree.
pub(super) struct Times(Vec<Vec<Time>>);

/// In microseconds. Each is 0 where nothing is known.
#[derive(Clone, Copy, Default)]
struct Time {
    /// The least time from a node's entry to its success.
    to_succeed: u64,
    /// The least time of the longest `Wait` or `Delay` in it, and that node.
    longest_wait: (u64, Address),
}

impl Times {
    pub fn of(forest: &Forest<'_>) -> Self {
        let mut times = Self(forest.trees.iter().map(|tree| vec![Time::default(); tree.nodes.len()]).collect());
        for &position in &forest.order {
            for node in forest.trees[position].nodes.iter().rev().filter(|node| !node.is_arm()) {
                times.0[position][node.id as usize] = times.time_of(forest, (position, node.id));
            }
        }
        times
    }

    fn time_of(&self, forest: &Forest<'_>, address: Address) -> Time {
        if let Target::Tree(callee) = forest.target(address) {
            return self.0[callee][0];
        }
        let node = forest.node(address);
        let values = forest.values(address.0);
        let time = |part: &Node| self.0[address.0][part.id as usize];
        let own_wait = match &node.op {
            Op::Wait { duration, jitter, .. } => {
                let jitter = jitter.as_ref().map_or(Some(0), |jitter| values.micros(jitter));
                values.micros(duration).zip(jitter).map_or(0, |(micros, jitter)| micros.saturating_sub(jitter / 2))
            }
            Op::Delay(duration) => values.micros(duration).unwrap_or(0),
            _ => 0,
        };
        let mut each = node.parts().map(|part| time(part).to_succeed);
        let below = match &node.op {
            Op::Chain { go_on: Success, resuming: false } => each.fold(0, u64::saturating_add),
            &Op::Parallel { successes, forgiving: false, .. } if successes == node.children.len() => {
                each.max().unwrap_or(0)
            }
            Op::Loop(Loop { until: Some((Failure, Failure)), limit: Some((count, _)), .. }) => {
                each.next().unwrap_or(0).saturating_mul(values.count(count).unwrap_or(0))
            }
            Op::Delay(_) | Op::Timeout(_) | Op::Cooldown { .. } | Op::Once { forgiving: false } | Op::Finally => {
                each.next().unwrap_or(0)
            }
            Op::With(_) | Op::Fresh | Op::Assert { .. } | Op::Uninterruptible => each.next().unwrap_or(0),
            _ => 0,
        };
        let waiting = node.parts().filter(|part| forest.part((address.0, part.id)).is_left_running);
        let longest_wait = waiting.map(|part| time(part).longest_wait).fold((own_wait, address), Ord::max);
        Time { to_succeed: own_wait.saturating_add(below), longest_wait }
    }

    pub fn short_timeout(&self, forest: &Forest<'_>, address: Address) -> Option<Finding> {
        let node = forest.node(address);
        let Op::Timeout(duration) = &node.op else { return None };
        // It looks at the clock before it ticks its child, so it also wins a tie.
        let limit = forest.values(address.0).micros(duration)?.max(1);
        let child = &node.children[0];
        let Time { to_succeed, longest_wait: (wait, waiter) } = self.0[address.0][child.id as usize];
        let (needed, what) = if wait >= limit {
            (wait, format!("`{}` is over", head(forest.node(waiter))))
        } else if to_succeed >= limit {
            (to_succeed, format!("`{}` can succeed", head(child)))
        } else {
            return None;
        };
        let message = format!("`{}` is always due before {what}", head(node));
        let fix = format!("give it more than {}, or wait less", duration_text(needed.max(to_succeed)));
        Some(Finding::new(Lint::ShortTimeout, node.span, message, fix))
    }
}
