//! The trees that a script declares and does not run.
//!
//! They are checked too. A misspelt use of a helper would otherwise make that the main tree, and leave the mistake unseen.
//! Each is checked once, with no subtree expanded, so the work follows the size of the text, and none of it counts
//! toward a limit of the tree that runs.

use std::collections::{HashMap, HashSet};

use bt_lang::Error;
use bt_lang::expr::Expr;
use bt_lang::ir;
use bt_lang::module::Tree;

use super::Linker;
use super::trees::{is_only_conditions, not_a_condition};
use crate::program::{Layout, Staging};
use crate::types::registry::Knowledge;

/// What is left to do for the trees that do not run.
#[derive(Default)]
pub(super) struct Unused<'a> {
    /// The trees that the one being checked uses.
    used: Vec<&'a Tree>,
    /// Uses that must be of conditions, each with the error to give if its tree turns out to be none.
    tests: Vec<(&'a str, Error)>,
}

impl<'a> Unused<'a> {
    /// Stands for linking the root of `tree` under `node`.
    pub fn note_use(&mut self, tree: &'a Tree, node: &ir::Node) {
        self.used.push(tree);
        self.tests.extend(node.must_be_condition.then(|| (tree.name(), not_a_condition(node))));
    }
}

impl<'a> Linker<'a> {
    pub(super) fn check_unused(&mut self, trees: &'a [Tree]) {
        self.tokens = 0;
        self.unused = Some(Unused::default());
        let mut waiting: Vec<&Tree> = trees.iter().rev().filter(|tree| !self.is_foreign(tree)).collect();
        let mut users: HashMap<&str, Vec<&str>> = HashMap::new();
        while let Some(tree) = waiting.pop().filter(|_| !self.stopped) {
            if self.linked_trees.contains_key(tree.name()) {
                continue;
            }
            self.check_alone(tree);
            for used in self.unused.iter_mut().flat_map(|unused| unused.used.drain(..)) {
                users.entry(used.name()).or_default().push(tree.name());
                waiting.push(used);
            }
        }
        self.check_tests(users);
    }

    /// Whether it is generic or for another blackboard, and so may well be meant for another script.
    fn is_foreign(&self, tree: &Tree) -> bool {
        let boards = tree.written.board.as_ref().zip(self.registry.board);
        boards.is_some_and(|(written, own)| !names_type(written, own)) || !tree.written.generics.0.is_empty()
    }

    fn check_alone(&mut self, tree: &'a Tree) {
        self.layout = Layout::default();
        let ports = &tree.written.ports;
        ports.iter().for_each(|(_, key)| drop(self.port(key)));
        let ports = ports.iter().map(|(_, key)| self.port_key(tree, key, None, &mut Staging::default())).collect();
        let mut frame = self.frame(&tree.lowered, None, ports);
        let root = self.node(&tree.lowered.root, &mut frame, 0);
        self.linked_trees.insert(tree.name(), is_only_conditions(&tree.lowered.root, &root));
    }

    /// A tree is no condition if it has an action of its own, or is among the `users` of a tree that is none.
    fn check_tests(&mut self, mut users: HashMap<&'a str, Vec<&'a str>>) {
        let mut waiting: Vec<&str> =
            self.linked_trees.iter().filter(|(_, pure)| !**pure).map(|(name, _)| *name).collect();
        let mut impure = HashSet::new();
        while let Some(name) = waiting.pop() {
            impure.insert(name);
            waiting.extend(users.remove(name).into_iter().flatten());
        }
        for (name, error) in self.unused.take().into_iter().flat_map(|unused| unused.tests) {
            if impure.contains(name) && self.registry.knowledge != Knowledge::Nothing {
                self.errors.push(error);
            }
        }
    }
}

/// Whether `written` is the end of `path`, generic arguments aside.
fn names_type(written: &Expr, path: &str) -> bool {
    fn from_last(path: &str) -> impl Iterator<Item = &str> {
        let names = path.split('<').next().unwrap_or(path).rsplit("::").map(str::trim);
        names.filter(|name| !["", "crate", "self", "super"].contains(name))
    }
    from_last(&written.to_string()).zip(from_last(path)).all(|(written, own)| written == own)
}
