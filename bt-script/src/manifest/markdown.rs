//! A dictionary as a page for whoever writes scripts.

use bt_lang::catalogue;
use bt_lang::manifest::{self as data, Field, Kind};

use super::escape::{code, summary};

const SYNTAX: &str = "# Writing a behaviour tree

A file has `let name: Type = value;` keys, `global name: Type;` keys, and then one root node. Each node gives success (S),
failure (F) or running (R). Write `Name(value, port: value, => key)[Child, Child]`, or `Name< Child >` for one child. `=>` marks a
key that the node writes. Values are Rust expressions over keys, and durations have units: `500ms`, `1.5s`, `2min`.
";

pub(super) fn reference(manifest: &data::Manifest) -> String {
    let data::Manifest { nodes, types, functions, keys, globals, abilities, members } = manifest;
    let mut page = String::from(SYNTAX);
    let mut section = |title: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            page += &format!("\n## {title}\n\n{}\n", lines.join("\n"));
        }
    };
    let fields =
        |fields: &Option<Vec<Field>>| fields.iter().flatten().map(|key| format!("- {}", code(&field(key)))).collect();
    section("Keys", fields(keys));
    section("Global keys", fields(globals));
    let member_line = |member: &data::Function| {
        function_line(&data::Function { name: format!("cx.{}", member.name), ..member.clone() })
    };
    section("The context", members.iter().map(member_line).collect());
    for kind in [Kind::Action, Kind::Condition, Kind::Decorator, Kind::Composite] {
        // A TypeDictionary's labels for AkiBT's own nodes are kept under names that no script can write.
        let is_listed = |node: &&data::Node| node.kind == kind && !node.id.contains(' ');
        section(&format!("{kind:?}s"), nodes.iter().filter(is_listed).map(node_line).collect());
    }
    section("Types", types.iter().map(type_line).collect());
    let is_variant = |function: &data::Function| {
        let owner = function.name.split_once("::").and_then(|(owner, name)| Some((manifest.ty(owner)?, name)));
        owner.is_some_and(|(owner, name)| owner.variants.iter().any(|variant| variant == name))
    };
    let not_variants = functions.iter().filter(|function| !is_variant(function));
    section("Functions and constants", not_variants.map(function_line).collect());
    let usable = |row: &&'static catalogue::Row| {
        !row.name.contains("::") && row.needs().into_iter().all(|ability| abilities.iter().any(|has| has == ability))
    };
    let first_sentence = |text: &'static str| text.split_inclusive(". ").next().unwrap_or(text).trim_end();
    let row_line = |row: &'static catalogue::Row| format!("- `{}`: {}", row.usage(), first_sentence(row.summary));
    section("Built-in nodes", catalogue::rows().filter(usable).map(row_line).collect());
    page
}

fn field(field: &Field) -> String {
    format!("{}: {}", field.name, field.ty)
}

/// An item of a list: `name`, and after a colon its `details`, if it has any.
fn item(name: &str, details: &str) -> String {
    format!("- {}{}{details}", code(name), if details.is_empty() { "" } else { ": " })
}

fn node_line(node: &data::Node) -> String {
    let documented = node.ports.iter().filter(|port| !port.doc.is_empty());
    let port_docs = documented.map(|port| format!("{}: {}", code(&port.name), summary(&port.doc)));
    let own_doc = Some(summary(&node.doc)).filter(|doc| !doc.is_empty());
    let docs: Vec<String> = own_doc.into_iter().chain(port_docs).collect();
    item(&data::usage(&node.name, &node.ports), &docs.join(" "))
}

fn type_line(ty: &data::Type) -> String {
    let variants = ty.variants.iter().map(|variant| code(&format!("{}::{variant}", ty.name)));
    let fields = ty.fields.iter().map(|member| code(&format!(".{}", field(member))));
    item(&ty.name, &variants.chain(fields).collect::<Vec<_>>().join(", "))
}

fn function_line(function: &data::Function) -> String {
    let signature = function.params.as_ref().map_or(":".into(), |params| format!("({}) ->", params.join(", ")));
    format!("- {}", code(&format!("{}{signature} {}", function.name, function.returns)))
}
