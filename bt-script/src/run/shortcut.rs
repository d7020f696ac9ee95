//! Resuming a leaf without walking down to it.
//!
//! Most ticks only find that the running leaf is still running. If none of its ancestors needs to
//! see such a tick, the agent calls the leaf directly, as a compiled tree does.

use bt_core::Status;

use super::Runner;
use crate::program::{Node, Op, UserNode};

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
