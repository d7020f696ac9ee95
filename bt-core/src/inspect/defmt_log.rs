//! An observer that writes to `defmt`.

use super::{NodeInfo, Observer, Report};
use crate::Status;

/// Logs all that a tree does through `defmt`, sending each node's id and none of its text.
///
/// `enter` is at the level `trace`, results and halts at `debug`, and reports at `warn`. So build with
/// `DEFMT_LOG=bt_core=debug` or the like. [`Inspect::nodes`](super::Inspect::nodes) lists the ids.
///
/// ```
/// # use bt_core::{inspect::DefmtLog, prelude::*};
/// fn tick_aloud(tree: &mut (impl Tree<(), ()> + Inspect)) -> Status {
///     tree.observed(&mut DefmtLog).tick(&mut (), &mut ())
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct DefmtLog;

// Inline, so that a program that does not use it needs no `defmt` logger.
impl Observer for DefmtLog {
    #[inline]
    fn enter(&mut self, node: &NodeInfo<'_>) {
        defmt::trace!("node {=u32}: enter", node.id);
    }

    #[inline]
    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        if status == Status::Success {
            defmt::debug!("node {=u32}: success", node.id);
        } else {
            defmt::debug!("node {=u32}: failure", node.id);
        }
    }

    #[inline]
    fn halt(&mut self, node: &NodeInfo<'_>) {
        defmt::debug!("node {=u32}: halt", node.id);
    }

    #[inline]
    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {
        match report {
            Report::CutShort => defmt::warn!("node {=u32}: still running after its one tick", node.id),
            Report::Assertion(_) => defmt::warn!("node {=u32}: assertion failed", node.id),
            Report::Fault(cause) => defmt::warn!("node {=u32}: {=str}", node.id, cause),
            Report::SlotTaken => defmt::warn!("node {=u32}: waits for its slot", node.id),
        }
    }
}
