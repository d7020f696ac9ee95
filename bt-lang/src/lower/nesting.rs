//! How the named trees of one source relate.

use std::collections::{HashMap, HashSet};

use crate::ast::{Body, Item, ItemKind, Name, Tree};
use crate::limits::MAX_NODES;
use crate::{Error, Errors};

/// The tree that a body without a root stands for.
///
/// Of the trees without ports, it is the one called `name`, or else the first that no other uses.
pub fn main_tree<'a>(body: &'a Body, name: Option<&str>) -> Option<&'a Tree> {
    if body.root.is_some() {
        return None;
    }
    let used = names_used(body);
    let first = |is_wanted: &dyn Fn(&str) -> bool| {
        body.trees().find(|tree| tree.ports.is_empty() && is_wanted(tree.name.as_str()))
    };
    first(&|own| Some(own) == name).or_else(|| first(&|own| !used.contains(own))).or_else(|| first(&|_| true))
}

/// Gives a body the root of its [`main_tree`], and says which that is.
///
/// That tree's declarations join the body's, and the other trees stay as its helpers.
pub fn inline_main_tree(body: &mut Body, name: Option<&str>) -> Option<Name> {
    let main = main_tree(body, name)?;
    let main =
        body.items.iter().position(|item| matches!(&item.kind, ItemKind::Tree(tree) if std::ptr::eq(&**tree, main)))?;
    let ItemKind::Tree(tree) = body.items.remove(main).kind else { return None };
    body.items.extend(tree.body.items);
    body.root = tree.body.root;
    Some(tree.name)
}

/// The last name of each node and of each alias's target, in `body` and in the trees that it declares.
fn names_used(body: &Body) -> HashSet<&str> {
    let mut bodies = vec![body];
    let mut nodes = Vec::new();
    let mut paths = Vec::new();
    while let Some(body) = bodies.pop() {
        nodes.extend(&body.root);
        for item in &body.items {
            match &item.kind {
                ItemKind::Tree(tree) => bodies.push(&tree.body),
                ItemKind::Alias(_, target) => paths.push(target),
                _ => {}
            }
        }
    }
    while let Some(node) = nodes.pop() {
        paths.push(&node.path);
        nodes.extend(&node.children);
    }
    paths.into_iter().filter_map(|path| path.segments.last()).map(Name::as_str).collect()
}

/// Takes the trees declared in `body` out of it, at any depth, each with its doc comment.
///
/// Each gets the aliases of the bodies around it.
pub(crate) fn take_trees(body: &mut Body, errors: &mut Errors) -> Vec<(Vec<String>, Tree)> {
    let mut trees: Vec<(Vec<String>, Tree)> = Vec::new();
    let aliases: Vec<Item> =
        body.items.iter().filter(|item| matches!(item.kind, ItemKind::Alias(..))).cloned().collect();
    for item in body.items.extract_if(.., |item| matches!(item.kind, ItemKind::Tree(_))) {
        let ItemKind::Tree(mut tree) = item.kind else { continue };
        if trees.len() * aliases.len().max(1) > MAX_NODES {
            errors.push(Error::new(tree.name.span, format!("trees times aliases pass the limit of {MAX_NODES}")));
            break;
        }
        tree.body.items.splice(0..0, aliases.iter().cloned());
        let inner = take_trees(&mut tree.body, errors);
        trees.push((item.docs, *tree));
        trees.extend(inner);
    }
    let mut distinct: Vec<(Vec<String>, Tree)> = Vec::new();
    let mut positions = HashMap::new();
    for (docs, tree) in trees {
        let Name { text: name, span } = &tree.name;
        let first = *positions.entry(name.clone()).or_insert(distinct.len());
        match distinct.get(first) {
            None => distinct.push((docs, tree)),
            // Two includes of one file declare the same tree twice, which is no mistake.
            Some((_, first)) if *first == tree => {}
            Some(_) => errors.push(Error::new(*span, format!("the tree `{name}` is declared twice"))),
        }
    }
    distinct
}
