//! A dictionary to a setting file.

use bt_lang::catalogue::{self, Children, Param, ParamKind, Row};
use bt_lang::manifest::{Kind, Manifest, Node, Port};
use heck::ToLowerCamelCase;
use serde_json::{Value as Json, json};

use crate::behavior3::built_ins::{BUILT_INS, BuiltIn, LEVELS, editor_name};
use crate::behavior3::own::{OWN_PREFIX, TYPE_ARG, VERBATIM_ARG};
use crate::behavior3::spellings::default_of;
use crate::behavior3::types::{self, VALUE};

/// The setting file that lists behavior3's nodes, ours under `bt::`, and the manifest's.
pub fn write(manifest: &Manifest) -> String {
    let theirs = BUILT_INS.iter().map(upstream);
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
    let doc = row.map(Row::description).unwrap_or_default();
    let mut node = definition(built_in.name, built_in.children, row.is_some_and(is_condition), &doc);
    let params = row.map_or(&[][..], |row| row.params);
    let args = built_in.args.iter().map(|&(name, ty)| {
        let options: Vec<String> = match name {
            "level" => LEVELS.iter().map(ToString::to_string).collect(),
            "op" => params.iter().flat_map(choices).map(|op| op.to_lower_camel_case()).collect(),
            _ => Vec::new(),
        };
        let mut arg = arg(name, ty, "", &options);
        if ["time", "delay", "field", "index"].contains(&name) {
            arg["oneof"] = name.into();
        }
        arg
    });
    node["args"] = args.collect();
    node["input"] = built_in.input.into();
    node["output"] = built_in.output.into();
    node
}

fn own(row: &'static Row) -> Json {
    let children = match row.children {
        Children::None => Some(0),
        Children::Exactly(children) => Some(children.len()),
        // In a folder, a call has a child that shows the tree.
        Children::Many | Children::TreeName => None,
    };
    let doc = format!("{}\n\n`{}`", row.description(), row.usage());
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
        let mut arg = arg(&port.name, &format!("{ty}{brackets}?"), &port.doc, variants);
        if let Some(value) = default_of(port, manifest) {
            arg["default"] = value;
        }
        Some(arg)
    });
    node["args"] = args.chain([text_arg(VERBATIM_ARG, "other ports, as tree text")]).collect();
    (node["input"], node["output"]) = (labels(false), labels(true));
    node
}
