//! A written tree as text that parses to the same tree.

use crate::ast::{Arg, Body, Flow, Item, ItemKind, Key, Node, Path, Tree};
use crate::catalogue::{self, Children};
use crate::spacing;

const WIDTH: usize = 100;
const INDENT: &str = "    ";

/// A body, as it would stand in a `.bt` file. Built-in nodes get their main spelling.
pub fn body(body: &Body) -> String {
    let mut printer = Printer::default();
    printer.body(body);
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
    match &path.generics {
        Some(generics) => format!("{}::<{}>", path.text(), spacing::ty(&generics.0)),
        None => path.text(),
    }
}

/// A node's arguments, without the parentheses.
pub fn args(args: &[Arg]) -> String {
    args.iter().map(arg).collect::<Vec<_>>().join(", ")
}

fn arg(arg: &Arg) -> String {
    let value = &arg.value;
    match (&arg.flow, &arg.port) {
        (Flow::In, None) => value.to_string(),
        (Flow::In, Some(port)) => format!("{}: {value}", port.text),
        (Flow::Out, None) => format!("=> {value}"),
        (Flow::Out, Some(port)) => format!("{} => {value}", port.text),
        (Flow::Let(name, ty), _) => format!("let {}: {} = {value}", name.text, spacing::ty(&ty.0)),
    }
}

fn key(key: &Key) -> String {
    let value = key.value.as_ref().map(|value| format!(" = {value}")).unwrap_or_default();
    format!("{}: {}{value}", key.name.text, spacing::ty(&key.ty.0))
}

fn head(node: &Node) -> String {
    let main_spelling = catalogue::find(&node.path.text())
        .map(|row| Path { generics: node.path.generics.clone(), ..Path::new(row.name, node.path.span()) });
    let name = path(main_spelling.as_ref().unwrap_or(&node.path));
    if node.args.is_empty() { name } else { format!("{name}({})", args(&node.args)) }
}

fn is_angled(node: &Node) -> bool {
    let takes_a_list = catalogue::find(&node.path.text()).is_some_and(|row| row.children == Children::Many);
    node.children.len() == 1 && !takes_a_list
}

/// The node on one line, if it is simple enough to read that way and fits in `room`.
fn one_line(node: &Node, room: usize) -> Option<String> {
    let mut line = head(node);
    let mut room = room.checked_sub(line.chars().count())?;
    let lists = |node: &Node| !node.children.is_empty() && !is_angled(node);
    if lists(node) && node.path.text() != "Case" && node.children.iter().any(lists) {
        return None;
    }
    let mut children = Vec::new();
    for child in &node.children {
        let text = one_line(child, room.checked_sub(4)?).filter(|_| child.docs.is_empty() && !child.disabled)?;
        room = room.checked_sub(text.chars().count() + 2)?;
        children.push(text);
    }
    if is_angled(node) {
        line += &format!("< {} >", children[0]);
    } else if !children.is_empty() {
        line += &format!("[{}]", children.join(", "));
    }
    Some(line)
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
        match &item.kind {
            ItemKind::Let(declared) => self.line(&format!("let {};", key(declared))),
            ItemKind::Global(declared) => self.line(&format!("global {};", key(declared))),
            ItemKind::Alias(name, target) => self.line(&format!("alias {} = {};", name.text, path(target))),
            ItemKind::Include(file) => self.line(&format!("include {:?};", file.text)),
            ItemKind::Tree(tree) => self.tree(tree),
        }
    }

    fn tree(&mut self, tree: &Tree) {
        for attribute in &tree.attributes {
            self.line(&format!("#[{attribute}]"));
        }
        let visibility = if tree.visibility.0.is_empty() { String::new() } else { format!("{} ", tree.visibility) };
        let mut line = format!("{visibility}{}", signature(tree));
        if tree.ports.iter().any(|(docs, _)| !docs.is_empty()) {
            self.line(&format!("{visibility}tree {}{}(", tree.name.text, spacing::ty(&tree.generics.0)));
            self.indented(|printer| {
                for (docs, port) in &tree.ports {
                    printer.docs(docs);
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
        self.docs(&node.docs);
        if node.disabled {
            self.line("#[disabled]");
        }
        let room = WIDTH.saturating_sub(self.depth * INDENT.len() + comma.len());
        if let Some(line) = one_line(node, if node.children.is_empty() { usize::MAX } else { room }) {
            return self.line(&format!("{line}{comma}"));
        }
        let (open, separator, close) = if is_angled(node) { ("<", "", ">") } else { ("[", ",", "]") };
        self.line(&format!("{}{open}", head(node)));
        self.indented(|printer| node.children.iter().for_each(|child| printer.node(child, separator)));
        self.line(&format!("{close}{comma}"));
    }
}
