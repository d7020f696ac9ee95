//! Ticking many agents in the order that suits the processor.

use crate::__private::grouping::by_key;
use crate::inspect::Inspect;

/// Visits each of `agents` once, with those whose trees are in the same state together.
///
/// Agents that are out of phase make the processor mispredict a branch in nearly every tick, which is most of what a
/// tick with small leaves costs. Grouped, they take the same branches one after another. No agent moves, and nothing is
/// allocated or kept between calls, so it serves any slice: a script's agents, or one of rayon's chunks.
///
/// The order depends only on the agents' states, but may differ between releases and between a compiled tree and its
/// script. So it suits agents whose ticks do not depend on each other's order.
///
/// ```
/// use bt_core::{crowd::by_state, prelude::*, testing::TestContext};
///
/// bt! { tree Nap for () { Sequence[Wait(1s), Succeed] } }
///
/// let mut cx = TestContext::new(1);
/// let mut crowd = [("Ann", Nap::new()), ("Bob", Nap::new()), ("Cy", Nap::new())];
/// crowd[1].1.tick(&mut (), &mut cx);
///
/// let mut order = Vec::new();
/// by_state(&mut crowd, |(_, tree)| tree, |(name, tree)| {
///     order.push(*name);
///     tree.tick(&mut (), &mut cx);
/// });
/// assert_eq!(order, ["Ann", "Cy", "Bob"]);
/// ```
#[inline]
pub fn by_state<A, T: Inspect + ?Sized>(agents: &mut [A], tree: impl Fn(&A) -> &T, visit: impl FnMut(&mut A)) {
    by_key(agents, |agent, detail| tree(agent).__place(detail), visit);
}
