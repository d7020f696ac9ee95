//! Resuming a leaf without walking down to it.
//!
//! Most ticks only find that the running leaf is still running. If none of its ancestors needs to
//! see such a tick, the agent calls the leaf directly, as a compiled tree does.

use bt_lang::spec::ChildUse;

use super::Entry;
use super::node::{Node, Op};
use super::user::UserNode;

/// By node id, a copy of each leaf that can be resumed directly.
#[derive(Default)]
pub(crate) struct Shortcuts(Vec<Option<Box<UserNode>>>);

/// The id of no node.
pub(crate) const NO_LEAF: u32 = u32::MAX;

impl Shortcuts {
    pub fn find(root: &Node, outline: &[Entry]) -> Self {
        let mut leaves = vec![None; outline.len()];
        let mut stack = vec![(root, true)];
        while let Some((node, reachable)) = stack.pop() {
            match &node.op {
                // It acts on ticks when it is not running.
                Op::Detached(_) => return Self::default(),
                Op::Leaf(leaf) if reachable && leaf.staging.inputs.is_empty() && !leaf.is_condition => {
                    leaves[node.id as usize] = Some(leaf.clone());
                }
                _ => {}
            }
            let parts = node.parts().zip(&outline[node.id as usize].spec.children);
            stack.extend(parts.map(|((_, part), &used)| (part, reachable && used == ChildUse::Resumed)));
        }
        Self(leaves)
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> Option<&UserNode> {
        self.0.get(id as usize)?.as_deref()
    }
}
