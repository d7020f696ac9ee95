//! A dictionary as a file.

mod escape;
mod markdown;

use std::collections::HashMap;
use std::path::Path;

use bt_lang::catalogue;
use bt_lang::manifest::{self as data, VERSION};
use serde::{Deserialize, Serialize};

use crate::dictionary::{Dictionary, Scripted};
use crate::error::Error;
use crate::files;
use crate::types::function::referent;
use crate::types::registry::Registry;

/// A dictionary and a blackboard as data, with which scripts can be checked away from the program.
///
/// In its JSON, change a node's or a port's `name` to rename it, and give the result to [`Loader::dictionary`](crate::Loader::dictionary).
///
/// ```
/// # use bt_core::prelude::*;
/// use bt_script::{Loader, DictionaryFile};
///
/// /// Walks on.
/// #[action]
/// fn walk(speed: f32) {}
///
/// bt_script::dictionary! { Guards { nodes: [walk] } }
///
/// let json = DictionaryFile::of::<(), Guards>().to_json().replace(r#""name": "walk""#, r#""name": "走""#);
/// let file = DictionaryFile::parse("guards.json", &json)?;
/// assert!(file.to_markdown().contains("- `走(speed: f32)`: Walks on."));
///
/// let loader = Loader::new().dictionary(file);
/// assert!(loader.check_text("a.bt", "走(2)").is_ok());
/// assert!(loader.check_text("a.bt", "走(true)").is_err());
/// # Ok::<(), bt_script::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DictionaryFile(data::Manifest);

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    bt_dictionary: u32,
    #[serde(flatten)]
    contents: T,
}

#[doc(hidden)]
pub fn wrap(manifest: data::Manifest) -> DictionaryFile {
    DictionaryFile(manifest)
}

#[doc(hidden)]
pub fn unwrap(manifest: &DictionaryFile) -> &data::Manifest {
    &manifest.0
}

impl DictionaryFile {
    /// The dictionary `D`, with the keys of the blackboard `B`.
    #[must_use]
    pub fn of<B: Scripted<D>, D: Dictionary>() -> Self {
        Self(Registry::of::<B, D>().manifest)
    }

    /// Reads a file that [`to_json`](Self::to_json) wrote.
    ///
    /// # Errors
    /// If it cannot be read, is not such a file, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::parse(&path.as_ref().to_string_lossy(), &files::read(path.as_ref())?)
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
            // serde_json counts a column in bytes.
            let line = json.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            let column = line.char_indices().take_while(|&(at, _)| at < error.column()).count();
            Error::at(name, (error.line() as u32, column as u32), format!("this is not a valid dictionary: {cause}"))
        };
        let Header { bt_dictionary: Some(version) } = serde_json::from_str(&json).map_err(malformed)? else {
            return Err(refuse("this is not a dictionary: it has no `bt_dictionary` field".into()));
        };
        if !(1..=VERSION).contains(&version) {
            let cause = format!("this dictionary has version {version}, and this release reads version {VERSION}");
            return Err(refuse(cause));
        }
        let mut manifest: data::Manifest = serde_json::from_str(&json).map_err(malformed)?;
        fill_in_names(&mut manifest).map_err(refuse)?;
        check_names(&manifest).map_err(refuse)?;
        check_types(&manifest).map_err(refuse)?;
        Ok(Self(manifest))
    }

    /// The text of the file, which is JSON with a version.
    #[must_use]
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&Stored { bt_dictionary: VERSION, contents: &self.0 }).unwrap_or_default() + "\n"
    }

    /// A compact reference to all that a script may write, fit for a modder or a language model's prompt.
    #[must_use]
    pub fn to_markdown(&self) -> String {
        markdown::reference(&self.0)
    }
}

/// A node or a port that has only one of `id` and `name` is not renamed.
fn fill_in_names(manifest: &mut data::Manifest) -> Result<(), String> {
    let fill_in = |id: &mut String, name: &mut String| {
        if name.is_empty() {
            name.clone_from(id);
        } else if id.is_empty() {
            id.clone_from(name);
        }
        !name.is_empty()
    };
    for (number, node) in (1..).zip(&mut manifest.nodes) {
        if !fill_in(&mut node.id, &mut node.name) {
            return Err(format!("node number {number} has no `name`"));
        }
        if !node.ports.iter_mut().all(|port| fill_in(&mut port.id, &mut port.name)) {
            return Err(format!("a port of `{}` has no `name`", node.name));
        }
    }
    Ok(())
}

/// A new name must not be one that a script would take for another node.
fn check_names(manifest: &data::Manifest) -> Result<(), String> {
    let mut owners: HashMap<&str, Vec<&str>> = HashMap::new();
    for node in &manifest.nodes {
        node.names().for_each(|name| owners.entry(name).or_default().push(&node.id));
    }
    owners.values_mut().for_each(Vec::dedup);
    let is_taken = |name: &str| catalogue::find(name).is_some() || owners[name].len() > 1;
    match manifest.nodes.iter().find(|node| node.name != node.id && is_taken(&node.name)) {
        Some(node) => Err(format!("`{}` cannot be renamed `{}`: another node has that name", node.id, node.name)),
        None => Ok(()),
    }
}

/// A type that is not known would pass every check in silence.
fn check_types(manifest: &data::Manifest) -> Result<(), String> {
    let known = Registry::for_checking(Some(manifest));
    let ports = manifest.nodes.iter().flat_map(|node| &node.ports).map(|port| (&port.name, &port.ty));
    let fields =
        manifest.keys.iter().chain(&manifest.globals).chain(manifest.types.iter().map(|ty| &ty.fields)).flatten();
    let signatures = manifest.functions.iter().chain(&manifest.members).flat_map(|function| {
        function.params.iter().flatten().chain([&function.returns]).map(|ty| (&function.name, ty))
    });
    let mut all = ports.chain(fields.map(|field| (&field.name, &field.ty))).chain(signatures);
    let Some((name, ty)) = all.find(|(_, ty)| known.known(referent(ty).unwrap_or(ty)).is_none()) else { return Ok(()) };
    Err(format!("`{name}` has the type `{ty}`, which is neither built in nor listed under `types`"))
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
    #[cfg(feature = "formats")]
    bt_formats::behavior3::claim_names(own, edited);
}
