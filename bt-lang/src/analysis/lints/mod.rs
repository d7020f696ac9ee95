//! The lints. Each family has a file.

mod flow;
mod halting;
mod timing;
pub(super) mod unused;
mod walk;
mod writes;

use super::Finding;
use super::forest::Forest;
use walk::Walker;

/// The lints of nodes. Code that never runs has no lint but that one.
pub(super) fn of(forest: &Forest<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let times = timing::Times::of(forest);
    let presumed_actions = halting::presumed_actions(forest);
    let mut walker = Walker::new(forest);
    for position in 0..forest.trees.len() {
        for node in flow::reached(forest, position, &mut findings) {
            let address = (position, node.id);
            findings.extend(flow::never_ends(forest, address));
            findings.extend(flow::negative_count(forest, address));
            findings.extend(times.short_timeout(forest, address));
            findings.extend(writes::parallel_writes(&mut walker, address));
            findings.extend(halting::missing_halt_first(&mut walker, &presumed_actions, address));
        }
    }
    findings
}
