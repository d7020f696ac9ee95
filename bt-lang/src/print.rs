//! A written tree as text that parses to the same tree.

use crate::ast::{Arg, Body, Flow, Item, ItemKind, Key, Node, Path, Tree};
use crate::catalogue::{self, Children};
use crate::expr::Expr;
use crate::spacing;

/// The columns that a line may fill.
pub const WIDTH: usize = 100;

/// One level of indentation.
pub const INDENT: &str = "    ";

/// A body, as it would stand in a `.bt` file. Built-in nodes get their main spelling.
pub fn body(body: &Body) -> String {
    let mut printer = Printer::default();
    printer.body(body);
    printer.text
}

/// One declaration, with its doc comment.
pub fn item(item: &Item) -> String {
    let mut printer = Printer::default();
    printer.item(item);
    printer.text
}

/// `tree Name(ports)`, without the Rust types after `for` and `in`.
pub fn signature(tree: &Tree) -> String {
    let ports: Vec<String> = tree.ports.iter().map(|(_, port)| key(port)).collect();
    let ports = if ports.is_empty() { String::new() } else { format!("({})", ports.join(", ")) };
    format!("tree {}{}{ports}", tree.name.text, spacing::ty(&tree.generics.0))
}

/// A node's name, with its turbofish.
pub fn path(path: &Path) -> String {
    with_turbofish(&path.text(), path)
}

/// `name`, with the turbofish of `path`.
pub(crate) fn with_turbofish(name: &str, path: &Path) -> String {
    match &path.generics {
        Some(generics) => format!("{name}::<{}>", spacing::ty(&generics.0)),
        None => name.into(),
    }
}

/// A node's arguments, without the parentheses.
pub fn args(args: &[Arg]) -> String {
    // A guess that saves growing the text.
    let mut text = String::with_capacity(12 * args.len());
    for (index, arg) in args.iter().enumerate() {
        if index > 0 {
            text += ", ";
        }
        match (&arg.flow, &arg.port) {
            (Flow::In, None) => {}
            (Flow::In, Some(port)) => text.extend([&port.text, ": "]),
            (Flow::Out, None) => text += "=> ",
            (Flow::Out, Some(port)) => text.extend([&port.text, " => "]),
            (Flow::Let(name, ty), _) => text.extend(["let ", &name.text, ": ", &spacing::ty(&ty.0), " = "]),
        }
        spacing::push_expression(&mut text, &arg.value.0);
    }
    text
}

fn key(key: &Key) -> String {
    let value = key.value.as_ref().map(|value| format!(" = {value}")).unwrap_or_default();
    format!("{}: {}{value}", key.name.text, spacing::ty(&key.ty.0))
}

/// A node's name and arguments.
pub fn head(name: &Path, arguments: &[Arg]) -> String {
    with_arguments(path(name), arguments)
}

fn with_arguments(name: String, arguments: &[Arg]) -> String {
    if arguments.is_empty() { name } else { [&name, "(", &args(arguments), ")"].concat() }
}

/// `head`, after the label of `node` if that has one.
pub fn labelled(node: &Node, head: String) -> String {
    match &node.label {
        Some(label) => format!("'{}: {head}", label.text),
        None => head,
    }
}

/// The lines before a node's name: its doc comment and its attributes.
pub fn above(node: &Node) -> Vec<String> {
    let docs = node.docs.iter().map(|doc| format!("///{doc}"));
    let attributes = node.attributes.iter().map(|attribute| format!("#[{attribute}]"));
    docs.chain(attributes).chain(node.disabled.then(|| "#[disabled]".into())).collect()
}

fn head_in_main_spelling(node: &Node) -> String {
    let written = node.path.text();
    let name = catalogue::find(&written).map_or(&*written, |row| row.name);
    labelled(node, with_arguments(with_turbofish(name, &node.path), &node.args))
}

fn is_angled(node: &Node) -> bool {
    node.children.len() == 1 && catalogue::find(&node.path.text()).is_none_or(|row| row.children != Children::Many)
}

/// For children on lines of their own: what opens them, what follows each, and what closes them.
pub fn brackets(node: &Node) -> [&'static str; 3] {
    if is_angled(node) { ["<", "", ">"] } else { ["[", ",", "]"] }
}

/// A node's children in their brackets, if they are simple enough to read on one line and fit in `room`.
///
/// `head` is given each descendant and its position among its siblings. It writes its name and arguments, or
/// gives `None` if it needs a line of its own.
pub fn inline_children(node: &Node, mut room: usize, head: &dyn Fn(usize, &Node) -> Option<String>) -> Option<String> {
    let lists = |node: &Node| !node.children.is_empty() && !is_angled(node);
    if lists(node) && node.path.text() != "Case" && node.children.iter().any(lists) {
        return None;
    }
    let mut children = Vec::new();
    for (index, child) in node.children.iter().enumerate() {
        let mut text =
            head(index, child).filter(|_| child.docs.is_empty() && child.attributes.is_empty() && !child.disabled)?;
        text += &inline_children(child, room.checked_sub(4 + text.chars().count())?, head)?;
        room = room.checked_sub(text.chars().count() + 2)?;
        children.push(text);
    }
    Some(match children.as_slice() {
        [] => String::new(),
        [child] if is_angled(node) => format!("< {child} >"),
        _ => format!("[{}]", children.join(", ")),
    })
}

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
}

impl Printer {
    fn line(&mut self, line: &str) {
        self.text.extend(std::iter::repeat_n(INDENT, self.depth).chain([line, "\n"]));
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    fn docs(&mut self, docs: &[String]) {
        docs.iter().for_each(|doc| self.line(&format!("///{doc}")));
    }

    fn attributes(&mut self, attributes: &[Expr]) {
        attributes.iter().for_each(|attribute| self.line(&format!("#[{attribute}]")));
    }

    fn body(&mut self, body: &Body) {
        let is_tree = |item: &Item| matches!(item.kind, ItemKind::Tree(_));
        for (index, item) in body.items.iter().enumerate() {
            if index > 0 && (is_tree(item) || is_tree(&body.items[index - 1])) {
                self.text.push('\n');
            }
            self.item(item);
        }
        if let Some(root) = &body.root {
            if !body.items.is_empty() {
                self.text.push('\n');
            }
            self.node(root, "");
        }
    }

    fn item(&mut self, item: &Item) {
        self.docs(&item.docs);
        if let ItemKind::Let(declared) | ItemKind::Global(declared) | ItemKind::Const(declared) = &item.kind {
            self.attributes(&declared.attributes);
        }
        match &item.kind {
            ItemKind::Let(declared) => self.line(&format!("let {};", key(declared))),
            ItemKind::Global(declared) => self.line(&format!("global {};", key(declared))),
            ItemKind::Const(declared) => self.line(&format!("const {};", key(declared))),
            ItemKind::Alias(name, target) => self.line(&format!("alias {} = {};", name.text, path(target))),
            ItemKind::Include(file) => self.line(&format!("include {:?};", file.text)),
            ItemKind::Tree(tree) => self.tree(tree),
        }
    }

    fn tree(&mut self, tree: &Tree) {
        self.attributes(&tree.attributes);
        let visibility = if tree.visibility.0.is_empty() { String::new() } else { format!("{} ", tree.visibility) };
        let mut line = format!("{visibility}{}", signature(tree));
        if tree.ports.iter().any(|(docs, port)| !docs.is_empty() || !port.attributes.is_empty()) {
            self.line(&format!("{visibility}tree {}{}(", tree.name.text, spacing::ty(&tree.generics.0)));
            self.indented(|printer| {
                for (docs, port) in &tree.ports {
                    printer.docs(docs);
                    printer.attributes(&port.attributes);
                    printer.line(&format!("{},", key(port)));
                }
            });
            line = ")".into();
        }
        let predicates = Some(&tree.predicates).filter(|predicates| !predicates.0.is_empty());
        for (keyword, ty) in [("for", tree.board.as_ref()), ("in", tree.context.as_ref()), ("where", predicates)] {
            line.extend(ty.map(|ty| format!(" {keyword} {}", spacing::ty(&ty.0))));
        }
        self.line(&format!("{line} {{"));
        self.indented(|printer| printer.body(&tree.body));
        self.line("}");
    }

    fn node(&mut self, node: &Node, comma: &str) {
        above(node).iter().for_each(|line| self.line(line));
        let head = head_in_main_spelling(node);
        let room = WIDTH.saturating_sub(self.depth * INDENT.len() + head.chars().count() + comma.len());
        if let Some(children) = inline_children(node, room, &|_, child| Some(head_in_main_spelling(child))) {
            return self.line(&format!("{head}{children}{comma}"));
        }
        let [open, separator, close] = brackets(node);
        self.line(&format!("{head}{open}"));
        self.indented(|printer| node.children.iter().for_each(|child| printer.node(child, separator)));
        self.line(&format!("{close}{comma}"));
    }
}
