//! What a reactive node says to `next_tick`: it repeats its tests, as far as they can say how long their answers hold.

use bt_core::__private::leaf::DONE;
use bt_core::__private::retest::Retest;
use bt_core::Status::Success;
use bt_core::{Timestamp, Wake};
use bt_lang::ir::Precheck;
use bt_lang::spec::Kind;

use super::Runner;
use crate::program::{Node, Op};

/// A way to get a node's answer without running it.
type Ask<'a> = fn(&mut Runner<'a>, &Node, &mut Retest) -> bool;

impl<'a> Runner<'a> {
    /// When the running `node` must look back.
    pub(super) fn retest(&mut self, node: &Node) -> Wake {
        let retest = &mut Retest::default();
        let running = self.words[node.at] as usize - 1;
        let earlier = node.children.get(..running).unwrap_or_default();
        let keeps_its_child = match node.op {
            Op::Reactive { go_on } | Op::TunedReactive { go_on, .. } => {
                self.all_give(earlier, go_on == Success, Self::would_succeed, retest)
            }
            Op::Prechecked { go_on } => self.all_give(earlier, go_on == Success, Self::would_precheck, retest),
            Op::ReactiveSwitch { .. } => {
                let chosen = &node.children[running];
                earlier.iter().all(|case| self.is_passed_over(case, retest))
                    && (!chosen.op.is_arm() || self.would_succeed(&chosen.children[0], retest))
            }
            Op::Watchdog => self.would_succeed(&node.children[0], retest),
            _ => false,
        };
        retest.wake(keeps_its_child)
    }

    fn all_give(&mut self, nodes: &[Node], wanted: bool, ask: Ask<'a>, retest: &mut Retest) -> bool {
        nodes.iter().all(|node| ask(self, node, retest) == wanted)
    }

    /// A case whose test holds is passed over only while its gate is closed.
    fn is_passed_over(&mut self, case: &Node, retest: &mut Retest) -> bool {
        let (Op::Case(gate), [test, body]) = (&case.op, &*case.children) else { return false };
        match gate {
            _ if !self.would_succeed(test, retest) => true,
            Some(Kind::Deadline) => {
                retest.holds_until(Wake::At(Timestamp::from_micros(*self.slot(body, 0))));
                true
            }
            Some(_) => *self.slot(body, 0) != 0,
            None => false,
        }
    }

    /// Whether a new run of `node` would succeed. It is known only if that run would do nothing but test.
    fn would_succeed(&mut self, node: &Node, retest: &mut Retest) -> bool {
        match &node.op {
            Op::Const(status) => *status == Success,
            Op::Chain { go_on }
            | Op::Reactive { go_on }
            | Op::TunedReactive { go_on, every: None, .. }
            | Op::Prechecked { go_on } => {
                let go_on = *go_on == Success;
                self.all_give(&node.children, go_on, Self::would_succeed, retest) == go_on
            }
            Op::Map { success, failure } => {
                *if self.would_succeed(&node.children[0], retest) { success } else { failure } == Success
            }
            Op::Leaf(leaf) if leaf.is_condition && !leaf.is_tree && self.program.spec(node).can_be_retested => {
                // The tick that this asks for will meet the fault again, and report it.
                let mut has_fault = false;
                let holds = retest
                    .condition(|call| self.hook(node, leaf, call).inspect_err(|_| has_fault = true).unwrap_or(DONE));
                if has_fault { retest.unknown() } else { holds }
            }
            _ => retest.unknown(),
        }
    }

    /// What `node` would answer an `aki::` composite.
    fn would_precheck(&mut self, node: &Node, retest: &mut Retest) -> bool {
        match (node.precheck, &node.op) {
            (Precheck::Yes, _) => true,
            (Precheck::Own, Op::Leaf(leaf)) if !leaf.is_condition => true,
            (Precheck::Own, Op::Tree(tree)) if !tree.pure => true,
            (Precheck::Own, _) => self.would_succeed(node, retest),
            (Precheck::First, _) => self.would_precheck(&node.children[0], retest),
            (Precheck::Not, _) => !self.would_precheck(&node.children[0], retest),
            (Precheck::All, _) => self.all_give(&node.children, true, Self::would_precheck, retest),
            (Precheck::Any, _) => !self.all_give(&node.children, false, Self::would_precheck, retest),
        }
    }
}
