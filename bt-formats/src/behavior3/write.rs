//! A tree to an editor's file.
//!
//! A node becomes one of behavior3's where that can hold its arguments, and otherwise one named `bt::..`.

use std::collections::{BTreeSet, HashMap};

use bt_lang::ast::{Arg, Body, Flow, ItemKind, Node, Path};
use bt_lang::catalogue::{self, Children, Param, ParamKind, Row};
use bt_lang::expr::Expr;
use bt_lang::literal::Literal;
use bt_lang::manifest::{self, Manifest, Mode};
use bt_lang::token::Kind;
use bt_lang::{Error, Errors, print, spacing};
use serde_json::{Value as Json, json};

use super::built_ins::{self, BUILT_INS, BuiltIn, LEVELS};
use super::document::{Head, Notes};
use super::{NOTES_VERSION, OWN_PREFIX, TYPE_ARG, VERBATIM_ARG, types};

/// The text of the editor's file for `body`, a tree called `name`.
///
/// Declarations travel in the file's `custom` field. If `body` has no root, the editor shows its first tree.
pub fn write(body: &Body, name: &str, manifest: Option<&Manifest>, errors: &mut Errors) -> String {
    let mut rest = body.clone();
    let mut notes = Notes { version: NOTES_VERSION, ..Notes::default() };
    let root = rest.root.take().or_else(|| {
        let mut trees = rest.items.iter_mut().filter_map(|item| match &mut item.kind {
            ItemKind::Tree(tree) if tree.body.root.is_some() => Some(tree),
            _ => None,
        });
        let tree = trees.next()?;
        notes.tree = Some(tree.name.text.clone());
        tree.body.root.take()
    });
    let Some(root) = root else {
        errors.push(Error::new(body.extent.0, "this file has no root node for the editor to show"));
        return String::new();
    };
    notes.items = print::body(&rest);
    let items = body.items.iter().chain(body.trees().flat_map(|tree| &tree.body.items));
    let aliases = items.filter_map(|item| match &item.kind {
        ItemKind::Alias(name, path) => Some((name.text.as_str(), path)),
        _ => None,
    });
    let mut writer = Writer { name, manifest, aliases: aliases.collect(), notes, keys: BTreeSet::new(), nodes: 0 };
    let root = writer.node(&root);
    let notes = Notes { keys: writer.keys.into_iter().collect(), ..writer.notes };
    let file = json!({
        "version": "2.0.0", "name": name, "export": true, "prefix": "", "group": [], "import": [], "vars": [],
        "root": root, "custom": {"bt": serde_json::to_string(&notes).unwrap_or_default()},
    });
    format!("{file:#}\n")
}

struct Writer<'a> {
    name: &'a str,
    manifest: Option<&'a Manifest>,
    aliases: HashMap<&'a str, &'a Path>,
    notes: Notes,
    keys: BTreeSet<String>,
    nodes: usize,
}

impl Writer<'_> {
    fn node(&mut self, node: &Node) -> Json {
        let (mut written, children) = self.without_children(node);
        if !children.is_empty() {
            written["children"] = children.iter().map(|child| self.node(child)).collect();
        }
        written
    }

    #[inline(never)]
    fn without_children<'n>(&mut self, node: &'n Node) -> (Json, &'n [Node]) {
        let path = self.aliases.get(node.path.text().as_str()).copied().unwrap_or(&node.path);
        let row = catalogue::find(&path.text());
        let tree = node.children.first().filter(|_| row.is_some_and(|row| row.children == Children::TreeName));
        let (native, mut general) = match row {
            Some(row) => (native(row, node), own(row, node)),
            None => (None, self.listed(path, node)),
        };
        let generics = node.path.generics.as_ref().or(path.generics.as_ref()).map(|ty| spacing::ty(&ty.0));
        let named = tree.map(|tree| print::path(&tree.path)).or(generics);
        general.args.extend(named.map(|name| (TYPE_ARG.into(), name.into())));
        let spelling = match (tree, node.args.is_empty()) {
            (Some(_), _) => "Subtree".into(),
            (None, true) => print::path(&node.path),
            (None, false) => format!("{}({})", print::path(&node.path), print::args(&node.args)),
        };
        let Head { name, args, input, output } = self.record(native, general, &spelling);
        for Arg { value, .. } in &node.args {
            self.keys.extend(value.key_positions().into_iter().map(|at| value.0[at].name().to_owned()));
        }
        self.nodes += 1;
        let desc: Vec<&str> = node.docs.iter().map(|doc| doc.strip_prefix(' ').unwrap_or(doc)).collect();
        let mut written =
            json!({"id": self.nodes.to_string(), "$id": format!("{}-{}", self.name, self.nodes), "name": name});
        let fields = [
            ("desc", !desc.is_empty(), json!(desc.join("\n"))),
            ("disabled", node.disabled, json!(true)),
            ("args", !args.is_empty(), json!(args)),
            ("input", !input.is_empty(), json!(input)),
            ("output", !output.is_empty(), json!(output)),
        ];
        fields.into_iter().filter(|(_, is_set, _)| *is_set).for_each(|(field, _, value)| written[field] = value);
        (written, if tree.is_some() { &[] } else { &node.children })
    }

    /// The first form that no other spelling has taken. Spaces, which mean nothing, tell the rest apart.
    fn record(&mut self, native: Option<Head>, general: Head, spelling: &str) -> Head {
        let padded = |head: &Head| {
            let mut head = head.clone();
            let text = head.args.get(VERBATIM_ARG).and_then(Json::as_str).unwrap_or_default();
            head.args.insert(VERBATIM_ARG.into(), format!("{text} ").into());
            Some(head)
        };
        let mut forms = native.into_iter().chain(std::iter::successors(Some(general), padded));
        let spellings = &mut self.notes.spellings;
        forms
            .find(|head| spellings.entry(head.signature()).or_insert_with(|| spelling.into()) == spelling)
            .unwrap_or_default()
    }

    fn listed(&self, path: &Path, node: &Node) -> Head {
        let last = path.segments.last().map_or("", |name| name.as_str());
        let listed = self.manifest.and_then(|manifest| manifest.node(&path.plain_text()).or(manifest.node(last)));
        let name = editor_name(&listed.map_or_else(|| path.plain_text(), |listed| listed.name.clone()));
        let fields = match listed {
            Some(listed) => by_port(listed, &node.args),
            None => by_looks(&node.args),
        };
        let verbatim =
            || Head { args: [(VERBATIM_ARG.into(), print::args(&node.args).into())].into(), ..Head::default() };
        Head { name, ..fields.unwrap_or_else(verbatim) }
    }
}

/// The editor's name for a program's node.
pub(super) fn editor_name(name: &str) -> String {
    let is_taken = built_ins::find(name).is_some_and(|built_in| !built_in.is_extra);
    format!("{}{name}", if is_taken { "r#" } else { "" })
}

fn variable(value: &Expr) -> Option<String> {
    value.lone().filter(|_| !value.key_positions().is_empty()).map(|key| key.name().into())
}

fn constant(value: &Expr) -> Option<Json> {
    if let Some(elements) = value.elements() {
        return elements.iter().map(|element| element.elements().map_or_else(|| constant(element), |_| None)).collect();
    }
    if let Some(flag) = value.lone().and_then(|word| word.text.parse::<bool>().ok()) {
        return Some(flag.into());
    }
    let (negative, literal) = value.signed_literal()?;
    match literal {
        Literal::Int(..) => Some(i64::try_from(value.integer()?).ok()?.into()),
        Literal::Float(digits, _) => {
            let number = digits.parse::<f64>().ok().filter(|number| number.is_finite())?;
            Some(json!(if negative { -number } else { number }))
        }
        Literal::Duration(micros) if micros % 1_000_000 == 0 => Some(json!(micros / 1_000_000)),
        Literal::Duration(micros) => Some(json!(micros as f64 / 1e6)),
        Literal::Text(text) => Some(text.into()),
        Literal::Char(_) => None,
    }
    // The editor writes 2.0 back as 2, and the node must still match its spelling.
    .map(|json: Json| {
        json.as_f64().filter(|n| json.is_f64() && n.fract() == 0.0 && n.abs() < 1e15).map_or(json, |n| json!(n as i64))
    })
}

fn connect(names: &mut Vec<String>, index: usize, name: String) {
    names.resize(names.len().max(index + 1), String::new());
    names[index] = name;
}

/// Each argument's position among `count` ports, of which `named` finds one and `takes` says which suit a flow.
fn match_up(
    args: &[Arg],
    count: usize,
    named: impl Fn(&str) -> Option<usize>,
    takes: impl Fn(usize, &Flow) -> bool,
) -> Option<Vec<usize>> {
    let mut taken: Vec<usize> = Vec::new();
    for arg in args {
        let is_free = |index: &usize| !taken.contains(index) || matches!(arg.flow, Flow::Let(..));
        let index = match &arg.port {
            Some(port) => named(port.as_str()).filter(|&index| is_free(&index) && takes(index, &arg.flow)),
            None => (0..count).filter(is_free).find(|&index| takes(index, &arg.flow)),
        };
        taken.push(index?);
    }
    Some(taken)
}

fn params<'n>(row: &'static Row, node: &'n Node) -> Option<Vec<(&'static Param, &'n Arg)>> {
    let takes = |index: usize, flow: &Flow| match row.params[index].kind {
        ParamKind::Written => *flow == Flow::Out,
        ParamKind::Bindings => matches!(flow, Flow::Let(..)),
        _ => *flow == Flow::In,
    };
    let named = |name: &str| row.params.iter().position(|param| param.name == name);
    let indices = match_up(&node.args, row.params.len(), named, takes)?;
    Some(indices.into_iter().map(|index| &row.params[index]).zip(&node.args).collect())
}

/// Our node under our own name, with an argument for each parameter.
fn own(row: &'static Row, node: &Node) -> Head {
    let mut head = Head { name: format!("{OWN_PREFIX}{}", row.name), ..Head::default() };
    let Some(params) = params(row, node) else {
        head.args.insert(VERBATIM_ARG.into(), print::args(&node.args).into());
        return head;
    };
    for (param, arg) in params {
        let value = match param.kind {
            ParamKind::Flag(_) | ParamKind::Integer | ParamKind::Text | ParamKind::Message => constant(&arg.value),
            ParamKind::Bindings => {
                let earlier = head.args.get(param.name).and_then(Json::as_str).map(|earlier| format!("{earlier}, "));
                Some((earlier.unwrap_or_default() + &print::args(std::slice::from_ref(arg))).into())
            }
            _ => None,
        };
        head.args.insert(param.name.into(), value.unwrap_or_else(|| arg.value.to_string().into()));
    }
    head
}

/// Our node as one of behavior3's, if that says the same.
fn native(row: &'static Row, node: &Node) -> Option<Head> {
    let is_case = |child: &Node| child.path.text() == "Case";
    if row.name == "Switch" && !node.enabled_children().all(is_case) {
        return None;
    }
    let params = params(row, node)?;
    let candidates = BUILT_INS.iter().filter(|built_in| built_in.row == row.name && !built_in.is_extra);
    candidates.into_iter().find_map(|built_in| {
        let mut head = Head { name: built_in.name.into(), ..Head::default() };
        params.iter().try_for_each(|(param, arg)| place(built_in, param, arg, &mut head)).map(|()| head)
    })
}

fn place(built_in: &BuiltIn, param: &Param, arg: &Arg, head: &mut Head) -> Option<()> {
    let (label, value) = match (built_in.name, param.name) {
        // These read a list that ours write, order their outputs by the file's age, or mean something else.
        ("Push", "list") => return variable(&arg.value).map(|list| connect(&mut head.input, 0, list)),
        ("Listen", "target") | ("GetField" | "SetField" | "Random" | "Math", _) => return None,
        ("Delay", "slots") => return (arg.value.integer() == Some(built_ins::DELAY_SLOTS)).then_some(()),
        ("Delay", "duration") => ("delay", constant(&arg.value)),
        (_, "duration") => ("time", constant(&arg.value)),
        (_, "jitter") => ("random", constant(&arg.value)),
        ("RepeatUntilSuccess" | "RepeatUntilFailure", "max") => ("maxLoop", constant(&arg.value)),
        ("Check", _) | ("Calculate", "value") => ("value", Some(expression(&arg.value)?.into())),
        ("Log", "message") => ("message", arg.value.text().filter(|text| !text.contains(['{', '}'])).map(Into::into)),
        ("Log", "level") => {
            let level = arg.value.0.last()?.text.to_lowercase();
            ("level", LEVELS.contains(&level.as_str()).then(|| level.into()))
        }
        (_, name) => (name, constant(&arg.value)),
    };
    let (labels, names) =
        if arg.flow == Flow::Out { (built_in.output, &mut head.output) } else { (built_in.input, &mut head.input) };
    match labels.iter().position(|known| known.trim_end_matches('?') == label).zip(variable(&arg.value)) {
        Some((index, name)) => connect(names, index, name),
        None if built_in.args.iter().any(|(name, _)| *name == label) => drop(head.args.insert(label.into(), value?)),
        None => return None,
    }
    Some(())
}

/// `value` in behavior3's syntax, if it is made of the parts that mean the same there.
fn expression(value: &Expr) -> Option<String> {
    let text =
        [".number()", ".is_truthy()", " as f64"].iter().fold(value.to_string(), |text, part| text.replace(part, ""));
    let tokens = Expr::from_text(&text, value.span())?.0;
    let is_shared = |at: usize| match tokens[at].kind {
        Kind::Ident => {
            let is_name = tokens[at].is_plain_name()
                && tokens[at].text.starts_with(char::is_lowercase)
                && !tokens[at].text.contains('#');
            let is_called = tokens.get(at + 1).is_some_and(|next| {
                next.is("(") || next.is("!") && tokens.get(at + 2).is_none_or(|sign| !sign.is("="))
            });
            (is_name && !is_called) || tokens[at].is("true") || tokens[at].is("false")
        }
        Kind::Literal => tokens[at].text.parse::<f64>().is_ok(),
        _ => "()<>=!&|+-*.".contains(&tokens[at].text),
    };
    (0..tokens.len()).all(is_shared).then_some(text)
}

/// A key is an input or an output, a constant is an argument, and the rest is tree text.
fn by_port(listed: &manifest::Node, args: &[Arg]) -> Option<Head> {
    let ports = &listed.ports;
    let takes =
        |index: usize, flow: &Flow| *flow == if ports[index].mode == Mode::Written { Flow::Out } else { Flow::In };
    let (mut head, mut verbatim) = (Head::default(), Vec::new());
    for (index, arg) in match_up(args, ports.len(), |name| listed.port(name), takes)?.into_iter().zip(args) {
        let (port, written) = (&ports[index], arg.flow == Flow::Out);
        let variant = || {
            let name = arg.value.to_string().strip_prefix(&format!("{}::", port.ty))?.to_owned();
            (arg.value.0.len() == 4 && name.contains(char::is_lowercase)).then(|| name.into())
        };
        let is_single = types::connectable(ports, written).any(|other| other == port) && !types::is_variadic(port);
        match (variable(&arg.value).filter(|_| is_single), constant(&arg.value).or_else(variant)) {
            (Some(name), _) => {
                let names = if written { &mut head.output } else { &mut head.input };
                connect(names, types::positional(&ports[..index], written).count(), name);
            }
            (_, Some(value)) if !types::is_variadic(port) => drop(head.args.insert(port.name.clone(), value)),
            _ => verbatim.push(format!("{}{} {}", port.id, if written { " =>" } else { ":" }, arg.value)),
        }
    }
    head.args.extend((!verbatim.is_empty()).then(|| (VERBATIM_ARG.into(), verbatim.join(", ").into())));
    Some(head)
}

fn by_looks(args: &[Arg]) -> Option<Head> {
    let mut head = Head::default();
    for arg in args {
        match (&arg.port, &arg.flow) {
            (None, Flow::In) => head.input.push(variable(&arg.value)?),
            (None, Flow::Out) => head.output.push(variable(&arg.value)?),
            (Some(port), Flow::In) => drop(head.args.insert(port.as_str().into(), constant(&arg.value)?)),
            _ => return None,
        }
    }
    Some(head)
}
