//! The compiled random trees leave no primitive out.

use std::collections::BTreeSet;

use bt_lang::ir::{Data, Node, Op};
use bt_lang::{Errors, lower, parse};

use crate::back_ends::STORIES;
use crate::story::Story;
use crate::trees::pairs;

/// Makes a list of variants' names, and a function that names a value. Its `match` keeps the list complete.
macro_rules! variants {
    ($list:ident, $name_of:ident, $enum:ident: $($variant:ident)+) => {
        const $list: &[&str] = &[$(concat!(stringify!($enum), "::", stringify!($variant))),+];

        fn $name_of(value: &$enum) -> &'static str {
            match value {
                $($enum::$variant { .. } => concat!(stringify!($enum), "::", stringify!($variant)),)+
            }
        }
    };
}

variants!(OPS, op_name, Op:
    Chain Reactive Prechecked IfElse Switch Case Best Score Parallel ReactiveParallel Rotate RandomChoice Finally Map Loop
    Each Timeout Delay Cooldown Once Fresh With Assert Poke Listen Watchdog Detached Const Wait WaitFor Data Subtree User
    Broken Every Uninterruptible
);
variants!(DATA, data_name, Data:
    Check IsNull Includes Let MapGet MapSet Index RandomIndex Push Concat Random Math Now Log
);

/// The roots of the tree that `text` holds, and of those that it declares.
fn roots(text: &str) -> Vec<Node> {
    let mut errors = Errors::default();
    let body = parse::text(text, 1, &mut errors);
    let mut roots = vec![lower::tree(&body, None, &mut errors).root];
    roots.extend(body.trees().map(|tree| lower::tree(&tree.body, Some(tree), &mut errors).root));
    assert!(errors.is_empty(), "{text}");
    roots
}

/// Whether an observer's `events` show a node like this one starting.
fn has_run(node: &Node, events: &BTreeSet<String>) -> bool {
    // An arm has no run of its own.
    if node.is_arm() {
        return node.children.iter().any(|child| has_run(child, events));
    }
    let args = if node.args.is_empty() { String::new() } else { format!("({})", node.args) };
    let entry = format!(" {}{args}: enter", node.name);
    events.iter().any(|event| event.ends_with(&entry))
}

#[test]
fn every_primitive_runs_in_some_compiled_tree() {
    // `Broken` stands for a mistake, so no tree that builds has one.
    let mut missing: BTreeSet<_> = OPS.iter().chain(DATA).copied().filter(|&name| name != "Op::Broken").collect();
    for pair in pairs() {
        let steps = STORIES.flat_map(|seed| Story::new(&pair.text, seed).observed().play(&*pair.compiled));
        let events = steps.flat_map(|seen| seen.events).collect();
        for node in roots(&pair.text).iter().flat_map(Node::walk).filter(|node| has_run(node, &events)) {
            missing.remove(op_name(&node.op));
            if let Op::Data(data) = &node.op {
                missing.remove(data_name(data));
            }
        }
    }
    assert!(missing.is_empty(), "no random tree runs {missing:?}; add a shape for each to `shapes.rs`");
}
