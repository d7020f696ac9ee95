//! A tree to an editor's file.
//!
//! A node becomes one of behavior3's where that can hold its arguments, and otherwise one named `bt::..`.

mod args;
mod built_in;
mod listed;

use std::collections::{BTreeSet, HashMap};

use bt_lang::ast::{Arg, Body, ItemKind, Name, Node, Path};
use bt_lang::catalogue::{self, Children};
use bt_lang::manifest::Manifest;
use bt_lang::{Error, Errors, print, spacing};
use serde_json::{Value as Json, json};

use super::built_ins::editor_name;
use super::head::Head;
use super::own::{NOTES_VERSION, Notes, TYPE_ARG, VERBATIM_ARG};
pub(super) use args::constant;
use built_in::{native, own};
use listed::{by_looks, by_port};

/// The text of the editor's file for `body`, a tree called `name`.
///
/// Declarations travel in the file's `custom` field. If `body` has no root, the editor shows its main tree, or else its first.
pub fn write(body: &Body, name: &str, manifest: Option<&Manifest>, errors: &mut Errors) -> String {
    let mut rest = body.clone();
    let mut notes = Notes { version: NOTES_VERSION, ..Notes::default() };
    let main = bt_lang::lower::main_tree(body, None);
    let is_main = |name: &Name| main.is_none_or(|main| main.name == *name);
    let root = rest.root.take().or_else(|| {
        let tree = rest.items.iter_mut().find_map(|item| match &mut item.kind {
            ItemKind::Tree(tree) if tree.body.root.is_some() && is_main(&tree.name) => Some(tree),
            _ => None,
        })?;
        notes.tree = Some(tree.name.text.clone());
        tree.body.root.take()
    });
    let Some(root) = root else {
        errors.push(Error::new(body.extent.0, "this file has no root node for the editor to show"));
        return String::new();
    };
    notes.items = print::body(&rest);
    let items = body.items.iter().chain(body.trees().flat_map(|tree| &tree.body.items));
    let aliases = items.filter_map(|item| match &item.kind {
        ItemKind::Alias(name, path) => Some((name.text.as_str(), path)),
        _ => None,
    });
    let mut writer = Writer { name, manifest, aliases: aliases.collect(), notes, keys: BTreeSet::new(), nodes: 0 };
    let root = writer.node(&root);
    let notes = Notes { keys: writer.keys.into_iter().collect(), ..writer.notes };
    let file = json!({
        "version": "2.0.0", "name": name, "export": true, "prefix": "", "group": [], "import": [], "vars": [],
        "root": root, "custom": {"bt": serde_json::to_string(&notes).unwrap_or_default()},
    });
    format!("{file:#}\n")
}

struct Writer<'a> {
    name: &'a str,
    manifest: Option<&'a Manifest>,
    aliases: HashMap<&'a str, &'a Path>,
    notes: Notes,
    keys: BTreeSet<String>,
    nodes: usize,
}

impl Writer<'_> {
    fn node(&mut self, node: &Node) -> Json {
        let (mut written, children) = self.without_children(node);
        if !children.is_empty() {
            written["children"] = children.iter().map(|child| self.node(child)).collect();
        }
        written
    }

    #[inline(never)]
    fn without_children<'n>(&mut self, node: &'n Node) -> (Json, &'n [Node]) {
        let path = self.aliases.get(node.path.text().as_ref()).copied().unwrap_or(&node.path);
        let row = catalogue::find(&path.text());
        let tree = node.children.first().filter(|_| row.is_some_and(|row| row.children == Children::TreeName));
        let (native, mut general) = match row {
            Some(row) => (native(row, node), own(row, node)),
            None => (None, self.listed(path, node)),
        };
        let generics = node.path.generics.as_ref().or(path.generics.as_ref()).map(|ty| spacing::ty(&ty.0));
        let named = tree.map(|tree| print::head(&tree.path, &tree.args)).or(generics);
        general.args.extend(named.map(|name| (TYPE_ARG.into(), name.into())));
        let spelling = if tree.is_some() { "Subtree".into() } else { print::head(&node.path, &node.args) };
        let Head { name, args, input, output } = self.record(native, general, &spelling);
        for Arg { value, .. } in &tree.unwrap_or(node).args {
            self.keys.extend(value.key_positions().into_iter().map(|at| value.0[at].name().to_owned()));
        }
        self.nodes += 1;
        let desc: Vec<&str> = node.docs.iter().map(|doc| doc.strip_prefix(' ').unwrap_or(doc)).collect();
        let stable_id = format!("{}-{}", self.name, self.nodes);
        self.notes.labels.extend(node.label.as_ref().map(|label| (stable_id.clone(), label.text.clone())));
        for allow in node.attributes.iter().filter(|attribute| bt_lang::allow::is_allow(attribute)) {
            self.notes.allows.entry(stable_id.clone()).or_default().push(allow.to_string());
        }
        let mut written = json!({"id": self.nodes.to_string(), "$id": stable_id, "name": name});
        let fields = [
            ("desc", !desc.is_empty(), json!(desc.join("\n"))),
            ("disabled", node.disabled, json!(true)),
            ("args", !args.is_empty(), json!(args)),
            ("input", !input.is_empty(), json!(input)),
            ("output", !output.is_empty(), json!(output)),
        ];
        fields.into_iter().filter(|(_, is_set, _)| *is_set).for_each(|(field, _, value)| written[field] = value);
        (written, if tree.is_some() { &[] } else { &node.children })
    }

    /// The first form that no other spelling has taken. Spaces, which mean nothing, tell the rest apart.
    fn record(&mut self, native: Option<Head>, general: Head, spelling: &str) -> Head {
        let padded = |head: &Head| {
            let mut head = head.clone();
            let text = head.args.get(VERBATIM_ARG).and_then(Json::as_str).unwrap_or_default();
            head.args.insert(VERBATIM_ARG.into(), format!("{text} ").into());
            Some(head)
        };
        let mut forms = native.into_iter().chain(std::iter::successors(Some(general), padded));
        let spellings = &mut self.notes.spellings;
        let claim = |head: &Head| spellings.entry(head.signature()).or_insert_with(|| spelling.into()) == spelling;
        forms.find(claim).unwrap_or_default()
    }

    fn listed(&self, path: &Path, node: &Node) -> Head {
        let last = path.segments.last().map_or("", |name| name.as_str());
        let listed = self.manifest.and_then(|manifest| manifest.node(&path.plain_text()).or(manifest.node(last)));
        let name = editor_name(&listed.map_or_else(|| path.plain_text(), |listed| listed.name.as_str().into()));
        let fields = listed.map_or_else(|| by_looks(&node.args), |listed| by_port(listed, &node.args));
        let verbatim =
            || Head { args: [(VERBATIM_ARG.into(), print::args(&node.args).into())].into(), ..Head::default() };
        Head { name, ..fields.unwrap_or_else(verbatim) }
    }
}
