//! A tree that is only looked at, and so needs none of the program's nodes.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;

use bt_core::__private::outline::{node_info, with_label};
use bt_core::inspect::{Inspect, NodeInfo, Role};
use bt_lang::ast::Body;
use bt_lang::ir::{self, Node, Op};
use bt_lang::manifest::{Kind, Manifest};
use bt_lang::module::{self, Module, Roots};
use bt_lang::{Errors, lower, print, quoted_list};

use crate::failure::Failure;
use crate::reader::Tree;

/// A few trees that each use the next twice would make more nodes than memory holds.
const MAX_NODES: usize = 100_000;
const MAX_DEPTH: u32 = 128;

/// All the trees of a file.
pub struct Trees<'a> {
    body: &'a Body,
    /// The tree that is drawn unless another is asked for. Its helpers are all the declared trees.
    main: module::Tree,
    main_name: String,
    /// The position of each helper, by its name.
    helpers: HashMap<String, usize>,
}

impl<'a> Trees<'a> {
    pub fn lower(Tree { body, sources }: &'a Tree, file: &Path) -> Result<Self, Failure> {
        let mut errors = Errors::default();
        // To the loader, the main tree's name could be that of a node of the program's. Asked for by name, it stays
        // declared, so that here it is a cycle.
        let name = lower::main_tree(body, None).map(|tree| tree.name.as_str());
        let main = Module::build(body.clone(), Roots::Main { name, may_be_library: true }, &mut errors).roots.remove(0);
        Failure::if_any(errors, sources)?;
        let main_name = name.map_or(file.file_stem().unwrap_or_default().to_string_lossy(), Into::into).into();
        let helpers = main.helpers.iter().enumerate().map(|(index, tree)| (tree.name().into(), index)).collect();
        Ok(Self { body, main, main_name, helpers })
    }

    /// The tree called `wanted`, or else the main one or a library's first, with its subtrees in place.
    pub fn picture(&'a self, wanted: Option<&'a str>, known: &'a Known<'a>) -> Result<Picture<'a>, String> {
        let (name, root) = match wanted.or_else(|| self.main.is_library().then(|| self.main.helpers[0].name())) {
            Some(name) => (name, self.root(name).ok_or_else(|| self.no_such_tree(name))?),
            None => (self.main_name.as_str(), &self.main.lowered.root),
        };
        let mut picture = Picture { name, trees: self, known, nodes: Vec::new() };
        picture.add(root, 0).map(|()| picture)
    }

    fn root(&self, name: &str) -> Option<&Node> {
        self.helpers.get(name).map(|&index| &self.main.helpers[index].lowered.root)
    }

    fn no_such_tree(&self, name: &str) -> String {
        match quoted_list(self.main.helpers.iter().map(module::Tree::name)) {
            names if names.is_empty() => format!("it has no tree `{name}`, and no named tree at all"),
            names => format!("it has no tree `{name}`, only {names}"),
        }
    }
}

/// What is known of the program's nodes.
pub struct Known<'a> {
    pub manifest: Option<&'a Manifest>,
    /// The conditions that the file itself declares.
    pub conditions: Vec<String>,
}

impl Known<'_> {
    fn kind(&self, name: &str) -> Option<Kind> {
        let listed = self.manifest.and_then(|manifest| manifest.node(name)).map(|node| node.kind);
        listed.or_else(|| self.conditions.iter().any(|condition| condition == name).then_some(Kind::Condition))
    }
}

pub struct Picture<'a> {
    name: &'a str,
    trees: &'a Trees<'a>,
    known: &'a Known<'a>,
    nodes: Vec<NodeInfo<'a>>,
}

impl<'a> Picture<'a> {
    fn add(&mut self, node: &'a Node, depth: u32) -> Result<(), String> {
        let id = self.nodes.len();
        if id == MAX_NODES || depth > MAX_DEPTH {
            return Err(format!("with its subtrees, it passes the limit of {MAX_NODES} nodes or {MAX_DEPTH} levels"));
        }
        let subtree = node.op.path().and_then(|path| self.trees.root(&path.plain_text()));
        let role = if subtree.is_some() { Role::Subtree } else { self.role(node) };
        let info = node_info([id as u32, 0, depth], role, &node.name, &node.args, ("", 0, 0));
        self.nodes.push(with_label(info, node.label.as_deref()));
        node.children.iter().chain(subtree).try_for_each(|child| self.add(child, depth + 1))?;
        self.nodes[id].descendants = (self.nodes.len() - id - 1) as u32;
        Ok(())
    }

    /// Without a dictionary, a node of the user's is told by its children and by where it stands.
    fn role(&self, node: &Node) -> Role {
        match (node.role, self.known.kind(node.name.trim_start_matches("r#")), node.children.len()) {
            _ if node.is_arm() => Role::Arm,
            _ if matches!(node.op, Op::Subtree(_)) || node.passes_board => Role::Subtree,
            (Some(ir::Role::Composite), ..) | (None, Some(Kind::Composite), _) | (None, _, 2..) => Role::Composite,
            (Some(ir::Role::Decorator), ..) | (None, _, 1) => Role::Decorator,
            (Some(ir::Role::Condition), ..) | (None, Some(Kind::Condition), _) => Role::Condition,
            _ if node.must_be_condition => Role::Condition,
            _ => Role::Action,
        }
    }
}

impl Inspect for Picture<'_> {
    fn tree_name(&self) -> &str {
        self.name
    }

    fn nodes(&self, visit: &mut dyn FnMut(&NodeInfo<'_>)) {
        self.nodes.iter().for_each(visit);
    }

    fn is_running(&self, _: &NodeInfo<'_>) -> bool {
        false
    }

    fn __write_source(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&print::body(self.trees.body))
    }
}
