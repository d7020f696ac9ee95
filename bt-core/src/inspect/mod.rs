//! Seeing inside a tree: its outline, what is running, and what each node does on a tick.

#[cfg(feature = "defmt")]
mod defmt_log;
mod observed;
mod text;

use core::fmt;

#[cfg(feature = "defmt")]
pub use defmt_log::DefmtLog;
pub use observed::Observed;
pub(crate) use text::write_debug;

pub use crate::node_info::{NodeInfo, Role};
pub use crate::observer::{Observer, Report};

/// What every tree, compiled or loaded, can say of itself. A program that asks nothing links none of it.
///
/// ```
/// # use bt_core::{prelude::*, testing::TestContext};
/// let mut tree = bt! { Fallback[Fail, Wait(1s)] };
/// tree.tick(&mut (), &mut TestContext::new(1));
///
/// let mut running = Vec::new();
/// tree.nodes(&mut |node| running.extend(tree.is_running(node).then(|| node.to_string())));
/// assert_eq!(running, ["Selector", "Wait(1s)"]);
/// assert_eq!(tree.source().to_string(), "Selector[Fail, Wait(1s)]\n");
/// ```
pub trait Inspect {
    /// The tree's name. A bare tree is called `Tree`.
    fn tree_name(&self) -> &str;

    /// Visits every node in source order, with each subtree's nodes below the node that runs it.
    fn nodes(&self, visit: &mut dyn FnMut(&NodeInfo<'_>));

    /// Whether `node`, one of this tree's, has started a run and not ended it.
    fn is_running(&self, node: &NodeInfo<'_>) -> bool;

    /// Writes what [`source`](Self::source) shows.
    #[doc(hidden)]
    fn __write_source(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;

    /// A number that is equal for trees that wait in the same place, and mostly differs otherwise.
    #[doc(hidden)]
    fn __place(&self, _: crate::__private::grouping::Detail) -> Option<usize> {
        None
    }

    /// The tree and its subtrees as the text of a `.bt` file. Expressions are shown as written.
    fn source(&self) -> impl fmt::Display
    where
        Self: Sized,
    {
        text::Source(self)
    }

    /// The same tree, telling `observer` what each node does. See [`Observer`] for an example.
    fn observed<'a>(&'a mut self, observer: &'a mut dyn Observer) -> Observed<'a, Self>
    where
        Self: Sized,
    {
        Observed { tree: self, observer }
    }
}
