//! How the named trees of one source relate.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::Aliases;
use crate::ast::{Body, Item, ItemKind, Name, Tree};
use crate::constants::Constants;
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
    let mut paths = Vec::new();
    while let Some(body) = bodies.pop() {
        paths.extend(body.nodes().map(|node| &node.path));
        for item in &body.items {
            match &item.kind {
                ItemKind::Tree(tree) => bodies.push(&tree.body),
                ItemKind::Alias(_, target) => paths.push(target),
                _ => {}
            }
        }
    }
    paths.into_iter().filter_map(|path| path.segments.last()).map(Name::as_str).collect()
}

/// A tree that has been taken out of the body that declares it.
pub(crate) struct Declared {
    pub docs: Vec<String>,
    pub tree: Tree,
    /// The aliases of the bodies around it.
    pub inherited: Rc<Aliases>,
    /// The constants above it in those bodies.
    pub constants: Constants,
}

impl Declared {
    /// Whether the two are written alike, and their nodes' names stand for the same.
    fn is_same_as(&self, other: &Self) -> bool {
        if self.tree != other.tree || !self.constants.agree_on(&other.constants, &self.tree) {
            return false;
        }
        // Their mistakes have been reported.
        let unheard = &mut Errors::default();
        let [ours, theirs] = [self, other].map(|own| own.inherited.with_those_of(&own.tree.body, unheard));
        self.tree.body.nodes().all(|node| ours.resolve(&node.path) == theirs.resolve(&node.path))
    }
}

/// Takes the trees declared in `body` out of it, at any depth. `aliases` are all that reach `body`, and
/// `around` the constants that it inherits.
pub(crate) fn take_trees(
    body: &mut Body,
    aliases: &Rc<Aliases>,
    around: &Constants,
    errors: &mut Errors,
) -> Vec<Declared> {
    let is_tree = |item: &Item| matches!(item.kind, ItemKind::Tree(_));
    let positions: Vec<usize> = (0..body.items.len()).filter(|&position| is_tree(&body.items[position])).collect();
    if positions.is_empty() {
        return Vec::new();
    }
    let all_constants = around.with_those_of(body, errors);
    let mut trees = Vec::new();
    for (item, position) in body.items.extract_if(.., |item| is_tree(item)).zip(positions) {
        let constants = all_constants.above(position, around);
        let ItemKind::Tree(mut tree) = item.kind else { continue };
        let inner_aliases = aliases.with_those_of(&tree.body, errors);
        let inner = take_trees(&mut tree.body, &inner_aliases, &constants, errors);
        trees.push(Declared { docs: item.docs, tree: *tree, inherited: aliases.clone(), constants });
        trees.extend(inner);
    }
    let mut distinct: Vec<Declared> = Vec::new();
    let mut positions = HashMap::new();
    for declared in trees {
        let Name { text: name, span } = &declared.tree.name;
        let first = *positions.entry(name.clone()).or_insert(distinct.len());
        match distinct.get(first) {
            None => distinct.push(declared),
            // Two includes of one file declare the same tree twice, which is no mistake.
            Some(first) if first.is_same_as(&declared) => {}
            Some(_) => errors.push(Error::new(*span, format!("the tree `{name}` is declared twice"))),
        }
    }
    distinct
}
