//! A setting file to the nodes of a dictionary.

use bt_lang::Error;
use bt_lang::manifest::{Kind, Mode, Node, Port};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::behavior3::built_ins;
use crate::behavior3::json::{self, Json};
use crate::behavior3::own::{OWN_PREFIX, VERBATIM_ARG};
use crate::behavior3::types::VALUE;
use crate::rust::identifier;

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
    default: Option<IgnoredAny>,
    oneof: Option<String>,
    options: Option<IgnoredAny>,
}

/// Whether `text` is a setting file, and not another kind of dictionary.
pub fn is_setting(text: &str) -> bool {
    json::after_comments(text).starts_with('[')
}

/// The nodes of a setting file that are not built in. Their inputs and outputs hold `Value`s.
///
/// # Errors
/// The first mistake in it.
pub fn read(text: &str, file: u32) -> Result<Vec<Node>, Error> {
    let mut nodes = Vec::new();
    for json in Json::parse(text, file)?.elements("a list of node definitions")? {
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
        let doc = arg.desc.unwrap_or_default();
        let name = arg.name;
        ports.push(Port { id: name.clone(), name, aliases: Vec::new(), mode: Mode::Lent, ty, default, doc });
    }
    let name = definition.name.trim_start_matches("r#").to_owned();
    let doc = definition.doc.filter(|doc| !doc.is_empty()).or(definition.desc).unwrap_or_default();
    Ok(Node { id: name.clone(), name, aliases: Vec::new(), kind, doc, ports })
}
