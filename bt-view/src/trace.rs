//! An observer that writes to `tracing`.

use bt_core::Status;
use bt_core::inspect::{NodeInfo, Observer, Report};
use tracing::{debug, trace, warn};

use crate::escape::visible;

/// Makes a `tracing` event, with the target `bt`, of all that a tree does.
///
/// `enter` is at the level TRACE, `success`, `failure`, `halt` and a leaf's error at DEBUG, and reports at WARN.
/// Each has the fields `id` and `node`. Tick inside a span of your own to tell agents apart.
///
/// ```
/// # use bt_core::prelude::*;
/// let status = bt! { Invert< Fail > }.observed(&mut bt_view::Tracing).tick(&mut (), &mut ());
/// assert_eq!(status, Status::Success);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Tracing;

fn label(node: &NodeInfo<'_>) -> String {
    visible(&node.to_string())
}

impl Observer for Tracing {
    fn enter(&mut self, node: &NodeInfo<'_>) {
        trace!(target: "bt", id = node.id, node = %label(node), "enter");
    }

    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        let result = if status == Status::Success { "success" } else { "failure" };
        debug!(target: "bt", id = node.id, node = %label(node), "{result}");
    }

    fn halt(&mut self, node: &NodeInfo<'_>) {
        debug!(target: "bt", id = node.id, node = %label(node), "halt");
    }

    fn leaf_error(&mut self, node: &NodeInfo<'_>, error: &dyn std::fmt::Debug) {
        debug!(target: "bt", id = node.id, node = %label(node), "error: {}", visible(&format!("{error:?}")));
    }

    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {
        warn!(target: "bt", id = node.id, node = %label(node), "{}", visible(&report.to_string()));
    }
}
