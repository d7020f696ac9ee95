//! A setting file to the nodes of a dictionary.

use std::collections::HashSet;

use bt_lang::Error;
use bt_lang::manifest::{Kind, Mode, Node, Port};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::behavior3::built_ins::{self, BuiltIn};
use crate::behavior3::head::rust_path;
use crate::behavior3::json::{self, Fields, Json, field};
use crate::behavior3::own::{OWN_PREFIX, VERBATIM_ARG};
use crate::behavior3::types::VALUE;
use crate::rust::{field_name, identifier, type_name};

const KINDS: [(&str, Kind); 4] = [
    ("action", Kind::Action),
    ("composite", Kind::Composite),
    ("condition", Kind::Condition),
    ("decorator", Kind::Decorator),
];

struct Definition {
    name: String,
    kind: String,
    children: Option<i64>,
    doc: String,
    input: Vec<String>,
    output: Vec<String>,
    args: Vec<Argument>,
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
    default: Option<Value>,
    oneof: Option<String>,
    options: Option<IgnoredAny>,
}

/// Whether `text` is a setting file, and not another kind of dictionary.
pub fn is_setting(text: &str) -> bool {
    let text = json::after_comments(text);
    // A program's dictionary has a list of `nodes` too, but they have no `type`.
    let wraps_definitions = |file: Value| file.get("bt_dictionary").is_none() && file["nodes"][0]["type"].is_string();
    text.starts_with('[') || text.parse().is_ok_and(wraps_definitions)
}

/// The nodes of a setting file that are the game's own. Their inputs and outputs hold `Value`s.
///
/// # Errors
/// The first mistake in it.
pub fn read(text: &str, file: u32) -> Result<Vec<Node>, Error> {
    let whole = Json::parse(text, file)?;
    let list = whole.fields("").ok().and_then(|mut fields| fields.remove("nodes")).unwrap_or(whole);
    let mut nodes = Vec::new();
    for json in list.elements("a list of node definitions")? {
        let fields = json.filled_fields("a node definition")?;
        // The editor passes over a definition without a name, as no node can use it.
        let Some(name) = field::<String>(&fields, "name")? else { continue };
        let definition = Definition::parse(name.clone(), &fields)?;
        let is_built_in = built_ins::find(&name).is_some_and(|built_in| definition.describes(built_in));
        if !is_built_in && !name.starts_with(OWN_PREFIX) {
            nodes.push(definition.node().map_err(|cause| Error::new(json.span(), format!("`{name}` {cause}")))?);
        }
    }
    give_rust_names(nodes.iter_mut().map(|node| &mut node.id), |id| rust_path(id).is_some(), type_name);
    Ok(nodes)
}

/// Replaces each of `ids` that is not `usable` in tree text with a name that no other has.
fn give_rust_names<'a>(
    ids: impl Iterator<Item = &'a mut String>,
    usable: impl Fn(&str) -> bool,
    rename: fn(&str) -> String,
) {
    let (kept, renamed): (Vec<_>, Vec<_>) = ids.partition(|id| usable(id));
    let mut taken: HashSet<String> = kept.into_iter().map(|id| id.clone()).collect();
    for id in renamed {
        let plain = rename(id);
        let numbered = (taken.len() + 1..).map(|number| format!("{plain}{number}"));
        *id = [plain.clone()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default();
        taken.insert(id.clone());
    }
}

impl Definition {
    fn parse(name: String, fields: &Fields<'_>) -> Result<Self, Error> {
        let labels = |side| {
            let labels = field::<Vec<Label>>(fields, side)?.into_iter().flatten();
            Ok::<_, Error>(labels.map(|(Label::Plain(name) | Label::Detailed { name })| name).collect())
        };
        let doc = field::<String>(fields, "doc")?.filter(|doc| !doc.is_empty());
        Ok(Self {
            name,
            kind: field(fields, "type")?.unwrap_or_default(),
            children: field(fields, "children")?,
            doc: doc.or(field(fields, "desc")?).unwrap_or_default(),
            input: labels("input")?,
            output: labels("output")?,
            args: field(fields, "args")?.unwrap_or_default(),
        })
    }

    /// The editor knows a kind by how it starts, in any letter case.
    fn kind(&self) -> Option<Kind> {
        let written = self.kind.to_lowercase();
        match (KINDS.iter().find(|(start, _)| written.starts_with(start)).map(|&(_, kind)| kind), self.children) {
            (Some(Kind::Composite), _) | (_, Some(2..)) => Some(Kind::Composite),
            (_, Some(1)) => Some(Kind::Decorator),
            (None, Some(0)) => Some(Kind::Action),
            (kind, _) => kind,
        }
    }

    /// Whether it is a runtime's definition of `built_in`, and not a game's node of that name.
    fn describes(&self, built_in: &BuiltIn) -> bool {
        let has_nothing_more = self.args.iter().all(|arg| built_in.has_arg(&arg.name))
            && self.input.len() <= built_in.input.len()
            && self.output.len() <= built_in.output.len();
        if built_ins::is_reserved(&self.name) {
            // These have gained ports over the years. But no runtime's `Random` has drawn between whole numbers.
            let has_whole_bounds = self.name == "Random" && self.args.iter().any(|arg| arg.ty.starts_with("int"));
            return has_nothing_more && !has_whole_bounds;
        }
        let is_leaf = matches!(self.kind(), Some(Kind::Action | Kind::Condition));
        let is_another_name = built_in.name != self.name;
        let has_nothing_less = (self.args.len(), self.input.len(), self.output.len())
            == (built_in.args.len(), built_in.input.len(), built_in.output.len());
        is_leaf == (built_in.children == Some(0)) && has_nothing_more && (has_nothing_less || is_another_name)
    }

    fn node(self) -> Result<Node, String> {
        let kind = self.kind().ok_or_else(|| {
            format!("has the type `{}`, and not Action, Composite, Condition or Decorator", self.kind)
        })?;
        let mut args = self.args;
        args.retain(|arg| arg.name != VERBATIM_ARG);
        let mut ports: Vec<Port> = Vec::new();
        for (labels, mode, stem) in [(self.input, Mode::Lent, "input"), (self.output, Mode::Written, "output")] {
            for (index, label) in labels.into_iter().enumerate() {
                let plain = label.trim_end_matches(['?', '.']);
                let is_twin =
                    |arg: &Argument| arg.oneof.as_ref().map_or(arg.name == plain, |prefix| label.starts_with(prefix));
                let twin = args.iter().position(is_twin).filter(|_| mode == Mode::Lent).map(|at| args.remove(at));
                let mut taken = ports.iter().map(|port| &port.name).chain(args.iter().map(|arg| &arg.name));
                let own = (identifier(plain).is_some() && taken.all(|name| name != plain)).then(|| plain.into());
                let default = twin.as_ref().and_then(|twin| twin.default.as_ref()).map(default_text);
                let default = default.or_else(|| label.contains('?').then(|| "default".into()));
                let name = twin.map(|twin| twin.name).or(own).unwrap_or_else(|| format!("{stem}{}", index + 1));
                let (ty, aliases) = match (label.ends_with("..."), mode) {
                    (true, Mode::Lent) => ("[Value]", vec![label.clone()]),
                    (true, _) => ("Vec<Value>", vec![label.clone()]),
                    (false, _) => (VALUE, Vec::new()),
                };
                ports.push(Port { id: name.clone(), name, aliases, mode, ty: ty.into(), default, doc: label });
            }
        }
        ports.extend(args.into_iter().map(Argument::port));
        give_rust_names(ports.iter_mut().map(|port| &mut port.id), |id| identifier(id).is_some(), field_name);
        let name = self.name.trim_start_matches("r#").to_owned();
        Ok(Node { id: name.clone(), name, aliases: Vec::new(), kind, doc: self.doc, ports })
    }
}

impl Argument {
    /// The editor knows a type by how it starts, and finds `[]` and `?` anywhere in it.
    fn port(self) -> Port {
        let scalar = match self.ty.as_str() {
            ty if ty.starts_with("bool") => "bool",
            ty if ty.starts_with("int") => "i64",
            ty if ty.starts_with("float") => "f64",
            ty if ty.starts_with("string") && self.options.is_none() => "String",
            // The editor opens a file with a type that it does not know, so that takes any value, as `json` does.
            _ => VALUE,
        };
        let ty = if self.ty.contains("[]") { format!("[{scalar}]") } else { scalar.into() };
        let default = self.default.as_ref().map(default_text);
        let default = default.or_else(|| self.ty.contains('?').then(|| "default".into()));
        let doc = self.desc.unwrap_or_default();
        Port { id: self.name.clone(), name: self.name, aliases: Vec::new(), mode: Mode::Lent, ty, default, doc }
    }
}

/// A default as Rust writes it, where it can.
fn default_text(json: &Value) -> String {
    match json {
        Value::String(text) => format!("{text:?}"),
        Value::Array(items) => format!("[{}]", items.iter().map(default_text).collect::<Vec<_>>().join(", ")),
        Value::Null | Value::Object(_) => "default".into(),
        flag_or_number => flag_or_number.to_string(),
    }
}
