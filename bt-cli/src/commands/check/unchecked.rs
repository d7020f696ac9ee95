//! The nodes that pass unseen when there is no dictionary.

use std::collections::{BTreeSet, HashSet};

use bt_lang::ast::{Body, ItemKind, Node};
use bt_lang::{catalogue, did_you_mean};

const MAX_NAMES_IN_A_NOTE: usize = 8;

/// The names of the nodes that are neither built in nor declared in `body`.
pub fn program_nodes(body: &Body) -> Vec<String> {
    let mut used = Vec::new();
    let mut declared = HashSet::new();
    let mut bodies = vec![body];
    let mut nodes = Vec::<&Node>::new();
    while let Some(body) = bodies.pop() {
        nodes.extend(&body.root);
        for item in &body.items {
            match &item.kind {
                ItemKind::Tree(tree) => {
                    declared.insert(&tree.name.text);
                    bodies.push(&tree.body);
                }
                ItemKind::Alias(name, path) => {
                    declared.insert(&name.text);
                    used.push(path.text().into_owned());
                }
                _ => {}
            }
        }
    }
    while let Some(node) = nodes.pop() {
        used.push(node.path.text().into_owned());
        nodes.extend(node.enabled_children());
    }
    used.retain(|name| !declared.contains(name) && catalogue::find(name).is_none());
    used
}

/// Names the nodes that passed unseen, and first those that may be a built-in node misspelt.
pub fn note(unchecked: &BTreeSet<String>) -> Option<String> {
    let describe = |name: &String| match did_you_mean(name, catalogue::names()) {
        Some(hint) => (false, format!("`{name}` ({hint})")),
        None => (true, format!("`{name}`")),
    };
    let sorted: BTreeSet<_> = unchecked.iter().map(describe).collect();
    let mut names: Vec<String> = sorted.into_iter().take(MAX_NAMES_IN_A_NOTE).map(|(_, text)| text).collect();
    names.extend((unchecked.len() > names.len()).then(|| format!("and {} more", unchecked.len() - names.len())));
    let names = Some(names.join(", ")).filter(|names| !names.is_empty())?;
    Some(format!("note: without `--dictionary`, keys are not checked, nor are these nodes: {names}"))
}
