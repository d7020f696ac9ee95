//! What an agent takes from one program to the next: with `keep_state`, all that has a partner, and else its `let` keys.

use std::sync::{Arc, Mutex, Weak};

use bt_core::__private::edits::pairing::{Identity, Pairing};

use super::Program;
use super::uses::kept_cells;
use crate::shared::lock;

/// What has last been worked out about an older program, as a whole crowd asks the same.
pub(super) struct LastAnswer<T>(Mutex<(Weak<Program>, Arc<[T]>)>);

impl<T> Default for LastAnswer<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> LastAnswer<T> {
    fn about(&self, old: &Arc<Program>, work_out: impl FnOnce() -> Vec<T>) -> Arc<[T]> {
        let (asked, answer) = &mut *lock(&self.0);
        if asked.as_ptr() != Arc::as_ptr(old) {
            *answer = work_out().into();
            *asked = Arc::downgrade(old);
        }
        answer.clone()
    }
}

impl Program {
    /// Pairs of an old cell and the new one that takes its value.
    pub fn cells_kept_from(&self, old: &Arc<Program>) -> Arc<[(usize, usize)]> {
        self.kept_cells.about(old, || kept_cells(&old.layout, &self.layout))
    }

    /// The old program's nodes and then this one's, paired.
    pub fn paired_with(&self, old: &Arc<Program>) -> Arc<[Identity]> {
        self.identities.about(old, || {
            let mut nodes = Vec::new();
            for program in [&**old, self] {
                nodes.extend((0..program.layout.outline.len() as u32).map(|id| Identity::of(&program.info(id))));
            }
            let mut order = vec![0; nodes.len()];
            Pairing::find(&mut nodes, old.layout.outline.len(), &mut order);
            nodes
        })
    }
}
