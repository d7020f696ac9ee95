//! One root to one of the editor's files.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use bt_lang::ast::{Arg, Body, ItemKind, Node, Path};
use bt_lang::catalogue::{self, Children};
use bt_lang::manifest::Manifest;
use bt_lang::{print, spacing};
use serde_json::{Value as Json, json};

use super::built_in::{native, own};
use super::listed::{by_looks, by_port};
use crate::behavior3::built_ins::editor_name;
use crate::behavior3::declared;
use crate::behavior3::head::Head;
use crate::behavior3::own::{CALL, NOTES_PREFIX, NOTES_VERSION, Notes, TYPE_ARG, VERBATIM_ARG};
use crate::behavior3::saving::{escaped, is_kept_text, kept_desc};
use crate::behavior3::spellings::{self, Defaults, lasting_signature};

/// The desktop editor's own. It opens a file of a later version, but will not save it.
const EDITOR_VERSION: &str = "1.9.0";

/// What all the files of one text share.
pub(super) struct Module<'a> {
    manifest: Option<&'a Manifest>,
    defaults: Defaults,
    aliases: HashMap<&'a str, &'a Path>,
    trees: HashSet<&'a str>,
    /// The file of each declared tree that has one.
    files: &'a BTreeMap<String, String>,
}

impl<'a> Module<'a> {
    pub fn new(body: &'a Body, manifest: Option<&'a Manifest>, files: &'a BTreeMap<String, String>) -> Self {
        let trees = declared::trees(body);
        let items = body.items.iter().chain(trees.iter().flat_map(|tree| &tree.body.items));
        let mut aliases = HashMap::new();
        for item in items {
            if let ItemKind::Alias(name, path) = &item.kind {
                let target = aliases.get(path.text().as_ref()).copied().unwrap_or(path);
                aliases.insert(name.text.as_str(), target);
            }
        }
        let trees = trees.iter().map(|tree| tree.name.text.as_str()).collect();
        Self { manifest, defaults: spellings::defaults(manifest), aliases, trees, files }
    }

    /// The text of the file called `name` that shows `root`.
    pub fn file(&self, name: &str, root: &Node, notes: Notes) -> String {
        let name = &escaped(name);
        let mut writer = Writer { module: self, name, notes, claims: HashMap::new(), keys: BTreeSet::new(), nodes: 0 };
        let root = writer.node(root);
        let notes = Notes { version: NOTES_VERSION, keys: writer.keys.into_iter().collect(), ..writer.notes };
        let notes = format!("{NOTES_PREFIX}{}", serde_json::to_string(&notes).unwrap_or_default());
        let file = json!({
            "version": EDITOR_VERSION, "name": name, "export": true, "prefix": "", "group": [], "import": [], "vars": [],
            "root": root, "custom": {"bt": notes},
        });
        format!("{file:#}\n")
    }

    fn resolve<'p>(&'p self, path: &'p Path) -> &'p Path {
        self.aliases.get(path.text().as_ref()).copied().unwrap_or(path)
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

struct Writer<'a> {
    module: &'a Module<'a>,
    name: &'a str,
    notes: Notes,
    /// The spelling that has taken each lasting signature.
    claims: HashMap<String, String>,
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
        let module = self.module;
        let path = module.resolve(&node.path);
        let row = catalogue::find(&path.text());
        // The setting file does not list a text's trees, so a call by the tree's name is a `Subtree` to the editor too.
        let named = node.children.first().filter(|_| row.is_some_and(|row| row.children == Children::TreeName));
        let is_direct_call = row.is_none() && node.children.is_empty() && module.trees.contains(path.text().as_ref());
        let call = named.or(is_direct_call.then_some(node));
        let (native, mut general) = match row {
            Some(row) => (native(row, node), own(row, node)),
            None if is_direct_call => (None, Head { name: CALL.into(), ..Head::default() }),
            None => (None, module.listed(path, node)),
        };
        let generics = node.path.generics.as_ref().or(path.generics.as_ref()).map(|ty| spacing::ty(&ty.0));
        let call_text = call.map(|call| print::head(&call.path, &call.args));
        general.args.extend(call_text.or(generics).map(|name| (TYPE_ARG.into(), name.into())));
        for value in general.args.values_mut() {
            // Constants have been checked, so this is tree text.
            if let Some(text) = value.as_str().filter(|text| !is_kept_text(text)) {
                *value = escaped(text).into();
            }
        }
        let spelling = if named.is_some() { "Subtree".into() } else { print::head(&node.path, &node.args) };
        let head = self.record(native, general, &spelling);
        for Arg { value, .. } in &call.unwrap_or(node).args {
            self.keys.extend(value.key_positions().into_iter().map(|at| value.0[at].name().to_owned()));
        }
        let mut written = self.fields(node, head);
        if let Some(file) = call.and_then(|call| module.files.get(module.resolve(&call.path).text().as_ref())) {
            let mut link = self.numbered(CALL);
            link["path"] = file.as_str().into();
            written["children"] = json!([link]);
        }
        (written, if named.is_some() { &[] } else { &node.children })
    }

    fn numbered(&mut self, name: &str) -> Json {
        self.nodes += 1;
        json!({"id": self.nodes.to_string(), "$id": self.stable_id(), "name": name})
    }

    fn stable_id(&self) -> String {
        format!("{}-{}", self.name, self.nodes)
    }

    fn fields(&mut self, node: &Node, Head { name, args, input, output }: Head) -> Json {
        let mut written = self.numbered(&name);
        let lines: Vec<&str> = node.docs.iter().map(|doc| doc.strip_prefix(' ').unwrap_or(doc)).collect();
        let desc = lines.join("\n");
        let shown = kept_desc(&desc);
        if shown != desc {
            self.notes.descs.insert(self.stable_id(), desc);
        }
        if let Some(label) = &node.label {
            self.notes.labels.insert(self.stable_id(), label.text.clone());
        }
        for allow in node.attributes.iter().filter(|attribute| bt_lang::allow::is_allow(attribute)) {
            let id = self.stable_id();
            self.notes.allows.entry(id).or_default().push(allow.to_string());
        }
        let fields = [
            ("desc", !shown.is_empty(), json!(shown)),
            ("disabled", node.disabled, json!(true)),
            ("args", !args.is_empty(), json!(args)),
            ("input", !input.is_empty(), json!(input)),
            ("output", !output.is_empty(), json!(output)),
        ];
        fields.into_iter().filter(|(_, is_set, _)| *is_set).for_each(|(field, _, value)| written[field] = value);
        written
    }

    /// The first form that no other spelling has taken. Spaces, which mean nothing, tell the rest apart.
    fn record(&mut self, native: Option<Head>, general: Head, spelling: &str) -> Head {
        let padded = |head: &Head| {
            let mut head = head.clone();
            let text = head.args.get(VERBATIM_ARG).and_then(Json::as_str).unwrap_or_default();
            head.args.insert(VERBATIM_ARG.into(), format!("{text} ").into());
            Some(head)
        };
        let defaults = &self.module.defaults;
        let mut forms = native.into_iter().chain(std::iter::successors(Some(general), padded));
        let claim = |head: &Head| {
            let signature = lasting_signature(head, defaults.get(&head.name));
            self.claims.entry(signature).or_insert_with(|| spelling.into()) == spelling
        };
        let head = forms.find(claim).unwrap_or_default();
        self.notes.spellings.insert(head.signature(), spelling.into());
        if let Some(args) = defaults.get(&head.name).filter(|args| !args.is_empty()) {
            self.notes.defaults.entry(head.name.clone()).or_insert_with(|| args.clone());
        }
        head
    }
}
