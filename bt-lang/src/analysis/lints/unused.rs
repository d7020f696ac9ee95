//! Keys, constants and trees that nothing names.
//!
//! It reads the text as written, so a node that is `#[disabled]`, or that only some builds have, is a use too.

use std::collections::HashSet;

use crate::allow::Lint;
use crate::analysis::Finding;
use crate::ast::{Body, Flow, ItemKind, Key, Name, Node, Path};
use crate::expr::Expr;
use crate::lower::main_tree;

/// A file without a root node may be a library, whose declarations are there for others. It is taken for one unless a
/// tree is called `Main`, or as the file is.
pub(in crate::analysis) fn in_file(body: &Body, stem: &str) -> Vec<Finding> {
    let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
    let entry =
        body.trees().map(|tree| &tree.name).find(|name| [plain(stem), "main".into()].contains(&plain(name.as_str())));
    let entry = entry.filter(|_| body.root.is_none());
    let mut search = Search::new(body);
    // A program may ask for that tree by its name, or leave the choice to the loader.
    search.nodes.extend(entry.into_iter().chain(main_tree(body, None).map(|tree| &tree.name)).map(Name::as_str));
    let is_library = body.root.is_none() && entry.is_none();
    search.body(body, (!is_library).then_some(body.extent.0.file), true);
    search.findings
}

/// The outermost trees of a `bt!` block are types, whose uses are rustc's to find.
pub(in crate::analysis) fn in_block(body: &Body) -> Vec<Finding> {
    let mut search = Search::new(body);
    search.body(body, Some(body.extent.0.file), body.root.is_some());
    search.findings
}

struct Search<'a> {
    /// Every name in the whole source that could be a tree's. A tree is seen outside the one that declares it.
    nodes: HashSet<&'a str>,
    findings: Vec<Finding>,
}

impl<'a> Search<'a> {
    fn new(source: &'a Body) -> Self {
        let mut names = Names::default();
        names.body(source);
        names.nodes.extend(names.words);
        Self { nodes: names.nodes, findings: Vec::new() }
    }

    /// Reports the declarations of `body` that stand in `file`. Those that it includes may serve other files.
    fn body(&mut self, body: &'a Body, file: Option<u32>, has_helpers: bool) {
        let declares = |kind: &ItemKind| matches!(kind, ItemKind::Let(_) | ItemKind::Const(_));
        let mut all = Names::default();
        let mut own = Names::default();
        if body.items.iter().any(|item| declares(&item.kind)) {
            all.body(body);
            body.root.iter().for_each(|root| own.node(root));
        }
        // The keys of a body without a root go to its main tree.
        let keys = if body.root.is_some() { &own.words } else { &all.words };
        for item in &body.items {
            let (lint, what, name, is_used) = match &item.kind {
                ItemKind::Let(Key { name, .. }) => (Lint::UnusedKey, "key", name, keys.contains(name.as_str())),
                ItemKind::Const(Key { name, .. }) => {
                    (Lint::UnusedConst, "constant", name, all.words.contains(name.as_str()))
                }
                ItemKind::Tree(tree) => {
                    self.body(&tree.body, Some(tree.name.span.file), tree.body.root.is_some());
                    let is_for_others = !has_helpers || !tree.visibility.0.is_empty();
                    (Lint::UnusedTree, "tree", &tree.name, is_for_others || self.nodes.contains(tree.name.as_str()))
                }
                ItemKind::Global(_) | ItemKind::Alias(..) | ItemKind::Include(_) => continue,
            };
            if !is_used && file == Some(name.span.file) && !name.as_str().starts_with('_') {
                let message = format!("nothing uses the {what} `{}`", name.as_str());
                let fix = if lint == Lint::UnusedTree {
                    "remove it, or make it `pub` if other files run it"
                } else {
                    "remove it"
                };
                self.findings.push(Finding::new(lint, name.span, message, fix));
            }
        }
    }
}

#[derive(Default)]
struct Names<'a> {
    /// The names in expressions and types.
    words: HashSet<&'a str>,
    /// The last name of each node's path.
    nodes: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    fn body(&mut self, body: &'a Body) {
        for item in &body.items {
            match &item.kind {
                ItemKind::Let(key) | ItemKind::Global(key) | ItemKind::Const(key) => self.key(key),
                ItemKind::Alias(_, path) => self.path(path),
                ItemKind::Tree(tree) => {
                    tree.ports.iter().for_each(|(_, port)| self.key(port));
                    let header = [&tree.generics, &tree.predicates].into_iter().chain(&tree.board).chain(&tree.context);
                    header.for_each(|expr| self.expr(expr));
                    self.body(&tree.body);
                }
                ItemKind::Include(_) => {}
            }
        }
        body.root.iter().for_each(|root| self.node(root));
    }

    fn key(&mut self, key: &'a Key) {
        key.value.iter().chain([&key.ty]).for_each(|expr| self.expr(expr));
    }

    fn node(&mut self, node: &'a Node) {
        self.path(&node.path);
        for arg in &node.args {
            self.expr(&arg.value);
            if let Flow::Let(_, ty) = &arg.flow {
                self.expr(ty);
            }
        }
        node.children.iter().for_each(|child| self.node(child));
    }

    fn path(&mut self, path: &'a Path) {
        self.nodes.extend(path.segments.last().map(Name::as_str));
        path.generics.iter().for_each(|generics| self.expr(generics));
    }

    fn expr(&mut self, expr: &'a Expr) {
        self.words.extend(expr.words());
    }
}
