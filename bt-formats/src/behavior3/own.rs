//! How a file holds what only bt has. Stored files depend on each of these.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Starts the editor's name for a node of ours, whose arguments hold tree text.
pub(super) const OWN_PREFIX: &str = "bt::";

/// The argument that holds, as tree text, whatever a program's node is given that the editor's fields cannot hold.
pub(super) const VERBATIM_ARG: &str = "bt";

/// The argument that holds the type of a turbofish, or the tree of a `Subtree`.
pub(super) const TYPE_ARG: &str = "bt_type";

/// The version of what is stored under `custom.bt`.
pub(super) const NOTES_VERSION: u64 = 1;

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
}
