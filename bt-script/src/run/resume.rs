//! Resuming a tree below the running chains at its top.

use bt_core::Status;

use super::Runner;
use crate::program::{Node, Op};

impl<'a> Runner<'a> {
    /// Ticks `root`, going straight through the running chains at its top. They have work only if what they run ends.
    #[inline(always)]
    pub(super) fn resume(&mut self, root: &'a Node) -> Status {
        let mut node = root;
        while let Op::Chain { .. } = node.op
            && let Some(child) = node.children.get((self.words[node.at] as usize).wrapping_sub(1))
        {
            node = child;
        }
        match self.tick_here(node) {
            Status::Running => Status::Running,
            status => self.go_on_above(root, node, status),
        }
    }

    /// The result of `chain`, given that its descendant `ended` has just given `status`.
    fn go_on_above(&mut self, chain: &Node, ended: &Node, status: Status) -> Status {
        let (Op::Chain { go_on }, false) = (&chain.op, std::ptr::eq(chain, ended)) else { return status };
        let next = self.words[chain.at] as usize;
        let mut status = self.go_on_above(&chain.children[next - 1], ended, status);
        if status == *go_on && next < chain.children.len() {
            self.words[chain.at] += 1;
            status = self.chain(chain, next, *go_on);
        }
        self.end_unless_running(chain, status)
    }
}
