//! The branches that a reload has added to a running parallel node. They are idle, as are those that have ended.
//!
//! Only an agent that has any pays for telling them apart. After its program's words it gets a bit for each node, and the
//! parallel node's cursor says that its children's bits count. That ends with its run, so none is ever stale.

use crate::program::{Node, Program};
use crate::run::{Runner, State};

/// A parallel node's cursor is otherwise 0 or 1.
const HAS_UNSTARTED: u64 = 2;

/// The word and the mask of a node's bit.
fn bit(program: &Program, node: &Node) -> (usize, u64) {
    (program.layout.words + node.id as usize / 64, 1 << (node.id % 64))
}

impl State {
    pub(super) fn mark_unstarted(&mut self, program: &Program, parallel: &Node, child: &Node) {
        let layout = &program.layout;
        if self.words.len() == layout.words {
            let bits = std::iter::repeat_n(0, layout.outline.len().div_ceil(64));
            self.words = self.words.iter().copied().chain(bits).collect();
        }
        let (at, mask) = bit(program, child);
        self.words[at] |= mask;
        self.words[parallel.at] = HAS_UNSTARTED;
    }

    pub(super) fn is_unstarted(&self, program: &Program, parallel: &Node, child: &Node) -> bool {
        let (at, mask) = bit(program, child);
        self.words[parallel.at] == HAS_UNSTARTED && self.words[at] & mask != 0
    }
}

impl Runner<'_> {
    /// Whether an idle child of a running parallel node has yet to start. It says so only once.
    #[inline(always)]
    pub(in crate::run) fn take_unstarted(&mut self, parallel: &Node, child: &Node) -> bool {
        self.words[parallel.at] == HAS_UNSTARTED && self.take_bit(child)
    }

    #[cold]
    fn take_bit(&mut self, node: &Node) -> bool {
        let (at, mask) = bit(self.program, node);
        let word = &mut self.words[at];
        std::mem::replace(word, *word & !mask) & mask != 0
    }
}
