//! `bt draw`.

use std::collections::HashMap;
use std::fmt;
use std::path::PathBuf;

use bt_core::__private::outline::node_info;
use bt_core::inspect::{Inspect, NodeInfo, Role};
use bt_lang::ast::{self, Body};
use bt_lang::ir::{self, Node, Op};
use bt_lang::manifest::{Kind, Manifest};
use bt_lang::{Errors, lower, print};
use bt_view::Format;

use crate::failure::Failure;
use crate::input::{self, Tree};
use crate::output;

/// Print a picture of a tree, with its subtrees in place
#[derive(clap::Args)]
pub struct Args {
    /// The file; `-` is standard input
    file: PathBuf,
    /// The format to print
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    to: Target,
    /// Which of the file's trees to draw [default: its root node, or else its first tree]
    #[arg(long, value_name = "NAME")]
    tree: Option<String>,
    #[command(flatten)]
    options: input::Options,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// A finished picture
    Svg,
    /// A graph for Graphviz
    Dot,
    /// A flowchart for Markdown pages
    Mermaid,
    /// A line for each node, with its id
    Text,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let reader = self.options.reader()?;
        let Tree { body, sources } = reader.tree(&self.file)?;
        let (mut rest, mut errors) = (body.clone(), Errors::default());
        let declared = lower::take_trees(&mut rest, &mut errors);
        let trees = lower_all(&declared, &mut errors);
        let wanted = self.tree.as_deref().or_else(|| main_tree(&body));
        let (name, root) = match wanted {
            Some(name) => {
                let names = declared.iter().map(|(_, tree)| tree.name.as_str());
                let root = trees.get(name).ok_or_else(|| Failure::file(&self.file, no_such_tree(name, names)))?;
                (name.into(), root.clone())
            }
            None => (
                self.file.file_stem().unwrap_or_default().to_string_lossy(),
                lower::tree(&rest, None, &mut errors).root,
            ),
        };
        Failure::if_any(errors, &sources)?;
        let mut picture =
            Picture { name: &name, body: &body, trees: &trees, manifest: reader.manifest(), nodes: Vec::new() };
        picture.add(&root, 0).map_err(|cause| Failure::file(&self.file, cause))?;
        let format = match self.to {
            Target::Svg => Format::Svg,
            Target::Dot => Format::Dot,
            Target::Mermaid => Format::Mermaid,
            Target::Text => Format::Text,
        };
        output::print(bt_view::draw(&picture, format))
    }
}

/// The root of each tree, by name.
fn lower_all(declared: &[(Vec<String>, ast::Tree)], errors: &mut Errors) -> HashMap<String, Node> {
    let root = |tree: &ast::Tree| (tree.name.as_str().to_owned(), lower::tree(&tree.body, Some(tree), errors).root);
    let mut trees: Vec<_> = declared.iter().map(|(_, tree)| tree).map(root).collect();
    // To the loader, the main tree's name could be that of a node of the program's. Here it is a cycle.
    let mut roots: Vec<_> = trees.iter_mut().map(|(name, root)| (name.as_str(), root)).collect();
    lower::containment_errors(&mut roots).into_iter().for_each(|error| errors.push(error));
    trees.into_iter().collect()
}

/// The tree that a loader would run, if the file has no root node. A file of helpers gives its first.
fn main_tree(body: &Body) -> Option<&str> {
    let main = body.trees().find(|tree| tree.ports.is_empty()).or_else(|| body.trees().next());
    main.filter(|_| body.root.is_none()).map(|tree| tree.name.as_str())
}

fn no_such_tree<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> String {
    match names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ") {
        names if names.is_empty() => format!("it has no tree `{name}`, and no named tree at all"),
        names => format!("it has no tree `{name}`, only {names}"),
    }
}

/// A few trees that each use the next twice would make more nodes than memory holds.
const MAX_NODES: usize = 100_000;
const MAX_DEPTH: u32 = 128;

/// A tree that is only looked at.
struct Picture<'a> {
    name: &'a str,
    body: &'a Body,
    trees: &'a HashMap<String, Node>,
    manifest: Option<&'a Manifest>,
    nodes: Vec<NodeInfo<'a>>,
}

impl<'a> Picture<'a> {
    fn add(&mut self, node: &'a Node, depth: u32) -> Result<(), String> {
        let id = self.nodes.len();
        if id == MAX_NODES || depth > MAX_DEPTH {
            return Err(format!("with its subtrees, it passes the limit of {MAX_NODES} nodes or {MAX_DEPTH} levels"));
        }
        let subtree = match &node.op {
            Op::Subtree(path) | Op::User { path, .. } => self.trees.get(&path.plain_text()),
            _ => None,
        };
        let role = if subtree.is_some() { Role::Subtree } else { self.role(node) };
        self.nodes.push(node_info([id as u32, 0, depth], role, &node.name, &node.args, ("", 0, 0)));
        node.children.iter().chain(subtree).try_for_each(|child| self.add(child, depth + 1))?;
        self.nodes[id].descendants = (self.nodes.len() - id - 1) as u32;
        Ok(())
    }

    /// Without a dictionary, a node of the user's is told by its children and by where it stands.
    fn role(&self, node: &Node) -> Role {
        let listed = self.manifest.and_then(|manifest| manifest.node(node.name.trim_start_matches("r#")));
        match (node.role, listed.map(|listed| listed.kind), node.children.len()) {
            _ if node.is_arm() => Role::Arm,
            _ if matches!(node.op, Op::Subtree(_)) => Role::Subtree,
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
        f.write_str(&print::body(self.body))
    }
}
