//! The lints that are allowed at each node and declaration, and how many builds have it.

use std::collections::HashMap;

use super::Finding;
use crate::allow::{self, Lint};
use crate::ast::{Body, ItemKind, Node};
use crate::expr::Expr;
use crate::token::Span;
use crate::{did_you_mean, quoted_list};

/// By the span of each one's name.
#[derive(Default)]
pub(super) struct Marks {
    marks: HashMap<Span, Mark>,
    /// The build that is being read.
    pub build: u32,
}

#[derive(Default)]
struct Mark {
    /// A bit for each lint.
    allowed: u32,
    builds: u32,
    last_build: Option<u32>,
}

impl Marks {
    /// Notes what `body` has in this build, and gives the names in its `allow`s that are no lints.
    pub fn read(&mut self, body: &Body) -> Vec<Finding> {
        let mut unknown = Vec::new();
        self.body(body, 0, &mut unknown);
        unknown
    }

    pub fn allows(&self, finding: &Finding) -> bool {
        self.marks.get(&finding.owner).is_some_and(|mark| mark.allowed & 1 << finding.lint as u32 != 0)
    }

    /// How many builds have the owner of `finding`.
    pub fn builds(&self, finding: &Finding) -> u32 {
        self.marks.get(&finding.owner).map_or(0, |mark| mark.builds)
    }

    fn body(&mut self, body: &Body, around: u32, unknown: &mut Vec<Finding>) {
        for item in &body.items {
            match &item.kind {
                ItemKind::Let(key) | ItemKind::Global(key) | ItemKind::Const(key) => {
                    self.mark(key.name.span, &key.attributes, around, unknown);
                }
                ItemKind::Tree(tree) => {
                    // On a tree, any other name is rustc's.
                    let allowed = self.mark(tree.name.span, &tree.attributes, around, &mut Vec::new());
                    for (_, port) in &tree.ports {
                        self.mark(port.name.span, &port.attributes, allowed, unknown);
                    }
                    self.body(&tree.body, allowed, unknown);
                }
                ItemKind::Alias(..) | ItemKind::Include(_) => {}
            }
        }
        body.root.iter().for_each(|root| self.node(root, around, unknown));
    }

    fn node(&mut self, node: &Node, around: u32, unknown: &mut Vec<Finding>) {
        let allowed = self.mark(node.path.span(), &node.attributes, around, unknown);
        node.enabled_children().for_each(|child| self.node(child, allowed, unknown));
    }

    /// Gives the lints that are allowed at `owner`, and so below it.
    fn mark(&mut self, owner: Span, attributes: &[Expr], around: u32, unknown: &mut Vec<Finding>) -> u32 {
        let mut allowed = around;
        for name in attributes.iter().flat_map(allow::names) {
            match Lint::named_by(&name) {
                Some(lint) => allowed |= 1 << lint as u32,
                None => unknown.push(unknown_lint(owner, &name)),
            }
        }
        let mark = self.marks.entry(owner).or_default();
        mark.allowed |= allowed;
        // One node of another format may become several of ours, all at its place.
        mark.builds += u32::from(mark.last_build.replace(self.build) != Some(self.build));
        allowed
    }
}

fn unknown_lint(owner: Span, name: &Expr) -> Finding {
    let written = name.to_string();
    let names = Lint::ALL.map(|(_, name)| name);
    let fix = did_you_mean(&written, names)
        .unwrap_or_else(|| format!("the lints are {}; allow one of rustc's on the tree", quoted_list(names)));
    Finding::new(Lint::UnknownLint, owner, format!("trees have no lint `{written}`"), fix).at(name.span())
}
