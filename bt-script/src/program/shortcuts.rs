//! Resuming a leaf without walking down to it.
//!
//! Most ticks only find that the running leaf is still running. If none of its ancestors needs to
//! see such a tick, the agent calls the leaf directly, as a compiled tree does.

use super::node::{Node, Op};
use super::user::UserNode;

/// By node id, a copy of each leaf that can be resumed directly.
#[derive(Default)]
pub(crate) struct Shortcuts(Vec<Option<Box<UserNode>>>);

/// The id of no node.
pub(crate) const NO_LEAF: u32 = u32::MAX;

impl Shortcuts {
    pub fn find(root: &Node, nodes: usize) -> Self {
        let mut leaves: Vec<_> = std::iter::repeat_with(|| None).take(nodes).collect();
        let mut stack = vec![(root, true)];
        while let Some((node, reachable)) = stack.pop() {
            let passed_through = match &node.op {
                // It acts on ticks when it is not running.
                Op::Detached(_) => return Self::default(),
                Op::Watchdog => 0,
                Op::Leaf(leaf) if reachable && leaf.staging.inputs.is_empty() && !leaf.is_condition => {
                    leaves[node.id as usize] = Some(leaf.clone());
                    0
                }
                Op::Chain { .. }
                | Op::ResumingChain { .. }
                | Op::IfElse
                | Op::Switch
                | Op::Case
                | Op::Rotate { .. }
                | Op::RandomChoice(_) => usize::MAX,
                Op::Map { .. }
                | Op::Loop { .. }
                | Op::Each(_)
                | Op::Delay(_)
                | Op::Cooldown { .. }
                | Op::Once { .. }
                | Op::Fresh
                | Op::With(_) => 1,
                Op::Assert { .. } | Op::Finally => 1,
                Op::Tree(tree) => usize::from(tree.staging.inputs.is_empty()),
                Op::Reactive { .. }
                | Op::Guarded { .. }
                | Op::ReactiveSwitch
                | Op::Best { .. }
                | Op::Score(_)
                | Op::Timeout(_) => 0,
                Op::Parallel { .. } | Op::ReactiveParallel | Op::Control(_) | Op::Poke | Op::Listen(_) => 0,
                Op::Leaf(_) | Op::Const(_) | Op::Wait { .. } | Op::WaitFor(_) | Op::Data(_) => 0,
            };
            stack.extend(
                node.children.iter().enumerate().map(|(index, child)| (child, reachable && index < passed_through)),
            );
        }
        Self(leaves)
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> Option<&UserNode> {
        self.0.get(id as usize)?.as_deref()
    }
}
