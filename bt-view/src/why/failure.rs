//! An explanation, as text.

use std::fmt;
use std::sync::Arc;

use bt_core::inspect::NodeInfo;

use super::verdict::{End, Verdict};
use crate::draw::text::Branches;
use crate::escape::visible;
use crate::outline::Outline;

/// Why a run failed, from [`Why`](crate::Why).
///
/// It displays as a sentence, and then the nodes that led to the failure.
///
/// ```
/// # use bt_core::prelude::*;
/// let mut tree = bt! { Once< Succeed > };
/// let mut why = bt_view::Why::new(&tree);
/// for _ in 0..2 {
///     tree.observed(&mut why).tick(&mut (), &mut ());
/// }
/// let failure = why.failure().unwrap();
/// assert_eq!((failure.node().name, failure.reason()), ("Once", "has already run"));
/// ```
#[derive(Clone)]
pub struct Failure {
    pub(super) outline: Arc<Outline>,
    pub(super) verdict: Arc<Verdict>,
}

impl Failure {
    /// The node that decided it: a leaf, or a node that overruled its children, such as a `Timeout`.
    #[must_use]
    pub fn node(&self) -> NodeInfo<'_> {
        self.outline.info(self.verdict.decider().node)
    }

    /// What that node did, in words for people, such as `failed` or `ran out of time`. The wording may change.
    #[must_use]
    pub fn reason(&self) -> &str {
        &self.verdict.decider().reason
    }

    /// Whether both explain one and the same run.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.verdict, &other.verdict)
    }

    pub(crate) fn is_passed_over(&self) -> bool {
        self.verdict.end == End::PassedOver
    }

    fn sentence(&self) -> String {
        let subject = match self.verdict.node {
            0 => self.outline.name.clone(),
            id => self.outline.info(id).to_string(),
        };
        let place = self.outline.nodes[self.verdict.decider().node].place();
        let place = place.map(|place| format!(", at {place}")).unwrap_or_default();
        let outcome = if self.is_passed_over() { "was passed over" } else { "failed" };
        visible(&format!("{subject} {outcome} because {} {}{place}", self.node(), self.reason()))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence())?;
        let decider = self.verdict.decider().node;
        let mut branches = Branches::default();
        let mut stack = vec![(&self.verdict, 0, true)];
        while let Some((verdict, depth, is_last)) = stack.pop() {
            let mut line = format!("{} {}", self.outline.info(verdict.node), verdict.reason);
            if verdict.causes.is_empty() {
                line.extend(self.outline.nodes[verdict.node].place().map(|place| format!("  ({place})")));
            }
            let mark = if verdict.node == decider { '▶' } else { ' ' };
            write!(f, "\n{mark} {}{}", branches.next(depth, is_last), visible(&line))?;
            stack.extend(verdict.causes.iter().rev().enumerate().map(|(index, cause)| (cause, depth + 1, index == 0)));
        }
        Ok(())
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Failure").field(&self.sentence()).finish()
    }
}
