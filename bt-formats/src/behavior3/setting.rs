//! `node-config.b3-setting`, which tells the editor what nodes there are.

use bt_lang::Error;
use bt_lang::catalogue::{self, Children, Param, ParamKind, Row};
use bt_lang::manifest::{Kind, Manifest, Mode, Node, Port};
use heck::ToLowerCamelCase;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::built_ins::{self, BUILT_INS, BuiltIn, LEVELS};
use super::read::identifier;
use super::types::{self, VALUE};
use super::write::editor_name;
use super::{OWN_PREFIX, TYPE_ARG, VERBATIM_ARG};

/// The setting file that lists behavior3's nodes, ours under `bt::`, and the manifest's.
pub fn write(manifest: &Manifest) -> String {
    let theirs = BUILT_INS.iter().filter(|built_in| !built_in.is_extra).map(upstream);
    let listed = manifest.nodes.iter().map(|node| listed(node, manifest));
    let mut nodes: Vec<Json> = theirs.chain(catalogue::rows().map(own)).chain(listed).collect();
    nodes.sort_by(|one, other| one["name"].as_str().cmp(&other["name"].as_str()));
    format!("{:#}\n", Json::from(nodes))
}

fn definition(name: &str, children: Option<usize>, is_condition: bool, doc: &str) -> Json {
    let kind = match children {
        Some(0) if is_condition => "Condition",
        Some(0) => "Action",
        Some(1) => "Decorator",
        _ => "Composite",
    };
    let first_paragraph = doc.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    let desc = first_paragraph.split_inclusive(". ").next().unwrap_or(name).trim_end();
    let status = if is_condition { &["success", "failure"][..] } else { &["success", "failure", "running"] };
    let children = children.map_or(-1, |count| count as i64);
    json!({"name": name, "type": kind, "desc": desc, "doc": doc, "children": children, "status": status})
}

fn arg(name: &str, ty: &str, desc: &str, options: &[impl AsRef<str>]) -> Json {
    let mut arg = json!({"name": name, "type": ty, "desc": if desc.is_empty() { name } else { desc }});
    if !options.is_empty() {
        let source: Vec<Json> =
            options.iter().map(|word| json!({"name": word.as_ref(), "value": word.as_ref()})).collect();
        arg["options"] = json!([{"source": source}]);
    }
    arg
}

fn text_arg(name: &str, desc: &str) -> Json {
    arg(name, "string?", desc, &[""; 0])
}

fn is_condition(row: &Row) -> bool {
    row.role() == bt_lang::ir::Role::Condition
}

fn choices(param: &Param) -> &'static [&'static str] {
    if let ParamKind::Choice(words) = param.kind { words } else { &[] }
}

fn upstream(built_in: &BuiltIn) -> Json {
    let row = catalogue::find(built_in.row);
    let doc = row.map_or("", |row| row.rule.summary);
    let mut node = definition(built_in.name, built_in.children, row.is_some_and(is_condition), doc);
    let args = built_in.args.iter().map(|&(name, ty)| {
        let options: Vec<String> = match name {
            "level" => LEVELS.iter().map(ToString::to_string).collect(),
            "op" => {
                row.iter().flat_map(|row| row.params).flat_map(choices).map(|op| op.to_lower_camel_case()).collect()
            }
            _ => Vec::new(),
        };
        let mut arg = arg(name, ty, "", &options);
        if ["time", "delay", "field", "index"].contains(&name) {
            arg["oneof"] = name.into();
        }
        arg
    });
    (node["args"], node["input"], node["output"]) = (args.collect(), built_in.input.into(), built_in.output.into());
    node
}

fn own(row: &Row) -> Json {
    let children = match row.children {
        Children::None | Children::TreeName => Some(0),
        Children::Exactly(children) => Some(children.len()),
        Children::Many => None,
    };
    let doc = format!("{}\n\n`{}`", row.rule.summary, row.usage());
    let mut node = definition(&format!("{OWN_PREFIX}{}", row.name), children, is_condition(row), &doc);
    let params = row.params.iter().map(|param| {
        let ty = match param.kind {
            ParamKind::Flag(_) => "bool",
            ParamKind::Integer => "int",
            _ => "string",
        };
        arg(param.name, &format!("{ty}{}", if param.required { "" } else { "?" }), "", choices(param))
    });
    let named = if row.event { Some("event type") } else { (row.children == Children::TreeName).then_some("tree") };
    let named = named.map(|desc| arg(TYPE_ARG, "string", desc, &[""; 0]));
    node["args"] = named.into_iter().chain(params).chain([text_arg(VERBATIM_ARG, "tree text")]).collect();
    node
}

/// Each port that is read is both an input and an argument. Neither is required, as tree text may stand for them.
fn listed(listed: &Node, manifest: &Manifest) -> Json {
    let children = match listed.kind {
        Kind::Action | Kind::Condition => Some(0),
        Kind::Decorator => Some(1),
        Kind::Composite => None,
    };
    let mut node = definition(&editor_name(&listed.name), children, listed.kind == Kind::Condition, &listed.doc);
    let labels = |written| {
        let label = |port: &Port| format!("{}{}", port.name, if types::is_variadic(port) { "..." } else { "?" });
        types::connectable(&listed.ports, written).map(label).collect()
    };
    let args = types::positional(&listed.ports, false).filter(|port| !types::is_variadic(port)).filter_map(|port| {
        let ty = types::unwrapped(&port.ty);
        let (scalar, brackets) = types::element(ty).map_or((ty, ""), |element| (element, "[]"));
        let variants = manifest.ty(scalar).map_or(&[][..], |listed| &listed.variants);
        let ty = match scalar {
            "bool" => "bool",
            VALUE => "json",
            _ if types::is_integer(scalar) => "int",
            _ if types::is_float(scalar) || scalar == "Duration" => "float",
            _ if types::is_text(scalar) || !variants.is_empty() => "string",
            _ => return None,
        };
        Some(arg(&port.name, &format!("{ty}{brackets}?"), &port.doc, variants))
    });
    node["args"] = args.chain([text_arg(VERBATIM_ARG, "other ports, as tree text")]).collect();
    (node["input"], node["output"]) = (labels(false), labels(true));
    node
}

#[derive(Deserialize)]
struct Definition {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    children: Option<i64>,
    desc: Option<String>,
    doc: Option<String>,
    input: Option<Vec<Label>>,
    output: Option<Vec<Label>>,
    args: Option<Vec<Argument>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Label {
    Plain(String),
    Detailed { name: String },
}

#[derive(Deserialize)]
struct Argument {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    desc: Option<String>,
    default: Option<Json>,
    oneof: Option<String>,
    options: Option<Json>,
}

/// Whether `text` is a setting file, and not another kind of dictionary.
pub fn is_setting(text: &str) -> bool {
    text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}').starts_with('[')
}

/// The nodes of a setting file that are not built in. Their inputs and outputs hold `Value`s.
///
/// # Errors
/// The first mistake in it.
pub fn read(text: &str, file: u32) -> Result<Vec<Node>, Error> {
    let mut nodes = Vec::new();
    for json in super::json::Json::parse(text, file)?.elements("a list of node definitions")? {
        let definition: Definition = json.get("a node definition")?;
        if built_ins::find(&definition.name).is_none() && !definition.name.starts_with(OWN_PREFIX) {
            let name = definition.name.clone();
            nodes.push(node(definition).map_err(|cause| Error::new(json.span(), format!("`{name}` {cause}")))?);
        }
    }
    Ok(nodes)
}

fn node(definition: Definition) -> Result<Node, String> {
    let kind = match (definition.kind.as_str(), definition.children) {
        ("Composite", _) | (_, Some(2..)) => Kind::Composite,
        ("Decorator", _) | (_, Some(1)) => Kind::Decorator,
        ("Action", _) => Kind::Action,
        ("Condition", _) => Kind::Condition,
        (other, _) => return Err(format!("has the type `{other}`, and not Action, Composite, Condition or Decorator")),
    };
    let mut args = definition.args.unwrap_or_default();
    args.retain(|arg| arg.name != VERBATIM_ARG);
    let mut ports: Vec<Port> = Vec::new();
    for (labels, mode, stem) in [(definition.input, Mode::Lent, "input"), (definition.output, Mode::Written, "output")]
    {
        for (index, Label::Plain(label) | Label::Detailed { name: label }) in labels.into_iter().flatten().enumerate() {
            let plain = label.trim_end_matches(['?', '.']);
            let is_twin =
                |arg: &Argument| arg.oneof.as_ref().map_or(arg.name == plain, |prefix| label.starts_with(prefix));
            let twin = args.iter().position(is_twin).filter(|_| mode == Mode::Lent).map(|at| args.remove(at).name);
            let is_taken =
                ports.iter().map(|port| &port.name).chain(args.iter().map(|arg| &arg.name)).any(|name| name == plain);
            let own = (identifier(plain).is_some() && !is_taken).then(|| plain.into());
            let name = twin.or(own).unwrap_or_else(|| format!("{stem}{}", index + 1));
            let (ty, aliases) = match (label.ends_with("..."), mode) {
                (true, Mode::Lent) => ("[Value]", vec![label.clone()]),
                (true, _) => ("Vec<Value>", vec![label.clone()]),
                (false, _) => (VALUE, Vec::new()),
            };
            let default = label.ends_with('?').then(|| "default".into());
            ports.push(Port { id: name.clone(), name, aliases, mode, ty: ty.into(), default, doc: label });
        }
    }
    for arg in args {
        let scalar = match arg.ty.trim_end_matches(['?', '[', ']']) {
            "bool" | "boolean" => "bool",
            "int" => "i64",
            "float" => "f64",
            "string" if arg.options.is_none() => "String",
            "json" | "string" | "enum" | "expr" | "code" | "lua" => VALUE,
            _ => return Err(format!("has an argument `{}` of the unknown type `{}`", arg.name, arg.ty)),
        };
        let ty = if arg.ty.contains("[]") { format!("[{scalar}]") } else { scalar.into() };
        let default = (arg.ty.ends_with('?') || arg.default.is_some()).then(|| "default".into());
        let (name, doc) = (arg.name, arg.desc.unwrap_or_default());
        ports.push(Port { id: name.clone(), name, aliases: Vec::new(), mode: Mode::Lent, ty, default, doc });
    }
    let name = definition.name.trim_start_matches("r#").to_owned();
    let doc = definition.doc.filter(|doc| !doc.is_empty()).or(definition.desc).unwrap_or_default();
    Ok(Node { id: name.clone(), name, aliases: Vec::new(), kind, doc, ports })
}
