//! Knows a node that we wrote after an editor has saved it, so that it comes back as it was spelt.
//!
//! An editor fills in each default of the setting file, and [prints values its own way](super::saving).

use std::collections::{BTreeMap, HashMap};

use bt_lang::expr::Expr;
use bt_lang::manifest::{Manifest, Port};
use bt_lang::token::Span;
use serde_json::Value as Json;

use super::built_ins::editor_name;
use super::head::Head;
use super::own::{Notes, VERBATIM_ARG};
use super::saving::{saved, with_floats};
use super::types;
use super::write::constant;

/// The arguments that an editor fills in, by the editor's name for their node.
pub(super) type Defaults = BTreeMap<String, BTreeMap<String, Json>>;

pub(super) fn defaults(manifest: Option<&Manifest>) -> Defaults {
    let mut defaults = Defaults::new();
    let Some(manifest) = manifest else { return defaults };
    for node in &manifest.nodes {
        let ports = types::positional(&node.ports, false);
        let args = ports.filter_map(|port| Some((port.name.clone(), default_of(port, manifest)?)));
        defaults.insert(editor_name(&node.name), args.collect());
    }
    defaults
}

/// A port's default as the editor would hold it, if it is a literal or a variant.
pub(super) fn default_of(port: &Port, manifest: &Manifest) -> Option<Json> {
    let value = Expr::from_text(port.default.as_deref()?, Span::default())?;
    let variant = || {
        let last = value.0.last()?;
        let variants = &manifest.ty(types::unwrapped(&port.ty))?.variants;
        variants.iter().find(|name| last.text == name.as_str())
    };
    constant(&value).or_else(|| Some(variant()?.as_str().into()))
}

/// The same text for nodes that differ only as an editor's saving makes them.
pub(super) fn lasting_signature(head: &Head, defaults: Option<&BTreeMap<String, Json>>) -> String {
    let mut head = head.clone();
    remove_defaults(&mut head, defaults);
    head.args.values_mut().for_each(|value| *value = with_floats(value));
    head.signature()
}

fn remove_defaults(head: &mut Head, defaults: Option<&BTreeMap<String, Json>>) {
    let Some(defaults) = defaults else { return };
    head.args.retain(|name, value| defaults.get(name).is_none_or(|default| with_floats(default) != with_floats(value)));
}

/// The spellings of one file.
pub(super) struct Spellings {
    by_signature: BTreeMap<String, String>,
    by_lasting_signature: HashMap<String, String>,
    /// Those of the dictionary that the file was written with, for a reader that has none.
    noted: Defaults,
}

impl Spellings {
    /// `listed` are the defaults of the reader's dictionary.
    pub fn new(notes: &Notes, listed: &Defaults) -> Self {
        let mut by_lasting_signature = HashMap::new();
        for (signature, spelling) in &notes.spellings {
            let Some(mut head) = Head::from_signature(signature) else { continue };
            // Version 1 wrote values that a save changes.
            head.args.values_mut().for_each(|value| *value = saved(value));
            let defaults = listed.get(&head.name).or(notes.defaults.get(&head.name));
            by_lasting_signature.entry(lasting_signature(&head, defaults)).or_insert_with(|| spelling.clone());
        }
        Self { by_signature: notes.spellings.clone(), by_lasting_signature, noted: notes.defaults.clone() }
    }

    /// How the node was spelt. If it has been edited, it loses the defaults that would give a port twice.
    pub fn restore(&self, head: &mut Head, listed: &Defaults) -> Option<String> {
        let defaults = listed.get(&head.name).or(self.noted.get(&head.name));
        let find = || {
            let unsaved = self.by_signature.get(&head.signature());
            unsaved.or_else(|| self.by_lasting_signature.get(&lasting_signature(head, defaults))).cloned()
        };
        let spelling = if self.by_signature.is_empty() { None } else { find() };
        // Tree text may give any port. So may an input, and only a dictionary tells which.
        if spelling.is_none() && (head.args.contains_key(VERBATIM_ARG) || !listed.contains_key(&head.name)) {
            remove_defaults(head, defaults);
        }
        spelling
    }
}
