//! An observer that writes down what it hears, and checks that it is well formed.

use std::collections::BTreeSet;
use std::fmt::Debug;

use bt_core::inspect::{NodeInfo, Observer, Report, Role};
use bt_core::prelude::*;

#[derive(Clone, Default)]
pub struct Journal {
    pub lines: Vec<String>,
    /// The nodes that have entered and not ended.
    open: BTreeSet<u32>,
}

impl Journal {
    fn write(&mut self, node: &NodeInfo<'_>, event: std::fmt::Arguments<'_>) {
        self.lines.push(format!("{} {}+{} {:?} {node}: {event}", node.id, node.depth, node.descendants, node.role));
    }

    fn end(&mut self, node: &NodeInfo<'_>) {
        assert!(self.open.remove(&node.id), "{node} ended without a run");
        assert!(!self.open.iter().any(|&id| node.contains(id)), "{node} ended before its descendants");
    }

    /// The nodes that it has heard start and not end are those that the tree says are running.
    pub fn assert_matches(&self, tree: &dyn Inspect) {
        let mut running = BTreeSet::new();
        tree.nodes(&mut |node| running.extend((node.role != Role::Arm && tree.is_running(node)).then_some(node.id)));
        assert_eq!(running, self.open);
    }
}

impl Observer for Journal {
    fn enter(&mut self, node: &NodeInfo<'_>) {
        assert!(self.open.insert(node.id), "{node} entered twice");
        self.write(node, format_args!("enter"));
    }

    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        self.end(node);
        self.write(node, format_args!("{status:?}"));
    }

    fn halt(&mut self, node: &NodeInfo<'_>) {
        self.end(node);
        self.write(node, format_args!("halt"));
    }

    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {
        self.write(node, format_args!("{report}"));
    }

    fn leaf_error(&mut self, node: &NodeInfo<'_>, error: &dyn Debug) {
        assert!(self.open.contains(&node.id), "{node} has an error outside a run");
        self.write(node, format_args!("error {error:?}"));
    }

    fn arm_score(&mut self, arm: &NodeInfo<'_>, score: f64) {
        assert_eq!(arm.role, Role::Arm);
        self.write(arm, format_args!("scores {score}"));
    }

    fn let_key(&mut self, root: &NodeInfo<'_>, name: &str, value: &dyn Debug) {
        self.write(root, format_args!("let {name} = {value:?}"));
    }

    fn with_key(&mut self, node: &NodeInfo<'_>, name: &str, value: &dyn Debug) {
        assert!(self.open.contains(&node.id), "{node} has a key outside a run");
        self.write(node, format_args!("with {name} = {value:?}"));
    }
}
