//! All the trees of a source, with what is known of each of their nodes.

use std::collections::HashMap;

use super::calls::Calls;
use super::tick::{self, Part, Ticks};
use super::values::{Values, is_parameter};
use super::{Bound, Program};
use crate::Error;
use crate::ir::{Node, NodeId, Op};
use crate::manifest::Kind;
use crate::module::Tree;

/// A tree's position in its forest, and a node's id in that tree.
pub(super) type Address = (usize, NodeId);

pub(super) struct Forest<'a> {
    pub trees: Vec<Member<'a>>,
    /// The trees' positions, each after those of the trees that it runs.
    pub order: Vec<usize>,
    program: &'a Program,
}

/// One tree. Its lists go by node id.
pub(super) struct Member<'a> {
    pub tree: &'a Tree,
    pub nodes: Vec<&'a Node>,
    pub targets: Vec<Target>,
    /// What each node can do, and what its parent does with it. An arm has the default.
    pub parts: Vec<Part>,
    /// Its root's ticks, with the detached nodes that run around them. `None` until they are known.
    pub whole: Option<Ticks>,
    is_helper: bool,
}

/// What a node's name stands for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    BuiltIn,
    /// The tree at this position.
    Tree(usize),
    /// A tree that is not in this source, or a type parameter.
    Elsewhere,
    /// A node of the program's. Its kind is given only if it is certain.
    User(Option<Kind>),
}

/// Where a tree's name is seen.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    /// In the outermost tree with this number in its block, and its helpers.
    Root(usize, usize),
    Block(usize),
    File,
}

/// Trees' positions by their names. `None` is a name that may mean something else.
type Positions<'a> = HashMap<(Scope, &'a str), Option<usize>>;

impl<'a> Forest<'a> {
    /// `blocks` has the outermost trees of a script, or of each block of a Rust file. They have no mistakes.
    pub fn new(blocks: &'a [Vec<Tree>], program: &'a Program) -> Self {
        let mut positions = Positions::new();
        let mut listed = Vec::new();
        for (block, roots) in blocks.iter().enumerate() {
            for (number, root) in roots.iter().enumerate() {
                let scopes = [Scope::Root(block, number), Scope::Block(block), Scope::File];
                if !root.is_library() {
                    let position = Some(listed.len());
                    positions.insert((scopes[1], root.name()), position);
                    // Blocks may stand in different modules, each with its own meaning for the name.
                    let if_alone = position.filter(|_| !program.has_item(root.name()));
                    positions.entry((Scope::File, root.name())).and_modify(|twice| *twice = None).or_insert(if_alone);
                    listed.push((scopes, root, false));
                }
                for helper in &root.helpers {
                    positions.insert((scopes[0], helper.name()), Some(listed.len()));
                    listed.push((scopes, helper, true));
                }
            }
        }
        let member = |(scopes, tree, is_helper): ([Scope; 3], &'a Tree, bool)| {
            let nodes: Vec<&Node> = tree.lowered.root.walk().collect();
            let targets = nodes.iter().map(|node| target(node, tree, scopes, &positions, program)).collect();
            Member { tree, nodes, targets, parts: Vec::new(), whole: None, is_helper }
        };
        let trees: Vec<Member<'_>> = listed.into_iter().map(member).collect();
        let mut forest = Self { order: callees_first(&trees), trees, program };
        for position in forest.order.clone() {
            let (parts, whole) = tick::tree(&forest, position);
            forest.trees[position].parts = parts;
            forest.trees[position].whole = Some(whole);
        }
        forest
    }

    pub fn values(&self, position: usize) -> Values<'_> {
        let Member { tree, nodes, .. } = &self.trees[position];
        Values { tree, nodes, program: self.program }
    }

    pub fn node(&self, (position, id): Address) -> &'a Node {
        self.trees[position].nodes[id as usize]
    }

    pub fn part(&self, (position, id): Address) -> &Part {
        &self.trees[position].parts[id as usize]
    }

    pub fn target(&self, (position, id): Address) -> Target {
        self.trees[position].targets[id as usize]
    }

    /// The bounds of the outermost trees, and of the helpers that no tree runs. A bare tree is called `bare_name`.
    pub fn bounds(&self, bare_name: &str) -> Vec<Bound> {
        let mut is_run = vec![false; self.trees.len()];
        self.trees.iter().flat_map(Member::callees).for_each(|callee| is_run[callee] = true);
        let bound = |member: &Member<'_>| {
            let ticks = member.whole.unwrap_or_default();
            let span = member.tree.lowered.root.span;
            let leaf_calls = match ticks.ever().any() {
                Calls::Impossible => Ok(0),
                Calls::AtMost(calls) => Ok(calls),
                Calls::Countless => Err(Error::new(span, format!("its loops multiply to more than {}", u64::MAX))),
                Calls::Unbounded(culprit) => Err(self.blame(culprit.0)),
            };
            let tree = if member.tree.is_bare { bare_name } else { member.tree.name() };
            Bound { tree: tree.into(), span, leaf_calls }
        };
        let members = self.trees.iter().zip(is_run);
        members.filter(|(member, is_run)| !member.is_helper || !is_run).map(|(member, _)| bound(member)).collect()
    }

    fn blame(&self, culprit: Address) -> Error {
        let node = self.node(culprit);
        let cause = match &node.op {
            Op::Loop(_) => "runs all its rounds in one tick, and its count is not a known constant",
            Op::Each { .. } => "runs all its rounds in one tick, and its list has no known capacity",
            _ if node.children.is_empty() => "stands for a tree that is not known here",
            _ => "is a composite of the program's, and may tick its children any number of times",
        };
        Error::new(node.span, format!("`{}` {cause}", head(node)))
    }
}

impl Member<'_> {
    fn callees(&self) -> impl Iterator<Item = usize> {
        self.targets.iter().filter_map(|target| if let Target::Tree(callee) = target { Some(*callee) } else { None })
    }
}

/// A node as messages name it, with its arguments if they are short.
pub(super) fn head(node: &Node) -> String {
    match &node.op {
        Op::Subtree(_) => format!("Subtree< {} >", node.args),
        _ if node.args.is_empty() => node.name.clone(),
        _ if node.args.len() > 40 => format!("{}(..)", node.name),
        _ => format!("{}({})", node.name, node.args),
    }
}

fn target(node: &Node, tree: &Tree, scopes: [Scope; 3], positions: &Positions<'_>, program: &Program) -> Target {
    let Some(path) = node.op.path() else { return Target::BuiltIn };
    let name = path.plain_text();
    let last = path.segments.last().map_or("", |last| last.as_str());
    let declared = scopes.into_iter().find_map(|scope| positions.get(&(scope, last))).copied();
    match declared {
        _ if !node.children.is_empty() => Target::User(program.kind(&name)),
        _ if is_parameter(tree, &name) => Target::Elsewhere,
        Some(Some(position)) if path.segments.len() == 1 => Target::Tree(position),
        Some(_) => Target::Elsewhere,
        None if node.passes_board || matches!(node.op, Op::Subtree(_)) => Target::Elsewhere,
        None if node.must_be_condition => Target::User(Some(Kind::Condition)),
        None => Target::User(program.kind(&name)),
    }
}

/// Depth first, with a stack of our own: a chain of trees may be as long as the file.
fn callees_first(trees: &[Member<'_>]) -> Vec<usize> {
    let mut order = Vec::with_capacity(trees.len());
    let mut is_seen = vec![false; trees.len()];
    let mut waiting: Vec<(usize, bool)> = (0..trees.len()).rev().map(|position| (position, false)).collect();
    while let Some((position, is_done)) = waiting.pop() {
        if is_done {
            order.push(position);
        } else if !std::mem::replace(&mut is_seen[position], true) {
            waiting.push((position, true));
            waiting.extend(trees[position].callees().map(|callee| (callee, false)));
        }
    }
    order
}
