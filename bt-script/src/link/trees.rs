//! Nodes that are not built in: the script's own trees, and the dictionary's nodes.

use std::sync::Arc;

use bt_core::Status;
use bt_core::inspect::Role;
use bt_lang::ast::{self, Path};
use bt_lang::expr::Expr;
use bt_lang::ir;
use bt_lang::lower::{is_pure, passes_no_arguments};
use bt_lang::manifest::{Kind, Mode, Port};
use bt_lang::{Error, catalogue, did_you_mean, module, quoted_list, spacing};

use super::Linker;
use super::frame::Frame;
use crate::expr::code::{Code, Root};
use crate::program::{Node, Op, Staging, SubtreeUse, TreeUse};
use crate::types::registry::Knowledge;
use crate::types::ty::Ty;

/// One use of a declared tree, whose root is yet to be linked.
pub(super) struct Inner<'a> {
    tree: &'a module::Tree,
    frame: Frame,
}

/// What a name stands for, and the use of a declared tree if it is one.
type Named<'a> = (Op, Role, Option<Box<Inner<'a>>>);

impl<'a> Linker<'a> {
    pub(super) fn named(&mut self, node: &ir::Node, path: &Path, frame: &mut Frame) -> Named<'a> {
        let generics = path.generics.as_ref().map(|generics| spacing::ty(&generics.0).replace(' ', ""));
        let last = path.segments.last().map_or("", |name| name.as_str());
        let names = [path.plain_text(), last.into()].map(|name| match &generics {
            Some(generics) => format!("{name}<{generics}>").into(),
            None => name,
        });
        let manifest = &self.registry.manifest;
        let by_path = manifest.position(&names[0]);
        // A path that the dictionary lists is not one to the script's own tree of the same last name.
        let own = self.trees.get(last).copied().filter(|_| path.segments.len() == 1 || by_path.is_none());
        let listed = by_path.or_else(|| manifest.position(&names[1]));
        let rivals =
            if by_path.is_some() && path.segments.len() > 1 { Vec::new() } else { manifest.paths_to(&names[1]) };
        let stub = || (Op::Const(Status::Failure), Role::Action, None);
        let linked = match (own, listed) {
            (None, _) if rivals.len() > 1 => {
                let error = Error::new(node.span, format!("the dictionary has several nodes called `{last}`"));
                Err(error.help(format!("write one of {}", quoted_list(rivals))))
            }
            (Some(tree), _) => self.tree_use(node, tree, frame),
            (None, Some(_)) if node.passes_board => Err(passes_no_arguments(&node.name, node.span)),
            (None, Some(index)) => self.listed(node, index, frame),
            (None, None) if self.registry.knowledge == Knowledge::Nothing => Ok(stub()),
            (None, None) => Err(self.no_such_node(node, &names[0], frame)),
        };
        if own.is_none() && listed.is_none() {
            // The arguments may have mistakes of their own.
            for arg in node.op.args() {
                self.code(frame, |check| check.operand(&arg.value, Some(&Ty::Unknown)));
            }
        }
        self.errors.keep(linked).unwrap_or_else(stub)
    }

    fn no_such_node(&self, node: &ir::Node, name: &str, frame: &Frame) -> Error {
        let mut trees: Vec<&str> = self.trees.keys().copied().collect();
        trees.sort_unstable();
        if matches!(node.op, ir::Op::Subtree(_)) || node.passes_board {
            let help = did_you_mean(name, trees)
                .unwrap_or_else(|| format!("declare `tree {name} {{ .. }}`, or `include` the file that does"));
            return Error::new(node.span, format!("this script has no tree `{name}`")).help(help);
        }
        let listed = self.registry.manifest.nodes.iter().flat_map(|node| node.names());
        let known = listed.chain(trees).chain(catalogue::names().map(|name| -> &str { name }));
        let help = (frame.has_key(self.registry, name).then(|| format!("to test the key, write `Check({name})`")))
            .or_else(|| catalogue::guess(name).map(|ours| format!("did you mean `{ours}`?")))
            .or_else(|| did_you_mean(name, known))
            .unwrap_or_else(|| "the program adds it to `nodes` in its `dictionary!`".into());
        Error::new(node.span, format!("the dictionary has no node `{name}`")).help(help)
    }

    fn listed(&mut self, node: &ir::Node, index: usize, frame: &Frame) -> Result<Named<'a>, Error> {
        let kind = self.registry.manifest.nodes[index].kind;
        let name = &node.name;
        let is_tree = self.registry.nodes.get(index).is_none_or(|code| code.is_tree);
        let lacks_tree = matches!(node.op, ir::Op::Subtree(_)) && !is_tree;
        let refuse = |problem: &str, help: String| Err(Error::new(node.span, format!("`{name}` {problem}")).help(help));
        let mut user = || Arc::new(self.user_node(node, index, frame));
        match (kind, node.children.len()) {
            _ if lacks_tree => refuse("runs a tree, not a node", format!("write `{}` without it", node.args)),
            (Kind::Decorator, 0 | 2..) => {
                refuse("is a decorator, and takes one child", format!("write `{name}< Child >`"))
            }
            (Kind::Composite, 0) => {
                refuse("is a composite, and takes at least one child", format!("write `{name}[First, Second]`"))
            }
            (Kind::Action | Kind::Condition, 1..) => Err(takes_no_children(node)),
            (Kind::Action, _) if node.must_be_condition => Err(not_a_condition(node)),
            (Kind::Action, _) => Ok((Op::Leaf(user()), Role::Action, None)),
            (Kind::Condition, _) => Ok((Op::Leaf(user()), Role::Condition, None)),
            (Kind::Decorator, _) => Ok((Op::Control(user()), Role::Decorator, None)),
            (Kind::Composite, _) => Ok((Op::Control(user()), Role::Composite, None)),
        }
    }

    fn tree_use(&mut self, node: &ir::Node, tree: &'a module::Tree, frame: &mut Frame) -> Result<Named<'a>, Error> {
        let name = tree.name();
        let declared = &tree.written.ports;
        let refuse = |problem: &str, help: String| Err(Error::new(node.span, format!("`{name}` {problem}")).help(help));
        match node.op {
            _ if !tree.written.generics.0.is_empty() => {
                return refuse("is generic, which a tree in a script cannot be", "write it for one type".into());
            }
            _ if !node.children.is_empty() => return Err(takes_no_children(node)),
            _ if node.passes_board && !tree.written.has_ports_and_board() => {
                return Err(passes_no_arguments(name, node.span));
            }
            ir::Op::Subtree(_) if tree.written.lacks_board() => {
                return refuse("does not run on a blackboard", format!("write `{name}(..)` without `Subtree`"));
            }
            ir::Op::User { .. } if tree.written.board.is_some() && !node.passes_board => {
                return refuse("runs on a blackboard", format!("write `Subtree< {name} >` to run it on this one"));
            }
            _ => {}
        }
        let (ports, types): (Vec<Port>, Vec<Ty>) = declared.iter().map(|(_, key)| self.port(key)).collect();
        let mut staging = Staging::default();
        let values = self.arguments(node, &ports, &types, frame);
        let mut keys = Vec::with_capacity(declared.len());
        for ((_, key), value) in declared.iter().zip(values) {
            keys.push(self.port_key(tree, key, value, &mut staging));
            staging.end_port(keys.len() - 1);
        }
        let first_let = self.layout.lets.len();
        let inner = match &mut self.unused {
            Some(unused) => {
                unused.note_use(tree, node);
                None
            }
            None => {
                Some(Box::new(Inner { tree, frame: self.frame(&tree.lowered, Some(self.layout.uses.len()), keys) }))
            }
        };
        let lets = first_let..self.layout.lets.len();
        self.layout.uses.push(SubtreeUse {
            node: self.layout.outline.len(),
            outer: frame.subtree,
            tree_and_keys: tree_and_keys(name, node),
            lets: lets.clone(),
        });
        // It counts as only conditions until its root shows otherwise.
        let tree_use = TreeUse { staging, lets, pure: true, detached: Vec::new() };
        Ok((Op::Tree(tree_use.into()), Role::Subtree, inner))
    }

    pub(super) fn port(&mut self, key: &ast::Key) -> (Port, Ty) {
        let (mode, ty) = key.passing();
        let name = key.name.as_str().to_owned();
        let ty = self.ty(&ty);
        let default = key.value.as_ref().map(Expr::to_string);
        if mode == Mode::Copied && !ty.is_unknown() && !self.registry.implements(&ty, "Copy") {
            let error = Error::new(key.ty.span(), format!("a port of type `{ty}` is not `Copy`"));
            let lent = match &ty {
                Ty::String => "str".into(),
                Ty::List(_, element) => format!("[{element}]"),
                other => other.to_string(),
            };
            self.errors.push(error.help(format!("lend it: `{name}: &{lent}`")));
        }
        (Port { id: name.clone(), name, mode, ty: ty.to_string(), default, ..Port::default() }, ty)
    }

    /// What a port stands for inside its `tree`: the caller's own key if it is borrowed, and otherwise a cell.
    pub(super) fn port_key(
        &mut self,
        tree: &module::Tree,
        key: &ast::Key,
        value: Option<Code>,
        staging: &mut Staging,
    ) -> Code {
        let (mode, ty) = key.passing();
        let ty = self.ty(&ty);
        // As when compiled, a tree that has the whole blackboard gets copies of its keys.
        let is_copied = |value: &Code| tree.written.board.is_some() && matches!(value.root(), Some(Root::Board(_)));
        match (value, &key.value) {
            (Some(value), _) if value.ty.is_unknown() => self.cell(ty, value.span).1,
            (Some(value), _) if mode != Mode::Copied && value.is_lendable() && !is_copied(&value) => value,
            (Some(value), _) => self.stage(value, mode == Mode::Written, staging),
            (None, Some(default)) => {
                let constants = &tree.lowered.constants;
                self.declare_constants(constants);
                let value = self.constant(default, &ty, mode == Mode::Lent, constants);
                self.stage(value, false, staging)
            }
            (None, None) => self.cell(ty, key.name.span).1,
        }
    }

    pub(super) fn tree_root(
        &mut self,
        inner: &mut Inner<'a>,
        node: &mut Node,
        written: &ir::Node,
        depth: usize,
    ) -> Node {
        let root = &inner.tree.lowered.root;
        let linked = self.node(root, &mut inner.frame, depth);
        if let Op::Tree(tree) = &mut node.op {
            tree.detached = super::detached::routes(&linked);
            tree.pure = is_only_conditions(root, &linked);
            self.linked_trees.insert(inner.tree.name(), tree.pure);
            if written.must_be_condition && !tree.pure && self.registry.knowledge != Knowledge::Nothing {
                self.errors.push(not_a_condition(written));
            }
        }
        linked
    }
}

/// The name of the `tree` that `node` uses, and those of its arguments that name a key.
fn tree_and_keys(tree: &str, node: &ir::Node) -> String {
    let mut text = tree.to_owned();
    for arg in node.op.args().iter().filter(|arg| !arg.value.keys.is_empty()) {
        text += &format!(", {}: {}", arg.port.as_ref().map_or("", |port| port.as_str()), arg.value.expr);
    }
    text
}

pub(super) fn is_only_conditions(written: &ir::Node, linked: &Node) -> bool {
    let mut children = written.children.iter().zip(&linked.children);
    match &linked.op {
        Op::Tree(tree) => tree.pure,
        Op::Leaf(leaf) => leaf.is_condition,
        _ => is_pure(&written.op) && children.all(|(written, linked)| is_only_conditions(written, linked)),
    }
}

fn takes_no_children(node: &ir::Node) -> Error {
    Error::new(node.span, format!("`{}` takes no children", node.name))
        .help(format!("to run others after it, write `Sequence[{}, ..]`", node.name))
}

pub(super) fn not_a_condition(node: &ir::Node) -> Error {
    Error::new(node.span, format!("`{}` is not a condition, so it cannot be a `ReactiveSwitch` test", node.name))
        .help("move it into the case's body")
}
