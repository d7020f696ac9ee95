//! An editor's file to a tree.
//!
//! Subtrees are put in place, [`variables`] get their types, and each node is translated. The translation is
//! worded as tree text, whose tokens are then all placed at the name of the editor's node.

mod control;
mod data;
mod expression;
mod keys;
mod listed;
mod lists;
mod lua_expression;
mod lua_nodes;
mod remarks;
mod term;
mod variables;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use bt_lang::ast::{Body, Extent, Flow, Name, Node, Path};
use bt_lang::expr::Expr;
use bt_lang::include::Reader;
use bt_lang::manifest::Manifest;
use bt_lang::source::Sources;
use bt_lang::token::Span;
use bt_lang::{Error, Errors, parse};

use super::built_ins::{self, BuiltIn};
use super::declared;
use super::document::{Document, Element, docs};
use super::folder::Repeats;
use super::label::name_node;
use super::own::OWN_PREFIX;
use super::spellings;
use super::workspace::{Shown, Workspace};
pub use remarks::Remark;
use remarks::Remarks;
use term::Worded;
use variables::Variables;

/// Reads file number `file` of `sources`, and adds its subtrees' files, which `read` gives.
///
/// `manifest` gives variables their types. Without one, each holds a `Value`.
pub fn read(
    file: u32,
    manifest: Option<&Manifest>,
    read: Reader<'_>,
    sources: &mut Sources,
    errors: &mut Errors,
) -> Body {
    read_into(file, manifest, read, sources, errors, &mut Remarks::default())
}

/// As [`read`], and gives what is no mistake but may not run as the file's author meant.
pub fn read_with_remarks(
    file: u32,
    manifest: Option<&Manifest>,
    read: Reader<'_>,
    sources: &mut Sources,
    errors: &mut Errors,
) -> (Body, Vec<Remark>) {
    let mut remarks = Remarks::default();
    let body = read_into(file, manifest, read, sources, errors, &mut remarks);
    (body, remarks.finish(sources))
}

fn read_into(
    file: u32,
    manifest: Option<&Manifest>,
    read: Reader<'_>,
    sources: &mut Sources,
    errors: &mut Errors,
    remarks: &mut Remarks,
) -> Body {
    let start = Span::new(file, 0..0);
    let mut own = Errors::default();
    let body = translate(file, manifest, read, sources, &mut own, remarks);
    let body = own.keep(body).unwrap_or_else(|| Body { root: Some(Node::broken(start)), ..Body::default() });
    own.into_sorted().into_iter().for_each(|error| errors.push(name_node(error, sources)));
    Body { extent: Extent(start), ..body }
}

fn translate(
    file: u32,
    manifest: Option<&Manifest>,
    read: Reader<'_>,
    sources: &mut Sources,
    errors: &mut Errors,
    remarks: &mut Remarks,
) -> Result<Body, Error> {
    let main = sources.file(file).ok_or_else(|| Error::new(Span::default(), "there is no such file"))?;
    let path = PathBuf::from(&main.name);
    let defaults = spellings::defaults(manifest);
    let opened = Rc::new(Document::parse(&main.text, file, &defaults)?);
    let mut workspace = Workspace::new(&path, &defaults, read, sources, errors);
    let shown = workspace.expand(opened)?;
    let Workspace { variables: descriptions, items: subtree_items, .. } = workspace;

    let main = &shown[0].document;
    remarks.is_typescript |= main.notes.version > 0;
    let mut body = declarations(&main.notes.items, main.root.span, sources)?;
    for (text, span) in subtree_items {
        let mut items = declarations(&text, span, sources)?.items;
        items.retain(|item| !body.items.contains(item));
        body.items.extend(items);
    }
    let without_board = declared::trees(&body).into_iter().filter(|tree| tree.lacks_board());
    let without_board = without_board.map(|tree| tree.name.text.clone()).collect();
    let mut repeats = Repeats::default();
    for (index, Shown { tree, mut root, document }) in shown.into_iter().enumerate() {
        let (ports, inner) = match tree.as_ref().and_then(|name| declared::tree_mut(&mut body, name)) {
            Some(tree) => (tree.ports.iter().map(|(_, port)| port.clone()).collect(), &mut tree.body),
            None if index == 0 => (Vec::new(), &mut body),
            None => return Err(Error::new(root.span, "the folder's main file does not declare this file's tree")),
        };
        lua_nodes::adapt(&mut root, manifest, remarks);
        let mut variables = Variables::new(manifest, &inner.items, &ports, &document.notes.keys);
        variables.infer(&root, sources, errors);
        let mut translator = Translator {
            manifest,
            variables,
            errors,
            remarks,
            without_board: &without_board,
            renamed: HashMap::new(),
            labels: HashSet::new(),
            span: root.span,
        };
        inner.root = Some(translator.node(&root, false));
        let keys = translator.variables.declare(&descriptions, translator.errors);
        if let Some(name) = tree.filter(|_| index > 0) {
            repeats.note(name, Body { items: keys.clone(), root: inner.root.clone(), extent: Extent(root.span) });
        }
        inner.items.extend(keys);
    }
    repeats.fill(&mut body)?;
    Ok(body)
}

/// Parses the tree text of `custom.bt`, as a file of its own so that its errors can be shown.
fn declarations(text: &str, span: Span, sources: &mut Sources) -> Result<Body, Error> {
    if text.is_empty() {
        return Ok(Body::default());
    }
    let name = format!("{} (custom.bt)", sources.file(span.file).map_or("", |file| &file.name));
    let mut errors = Errors::default();
    let body = parse::text(text, sources.add(name, text), &mut errors);
    errors.into_sorted().into_iter().next().map_or(Ok(Body { root: None, ..body }), Err)
}

struct Translator<'a> {
    manifest: Option<&'a Manifest>,
    variables: Variables<'a>,
    errors: &'a mut Errors,
    remarks: &'a mut Remarks,
    /// The declared trees that have ports in place of a blackboard, and so are not called through `Subtree`.
    without_board: &'a HashSet<String>,
    /// The editor's name for each node whose path was made up.
    renamed: HashMap<String, String>,
    /// The labels of the enabled nodes so far.
    labels: HashSet<String>,
    /// The node that is being translated.
    span: Span,
}

impl Translator<'_> {
    fn node(&mut self, element: &Element, disabled: bool) -> Node {
        let disabled = disabled || element.disabled;
        let children = element.children.iter().map(|child| self.node(child, disabled)).collect();
        self.with_children(element, children, disabled)
    }

    #[inline(never)]
    fn with_children(&mut self, element: &Element, children: Vec<Node>, disabled: bool) -> Node {
        self.span = element.span;
        self.variables.counts_uses = !disabled;
        let kept = if disabled { children.clone() } else { Vec::new() };
        let mut node = match (&element.path, self.translate(element, children)) {
            (None, Ok(node)) => node,
            // The runtime never looks at a disabled node, so one that cannot be translated is kept as a comment.
            _ if disabled => {
                let original = element.path.clone().unwrap_or_else(|| element.head.signature());
                let path = Path::new("Sequence", self.span);
                Node { docs: docs(&original), broken: false, path, children: kept, ..Node::broken(self.span) }
            }
            // Its subtree could not be read, which has been reported.
            (Some(_), _) => Node::broken(self.span),
            (None, Err(cause)) => {
                let name = &element.head.name;
                let may_be_own = built_ins::is_lua_only(name) || check_shape(element, self.manifest).is_err();
                let help = (may_be_own && element.head.built_in(self.manifest).is_some()).then(|| {
                    format!("`{name}` was taken for the runtime's node; if it is the game's own, a setting file or a dictionary that defines it may resolve this")
                });
                self.errors.push(Error::new(self.span, cause).maybe_help(help));
                Node::broken(self.span)
            }
        };
        node.docs.splice(0..0, docs(&element.desc));
        node.attributes.extend(element.allows.iter().filter_map(|text| bt_lang::allow::from_text(text, element.span)));
        // A subtree that is put in place twice brings its labels twice, and the first use keeps them.
        let label = element.label.as_ref().filter(|label| disabled || self.labels.insert(label.to_string()));
        Node { disabled: element.disabled, label: label.map(|label| Name::new(label, element.span)), ..node }
    }

    fn translate(&mut self, element: &Element, children: Vec<Node>) -> Worded {
        let head = &element.head;
        if let Some(spelling) = &element.spelling {
            return self.spelt(head, spelling, children);
        }
        if let Some(name) = head.name.strip_prefix(OWN_PREFIX) {
            return self.own(name, head, children);
        }
        let Some(built_in) = head.built_in(self.manifest) else { return self.listed(head, children) };
        check_shape(element, self.manifest)?;
        if built_in.children != Some(0) {
            return self.control(built_in, element, children);
        }
        let mut leaf = self.leaf(built_in, head)?;
        leaf.children.extend(children);
        Ok(leaf)
    }

    /// The node whose name and arguments are `head`.
    fn parent(&self, head: &str, children: Vec<Node>) -> Worded {
        let mut errors = Errors::default();
        let body = parse::text(head, self.span.file, &mut errors);
        if let Some(error) = errors.into_sorted().first() {
            return Err(format!("it reads as `{head}`: {}", error.message));
        }
        let root = body.root.filter(|root| body.items.is_empty() && root.children.is_empty());
        let mut node = root.ok_or_else(|| format!("`{head}` is not one node"))?;
        let span = self.span;
        node.path.segments.iter_mut().for_each(|name| name.span = span);
        node.path.generics.iter_mut().for_each(|generics| place(generics, span));
        for arg in &mut node.args {
            arg.port.iter_mut().for_each(|port| port.span = span);
            place(&mut arg.value, span);
            if let Flow::Let(name, ty) = &mut arg.flow {
                name.span = span;
                place(ty, span);
            }
        }
        Ok(Node { children, extent: Extent(span), ..node })
    }

    fn single(&self, head: &str) -> Worded {
        self.parent(head, Vec::new())
    }

    fn sequence(&self, mut steps: Vec<Node>) -> Worded {
        if steps.len() == 1 { Ok(steps.remove(0)) } else { self.parent("Sequence", steps) }
    }

    /// `node`, inside a `With` if there are any `bindings`.
    fn within(&self, bindings: &[String], node: Node) -> Worded {
        if bindings.is_empty() { Ok(node) } else { self.parent(&format!("With({})", bindings.join(", ")), vec![node]) }
    }

    /// `node`, and then `steps` however it ends.
    fn followed(&self, node: Node, steps: Vec<Node>) -> Worded {
        if steps.is_empty() { Ok(node) } else { self.parent("Finally", vec![node, self.sequence(steps)?]) }
    }
}

/// Whether a built-in node has the children and the ports that it takes.
fn check_shape(element: &Element, manifest: Option<&Manifest>) -> Worded<()> {
    let Some(built_in @ BuiltIn { name, .. }) = element.head.built_in(manifest) else { return Ok(()) };
    let children = element.children.iter().filter(|child| !child.disabled).count();
    match built_in.children {
        Some(1) if children > 1 && lua_nodes::FORMER_COMPOSITES.contains(name) => Err(format!(
            "it has {children} children, of which the early Lua runtime runs all and the later runtimes only the first; \
             put them in one composite, or disable the others"
        )),
        Some(wanted) if wanted != children => {
            let noun = if wanted == 1 { "child" } else { "children" };
            Err(format!("it takes {wanted} {noun}, but has {children}"))
        }
        _ => element.head.check_ports(built_in),
    }
}

fn place(expr: &mut Expr, span: Span) {
    expr.0.iter_mut().for_each(|token| token.span = span);
}
