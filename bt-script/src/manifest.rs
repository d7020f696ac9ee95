//! A dictionary as a file.

use std::path::Path;

use bt_lang::catalogue;
use bt_lang::manifest::{self as data, Field, Kind, VERSION};
use serde::{Deserialize, Serialize};

use crate::dictionary::{Dictionary, Scripted};
use crate::error::Error;
use crate::types::registry::Registry;
use crate::types::ty::Ty;

/// A dictionary and a blackboard as data, with which scripts can be checked away from the program.
///
/// In its JSON, change a node's or a port's `name` to rename it, and give the result to [`Loader::manifest`](crate::Loader::manifest).
///
/// ```
/// # use bt_core::prelude::*;
/// use bt_script::{Loader, Manifest};
///
/// /// Walks on.
/// #[action]
/// fn walk(speed: f32) {}
///
/// bt_script::dictionary! { Guards { nodes: [walk] } }
///
/// let json = Manifest::of::<(), Guards>().to_json().replace(r#""name": "walk""#, r#""name": "走""#);
/// let manifest = Manifest::parse("guards.json", &json)?;
/// assert!(manifest.to_markdown().contains("- `走(speed: f32)`: Walks on."));
///
/// let loader = Loader::new().manifest(manifest);
/// assert!(loader.check_text("a.bt", "走(2)").is_ok());
/// assert!(loader.check_text("a.bt", "走(true)").is_err());
/// # Ok::<(), bt_script::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest(data::Manifest);

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    bt_dictionary: u32,
    #[serde(flatten)]
    contents: T,
}

#[doc(hidden)]
pub fn wrap(manifest: data::Manifest) -> Manifest {
    Manifest(manifest)
}

#[doc(hidden)]
pub fn unwrap(manifest: &Manifest) -> &data::Manifest {
    &manifest.0
}

impl Manifest {
    /// The manifest of the dictionary `D`, with the keys of the blackboard `B`.
    pub fn of<B: Scripted<D>, D: Dictionary>() -> Self {
        Self(Registry::of::<B, D>().manifest)
    }

    /// Reads a file that [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    /// If it cannot be read, is not such a file, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().to_string_lossy();
        Self::parse(&name, &bt_lang::source::read(path.as_ref()).map_err(|cause| Error::at(&name, (0, 0), cause))?)
    }

    /// As [`load`](Self::load), from text. `name` is for messages.
    ///
    /// # Errors
    /// If it is not such a text, or comes from a later release.
    pub fn parse(name: &str, json: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            bt_dictionary: Option<u32>,
        }
        let json = bt_lang::source::normalize(json);
        let refuse = |cause: String| Error::at(name, (0, 0), cause);
        let malformed = |error: serde_json::Error| {
            let cause = error.to_string().split(" at line ").next().unwrap_or_default().to_owned();
            Error::at(
                name,
                (error.line() as u32, error.column() as u32),
                format!("this is not a valid dictionary: {cause}"),
            )
        };
        match serde_json::from_str::<Header>(&json).map_err(malformed)?.bt_dictionary {
            Some(1..=VERSION) => {}
            Some(version) => {
                return Err(refuse(format!(
                    "this dictionary has version {version}, and this release reads version {VERSION}"
                )));
            }
            None => return Err(refuse("this is not a dictionary: it has no `bt_dictionary` field".into())),
        }
        let manifest: data::Manifest = serde_json::from_str(&json).map_err(malformed)?;
        manifest.nodes.iter().try_for_each(|node| check_name(node, &manifest)).map_err(refuse)?;
        check_types(&manifest).map_err(refuse)?;
        Ok(Self(manifest))
    }

    /// The manifest as versioned JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&Stored { bt_dictionary: VERSION, contents: &self.0 }).unwrap_or_default() + "\n"
    }

    /// A compact reference to all that a script may write, fit for a modder or a language model's prompt.
    pub fn to_markdown(&self) -> String {
        let data::Manifest { nodes, types, functions, keys, globals, abilities } = &self.0;
        let mut page = String::from(SYNTAX);
        let mut section = |title: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                page += &format!("\n## {title}\n\n{}\n", lines.join("\n"));
            }
        };
        let fields = |fields: &Option<Vec<Field>>| {
            fields.iter().flatten().map(|key| format!("- {}", code(&field(key)))).collect()
        };
        section("Keys", fields(keys));
        section("Global keys", fields(globals));
        for (title, kind) in [
            ("Actions", Kind::Action),
            ("Conditions", Kind::Condition),
            ("Decorators", Kind::Decorator),
            ("Composites", Kind::Composite),
        ] {
            section(title, nodes.iter().filter(|node| node.kind == kind).map(node_line).collect());
        }
        section("Types", types.iter().map(type_line).collect());
        section("Functions and constants", functions.iter().map(function_line).collect());
        let usable = |row: &&catalogue::Row| {
            let lacks = |ability: &str| {
                row.rule.summary.contains(&format!("Needs `{ability}`")) && !abilities.iter().any(|has| has == ability)
            };
            !row.name.contains("::") && !["Clock", "RandomBits", "Logger"].into_iter().any(lacks)
        };
        let first_sentence = |text: &'static str| text.split_inclusive(". ").next().unwrap_or(text).trim_end();
        section(
            "Built-in nodes",
            catalogue::rows()
                .filter(usable)
                .map(|row| format!("- `{}`: {}", row.usage(), first_sentence(row.rule.summary)))
                .collect(),
        );
        page
    }
}

const SYNTAX: &str = "# Writing a behaviour tree

A file has `let name: Type = value;` keys, `global name: Type;` keys, and then one root node. Each node gives success (S),
failure (F) or running (R). Write `Name(value, port: value, => key)[Child, Child]`, or `Name< Child >` for one child. `=>` marks a
key that the node writes. Values are Rust expressions over keys, and durations have units: `500ms`, `1.5s`, `2min`.
";

/// A new name must not be one that a script would take for another node.
fn check_name(node: &data::Node, manifest: &data::Manifest) -> Result<(), String> {
    let taken = || {
        catalogue::find(&node.name).is_some()
            || manifest.nodes.iter().any(|other| other.id != node.id && other.names().any(|name| name == node.name))
    };
    if node.name != node.id && taken() {
        Err(format!("`{}` cannot be renamed `{}`: another node has that name", node.id, node.name))
    } else {
        Ok(())
    }
}

/// A type that is not known would pass every check in silence.
fn check_types(manifest: &data::Manifest) -> Result<(), String> {
    let known = Registry::for_checking(Some(manifest));
    let ports = manifest.nodes.iter().flat_map(|node| &node.ports).map(|port| (&port.name, &port.ty));
    let fields =
        manifest.keys.iter().chain(&manifest.globals).chain(manifest.types.iter().map(|ty| &ty.fields)).flatten();
    let is_known =
        |text: &str| Ty::from_text(text).is_some_and(|ty| ty.names().iter().all(|name| known.knows_type(name)));
    match ports.chain(fields.map(|field| (&field.name, &field.ty))).find(|(_, ty)| !is_known(ty)) {
        Some((name, ty)) => {
            Err(format!("`{name}` has the type `{ty}`, which is neither built in nor listed under `types`"))
        }
        None => Ok(()),
    }
}

/// Gives the nodes and ports of `own` the names that `edited` has for them.
pub(crate) fn rename(own: &mut data::Manifest, edited: &data::Manifest) {
    for node in &mut own.nodes {
        let Some(edited) = edited.nodes.iter().find(|edited| edited.id == node.id) else { continue };
        node.name.clone_from(&edited.name);
        node.aliases.extend_from_slice(&edited.aliases);
        for port in &mut node.ports {
            if let Some(edited) = edited.ports.iter().find(|edited| edited.id == port.id) {
                port.name.clone_from(&edited.name);
                port.aliases.extend_from_slice(&edited.aliases);
            }
        }
    }
}

/// A code span that nothing in `text` can end.
fn code(text: &str) -> String {
    format!("`{}`", text.replace('`', "'").replace(char::is_control, " "))
}

/// A doc comment's first paragraph on one line, with no markup but its code spans.
fn summary(doc: &str) -> String {
    let line = doc.split("\n\n").next().unwrap_or_default().replace(char::is_control, " ");
    let parts: Vec<&str> = line.split('`').collect();
    let escape = |text: &str| {
        text.chars().flat_map(|c| "\\<>[]*&".contains(c).then_some('\\').into_iter().chain([c])).collect::<String>()
    };
    let is_code = |index: usize| {
        index % 2 == 1 && index + 1 < parts.len() && !parts[index].is_empty() && !parts[index + 1].is_empty()
    };
    parts.iter().enumerate().map(|(index, part)| if is_code(index) { code(part) } else { escape(part) }).collect()
}

fn field(field: &Field) -> String {
    format!("{}: {}", field.name, field.ty)
}

fn node_line(node: &data::Node) -> String {
    let port_docs = node
        .ports
        .iter()
        .filter(|port| !port.doc.is_empty())
        .map(|port| format!("{}: {}", code(&port.name), summary(&port.doc)));
    let docs: Vec<String> =
        Some(summary(&node.doc)).into_iter().filter(|doc| !doc.is_empty()).chain(port_docs).collect();
    format!(
        "- {}{}{}",
        code(&data::usage(&node.name, &node.ports)),
        if docs.is_empty() { "" } else { ": " },
        docs.join(" ")
    )
}

fn type_line(ty: &data::Type) -> String {
    let members: Vec<String> = ty
        .variants
        .iter()
        .map(|variant| code(&format!("{}::{variant}", ty.name)))
        .chain(ty.fields.iter().map(|member| code(&format!(".{}", field(member)))))
        .collect();
    format!("- {}{}{}", code(&ty.name), if members.is_empty() { "" } else { ": " }, members.join(", "))
}

fn function_line(function: &data::Function) -> String {
    let signature = function.params.as_ref().map_or(":".into(), |params| format!("({}) ->", params.join(", ")));
    format!("- {}", code(&format!("{}{signature} {}", function.name, function.returns)))
}
