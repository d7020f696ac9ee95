//! Checks a written tree and lowers it to primitives.
//!
//! What needs the user's types, such as a leaf's ports or a key's type, is left to the back ends.

mod aliases;
mod bind;
mod message;
mod nesting;
mod scope;
mod structure;

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use crate::ast::{self, Body, Flow, Path};
use crate::catalogue::{self, Children, LATER, Row};
use crate::constants::Constants;
use crate::ir::{Node, NodeId, Op, Precheck, Tree, UserArg};
use crate::limits::MAX_NODES;
use crate::token::Span;
use crate::{Error, Errors, print};

pub use aliases::Aliases;
pub(crate) use nesting::{Declared, take_trees};
pub use nesting::{inline_main_tree, main_tree};
use scope::Scope;
pub use structure::is_pure;

/// Lowers `body`, which belongs to the named tree `header` unless it is bare.
///
/// After a mistake the result holds [`Op::Broken`] nodes, and all that could still be read.
pub fn tree(body: &Body, header: Option<&ast::Tree>, errors: &mut Errors) -> Tree {
    let aliases = Rc::<Aliases>::default().with_those_of(body, errors);
    let constants = Constants::default().with_those_of(body, errors);
    tree_with(&aliases, constants, body, header, errors)
}

/// As [`tree`], with all the `aliases` and `constants` that reach `body`, its own among them.
pub(crate) fn tree_with(
    aliases: &Aliases,
    constants: Constants,
    body: &Body,
    header: Option<&ast::Tree>,
    errors: &mut Errors,
) -> Tree {
    let scope = Scope::new(body, header, constants, errors);
    let mut lowering = Lowering { aliases, scope, labels: HashSet::new(), next_id: 0, errors };
    let place = header.map_or(body.extent.0, |header| header.name.span);
    let missing = ast::Node::broken(place);
    if body.root.is_none() {
        let error = Error::new(place, "this tree has no root node");
        lowering.errors.push(error.help("write one, such as `Sequence[First, Second]`"));
    }
    let written = body.root.as_ref().unwrap_or(&missing);
    if written.disabled {
        lowering.errors.push(Error::new(written.path.span(), "the root node cannot be disabled"));
    }
    let mut root = lowering.node(written);
    structure::check(&mut root, lowering.errors);
    let Scope { lets, globals, constants, board_keys, .. } = lowering.scope;
    Tree { lets, globals, constants, board_keys: board_keys.map(RefCell::into_inner).unwrap_or_default(), root }
}

/// The error for `Subtree< Name(..) >`, where that is no tree with both ports and a blackboard.
pub fn passes_no_arguments(name: &str, span: Span) -> Error {
    Error::new(span, "`Subtree` passes no arguments, unless the tree has both ports and a `for`")
        .help(format!("a tree with ports is an action: write `{name}(..)` without `Subtree`"))
}

struct Lowering<'a> {
    aliases: &'a Aliases,
    scope: Scope<'a>,
    labels: HashSet<String>,
    next_id: NodeId,
    errors: &'a mut Errors,
}

impl Lowering<'_> {
    fn node(&mut self, written: &ast::Node) -> Node {
        let mut node = self.head(written);
        if self.next_id as usize > MAX_NODES || matches!(node.op, Op::Subtree(_)) || node.passes_board {
            return node;
        }
        let outer = self.scope.enter(node.id, written, matches!(node.op, Op::Detached(_)));
        node.children.reserve_exact(written.children.len());
        for child in written.enabled_children() {
            if self.next_id as usize <= MAX_NODES {
                node.children.push(self.node(child));
            }
        }
        self.scope.leave(outer);
        node
    }

    /// All of a node but its children.
    fn head(&mut self, written: &ast::Node) -> Node {
        let id = self.next_id;
        let span = written.path.span();
        self.next_id += 1;
        if id as usize == MAX_NODES {
            let error = Error::new(span, format!("this tree has more nodes than the limit of {MAX_NODES}"));
            self.errors.push(error.help("move branches into trees of their own"));
        }
        let path = self.aliases.resolve(&written.path);
        let row = catalogue::find(&path.text());
        let op = match row {
            _ if written.broken => None,
            Some(row) if row.children == Children::TreeName => self.subtree(written),
            Some(row) => self.built_in(row, &path, written),
            None if path.segments.len() > 1 && path.segments[0].text == LATER => {
                let error = Error::new(span, format!("this release has no built-in node `{}`", path.text()));
                let help = format!("`{LATER}::` is kept for later releases; a module of yours is `r#{LATER}::`");
                self.errors.push(error.help(help));
                None
            }
            None => self.user(&path, written),
        };
        let op = op.unwrap_or(Op::Broken);
        let written_name = path.text();
        let main_spelling = row.map_or(&*written_name, |row| row.name);
        let (name, args) = match &op {
            Op::Subtree(tree) => ("Subtree".into(), print::path(tree)),
            _ => (print::with_turbofish(main_spelling, &path), print::args(&written.args)),
        };
        let user_precheck = if written.enabled_children().next().is_some() { Precheck::Yes } else { Precheck::Own };
        let precheck = row.map_or(user_precheck, |row| row.precheck);
        let label = written.label.as_ref().map(|label| self.label(label));
        let mut node = Node { id, op, name, label, role: row.map(Row::role), args, span, precheck, ..Node::default() };
        // `Subtree< Mend(1) >` is the node `Mend(1)`, for which the source need not declare `Mend`.
        if let (Some(_), Op::User { path, .. }, [tree]) = (row, &node.op, written.children.as_slice()) {
            node.name = print::path(path);
            node.args = print::args(&tree.args);
            node.role = None;
            node.passes_board = true;
        }
        node
    }

    fn label(&mut self, label: &ast::Name) -> String {
        if !self.labels.insert(label.text.clone()) {
            let error = Error::new(label.span, format!("the label `'{}` is used twice in this tree", label.text));
            self.errors.push(error.help("give each node a label of its own"));
        }
        label.text.clone()
    }

    fn built_in(&mut self, row: &'static Row, path: &Path, written: &ast::Node) -> Option<Op> {
        self.errors.keep(structure::check_brackets(row, written))?;
        let children = self.errors.keep(structure::count_children(row, written));
        let bound = bind::arguments(row, path, written, &self.scope, self.errors);
        children.and(bound).and_then(|bound| self.errors.keep((row.lower)(&bound)))
    }

    fn subtree(&mut self, written: &ast::Node) -> Option<Op> {
        let error = match written.children.as_slice() {
            [tree] if tree.broken => return None,
            [ast::Node { label: Some(label), .. }] => {
                Error::new(label.span, "this names a tree, and is not a node").help("put the label before `Subtree`")
            }
            [_] if self.scope.lacks_board => {
                Error::new(written.path.span(), "a tree with ports has no blackboard for a `Subtree`")
                    .help("name one with `for`, or give the other tree ports too and write it as an action")
            }
            [tree] if !tree.args.is_empty() && tree.children.is_empty() && written.args.is_empty() => {
                let path = self.aliases.resolve(&tree.path);
                if catalogue::find(&path.text()).is_none() {
                    return self.user(&path, tree);
                }
                passes_no_arguments(&tree.path.text(), tree.path.span())
            }
            [tree] if tree.children.is_empty() && written.args.is_empty() => {
                return Some(Op::Subtree(self.aliases.resolve(&tree.path).into_owned()));
            }
            _ => {
                Error::new(written.path.span(), "`Subtree` takes the name of one tree").help("write `Subtree< Name >`")
            }
        };
        self.errors.push(error);
        None
    }

    fn user(&mut self, path: &Path, written: &ast::Node) -> Option<Op> {
        let mut sound = bind::check_order(&written.args, self.errors);
        let mut args = Vec::with_capacity(written.args.len());
        for arg in &written.args {
            if let Flow::Let(name, _) = &arg.flow {
                self.errors.push(Error::new(name.span, "only `With` declares a key among its arguments"));
                sound = false;
            }
            match self.errors.keep(self.scope.operand(&arg.value, arg.flow == Flow::Out)) {
                Some(value) => args.push(UserArg { port: arg.port.clone(), written: arg.flow == Flow::Out, value }),
                None => sound = false,
            }
        }
        sound.then(|| Op::User { path: path.clone(), args })
    }
}
