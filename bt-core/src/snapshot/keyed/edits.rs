//! What to do if a tree has been edited since its keyed snapshot: refuse that, or report what it has cost.

use super::source::Answers;
use crate::__private::edits::pairing::{Identity, Pairing};
use crate::__private::snapshot::Done;
use crate::snapshot::error::Refusal;
use crate::snapshot::lost::Lost;

/// The tree's `load`.
pub(super) type Load<'a> = &'a mut dyn FnMut(&mut Answers<'_>) -> Done;

/// It is no enum, so that a program which never migrates links neither the search for nodes nor the report.
pub(in crate::snapshot) trait Edits {
    fn are_refused(&self) -> bool;

    /// Takes what [`Pairing::find`] does. `None` says that the snapshot is damaged.
    fn pair<'a>(&self, nodes: &'a mut [Identity], new_root: usize, order: &mut [u32]) -> Option<Pairing<'a>>;

    fn answer(&mut self, load: Load<'_>, answers: Answers<'_>) -> Result<(), Refusal>;
}

pub(in crate::snapshot) struct NoEdits;

impl Edits for NoEdits {
    fn are_refused(&self) -> bool {
        true
    }

    fn pair<'a>(&self, nodes: &'a mut [Identity], new_root: usize, _: &mut [u32]) -> Option<Pairing<'a>> {
        (nodes.len() == 2 * new_root).then(|| Pairing::in_order(nodes))
    }

    fn answer(&mut self, load: Load<'_>, mut answers: Answers<'_>) -> Result<(), Refusal> {
        let loaded = load(&mut answers);
        answers.misfit().map_or(loaded.map_err(Refusal::from), |culprit| Err(Refusal::OtherType(culprit)))
    }
}

impl Edits for Lost {
    fn are_refused(&self) -> bool {
        false
    }

    fn pair<'a>(&self, nodes: &'a mut [Identity], new_root: usize, order: &mut [u32]) -> Option<Pairing<'a>> {
        Some(Pairing::find(nodes, new_root, order))
    }

    /// The tree takes only a state that it could be in. Where it stops, that node's state is dropped, and it tries again.
    fn answer(&mut self, load: Load<'_>, mut answers: Answers<'_>) -> Result<(), Refusal> {
        while load(&mut answers).is_err() {
            answers.start_over()?;
        }
        answers.report(self);
        Ok(())
    }
}
