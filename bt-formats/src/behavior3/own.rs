//! How a file holds what only bt has. Stored files depend on each of these.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::spellings::Defaults;

/// Starts the editor's name for a node of ours, whose arguments hold tree text.
pub(super) const OWN_PREFIX: &str = "bt::";

/// The argument that holds, as tree text, whatever a program's node is given that the editor's fields cannot hold.
pub(super) const VERBATIM_ARG: &str = "bt";

/// The argument that holds the type of a turbofish, or the tree of a `Subtree`.
pub(super) const TYPE_ARG: &str = "bt_type";

/// The editor's name for a call of a declared tree.
pub(super) const CALL: &str = "bt::Subtree";

/// The version of what is stored under `custom.bt`.
pub(super) const NOTES_VERSION: u64 = 2;

/// Stands before the JSON of `custom.bt` since version 2. The VS Code editor takes a text that starts with `{` for a mistake.
pub(super) const NOTES_PREFIX: &str = "notes ";

/// What the editor cannot show of a tree of ours. It keeps this under `custom.bt`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Notes {
    pub version: u64,
    /// The declarations, as tree text.
    pub items: String,
    /// The declared tree whose root the editor shows, if the text had no root of its own.
    pub tree: Option<String>,
    /// The keys that the text took from its blackboard.
    pub keys: Vec<String>,
    /// How nodes were written, by their signature. A node that is edited no longer matches.
    pub spellings: BTreeMap<String, String>,
    /// The labels, by their nodes' stable ids, which outlast an edit.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// The contents of each `#[allow(..)]`, likewise.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub allows: BTreeMap<String, Vec<String>>,
    /// The descriptions that a save would change, by their nodes' stable ids.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub descs: BTreeMap<String, String>,
    /// What an editor will fill in for the nodes of this file.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub defaults: Defaults,
    /// In each file of a folder, the name of the folder's main file, which has the declarations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub main_file: Option<String>,
    /// In that main file, the file of each declared tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<BTreeMap<String, String>>,
}
