//! A reactive chain that starts an action before it stops the same one in a later child.

use std::collections::{HashMap, HashSet};

use super::walk::Walker;
use crate::allow::Lint;
use crate::analysis::Finding;
use crate::analysis::forest::{Address, Forest, Target};
use crate::catalogue;
use crate::ir::Outcome::{Failure, Success};
use crate::ir::{Node, Op};
use crate::manifest::Kind;

/// The names of leaves that are used as only an action would be, and for each whether that is proof.
pub(super) type Presumed<'a> = HashMap<&'a str, bool>;

/// No condition writes a key. And what a `ReactiveSelector` does when nothing else applies is hardly a test.
pub(super) fn presumed_actions<'a>(forest: &Forest<'a>) -> Presumed<'a> {
    let mut presumed = Presumed::new();
    for node in forest.trees.iter().flat_map(|tree| &tree.nodes) {
        if node.op.args().iter().any(|arg| arg.written) {
            presumed.insert(&node.name, true);
        }
        if matches!(node.op, Op::Reactive { go_on: Failure, .. }) {
            let last_step = |node: &&'a Node| match node.op {
                Op::Chain { go_on: Success, .. } | Op::Reactive { go_on: Success, .. } => node.children.last(),
                Op::Timeout(_) | Op::With(_) | Op::Loop(_) => node.children.last(),
                _ => None,
            };
            if let Some(default) = std::iter::successors(node.children.last(), last_step).last() {
                presumed.entry(&default.name).or_insert(false);
            }
        }
    }
    presumed
}

/// If the node is a leaf that may have a `stop`, its name, and whether it is surely an action.
fn action<'a>(forest: &Forest<'a>, presumed: &Presumed<'_>, address: Address) -> Option<(&'a str, bool)> {
    let node = forest.node(address);
    // An `#[action]` function has no hooks.
    let is_function = node.op.path()?.segments.last()?.as_str().starts_with(char::is_lowercase);
    let is_sure = match forest.target(address) {
        _ if is_function || !node.children.is_empty() => return None,
        Target::User(Some(Kind::Action)) => true,
        Target::User(None) => *presumed.get(node.name.as_str())?,
        _ => return None,
    };
    Some((&node.name, is_sure))
}

pub(super) fn missing_halt_first(
    walker: &mut Walker<'_, '_>,
    presumed: &Presumed<'_>,
    address: Address,
) -> Option<Finding> {
    let forest = walker.forest;
    let node = forest.node(address);
    let Op::Reactive { go_on, halt_first: false, .. } = node.op else { return None };
    catalogue::find(&node.name)?.params.iter().find(|param| param.name == "halt_first")?;
    let mut started_earlier = HashSet::new();
    for child in node.children.iter().map(|child| (address.0, child.id)) {
        let part = forest.part(child);
        if part.is_left_running && !started_earlier.is_empty() {
            let running =
                walker.below(child, |parent, part| part.is_left_running && !matches!(parent.op, Op::Uninterruptible));
            let mut actions = running.iter().filter_map(|visit| action(forest, presumed, visit.address));
            if let Some((name, is_sure)) = actions.find(|(name, _)| started_earlier.contains(name)) {
                return Some(finding(node, name, is_sure));
            }
        }
        // A child that is forced to give way is there to act without disturbing the later ones.
        if !matches!(forest.node(child).op, Op::Map { success, failure } if success == go_on && failure == go_on) {
            // An action that starts on a later tick comes after the halt. One that gets a single tick never waits for it.
            let starting = walker.below(child, |_, part| part.starts_at_once && !part.is_brief);
            let actions = starting.iter().filter_map(|visit| action(forest, presumed, visit.address));
            started_earlier.extend(actions.map(|(name, _)| name));
        }
        if !part.ticks.ever()[go_on].is_possible() {
            break;
        }
    }
    None
}

fn finding(node: &Node, action: &str, is_sure: bool) -> Finding {
    let doubt = if is_sure { String::new() } else { format!("if `{action}` is an action, ") };
    let message =
        format!("{doubt}`{}` can start `{action}` in one child before it stops `{action}` in a later one", node.name);
    let fix = format!(
        "write `{}(halt_first: true)`, so that the old run's `stop` cannot undo the new one's `start`",
        node.name
    );
    Finding::new(Lint::MissingHaltFirst, node.span, message, fix)
}
