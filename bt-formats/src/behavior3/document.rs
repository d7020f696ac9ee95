//! One tree file, in a form that is the same for every generation of the editor.

use std::collections::BTreeMap;

use bt_lang::limits::{MAX_DEPTH, MAX_NODES};
use bt_lang::token::Span;
use bt_lang::{Error, Errors, parse};
use serde::Deserialize;
use serde_json::Value;

use super::head::Head;
use super::json::{Fields, Json, field};
use super::own::{NOTES_PREFIX, NOTES_VERSION, Notes};
use super::saving::kept_desc;
use super::spellings::{Defaults, Spellings};

pub(super) struct Document {
    pub desc: String,
    pub root: Element,
    /// Each declared variable's description.
    pub variables: BTreeMap<String, String>,
    /// The files whose declarations it uses.
    pub imports: Vec<String>,
    /// By the stable id of a subtree's node.
    pub overrides: BTreeMap<String, Patch>,
    pub notes: Notes,
    pub spellings: Spellings,
}

/// One of the editor's nodes.
#[derive(Clone, Default)]
pub(super) struct Element {
    pub head: Head,
    pub stable_id: Option<String>,
    pub desc: String,
    pub disabled: bool,
    pub path: Option<String>,
    pub children: Vec<Element>,
    /// Where its name stands.
    pub span: Span,
    /// Whether its file has a `version`, as those of the later runtime do.
    pub versioned: bool,
    /// Its tree text, if we wrote it and it has not been edited. Known once overrides have been applied.
    pub spelling: Option<String>,
    pub label: Option<String>,
    pub allows: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Patch {
    desc: Option<String>,
    args: BTreeMap<String, Value>,
    input: Option<Vec<Option<String>>>,
    output: Option<Vec<Option<String>>>,
    disabled: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Declarations {
    imports: Vec<String>,
    #[serde(alias = "vars")]
    locals: Vec<Declaration>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Declaration {
    name: String,
    desc: Option<String>,
}

impl Patch {
    pub fn apply(&self, element: &mut Element) {
        let Element { head, desc, disabled, .. } = element;
        head.args.extend(self.args.clone());
        head.args.retain(|_, value| !value.is_null());
        self.input.iter().for_each(|input| head.input = names(Some(input.clone())));
        self.output.iter().for_each(|output| head.output = names(Some(output.clone())));
        self.desc.iter().for_each(|new| desc.clone_from(new));
        *disabled = self.disabled.unwrap_or(*disabled);
    }
}

fn names(list: Option<Vec<Option<String>>>) -> Vec<String> {
    list.into_iter().flatten().map(Option::unwrap_or_default).collect()
}

impl Document {
    /// `defaults` are those of the dictionary.
    pub fn parse(text: &str, file: u32, defaults: &Defaults) -> Result<Self, Error> {
        let whole = Json::parse(text, file)?;
        let not_a_tree = |why: &str| Error::new(whole.span(), format!("this is not a behavior3 tree: {why}"));
        let fields = whole.fields("an object").map_err(|_| {
            not_a_tree("it is not an object").help("a list of node definitions is given as the dictionary")
        })?;
        if is_behavior3js(&fields) {
            let cause = "this is a tree of the older behavior3js editor, whose nodes are a map by id";
            let help =
                "bt reads the trees of behavior3-ts and behavior3lua, whose nodes nest; behavior3js is another format";
            return Err(Error::new(whole.span(), cause).help(help));
        }
        let root = *fields.get("root").ok_or_else(|| not_a_tree("it has no `root`"))?;
        let fields = whole.filled_fields("an object")?;
        let notes = notes(&fields)?;
        let mut parser = Parser { notes: &notes, versioned: fields.contains_key("version"), nodes: 0 };
        let root = parser.element(root, 0)?;
        let mut declared: Declarations =
            field(&fields, "variables")?.or(field(&fields, "declare")?).unwrap_or_default();
        declared.imports.extend(field::<Vec<String>>(&fields, "import")?.unwrap_or_default());
        for older in ["declvar", "vars"] {
            declared.locals.extend(field::<Vec<Declaration>>(&fields, older)?.unwrap_or_default());
        }
        Ok(Self {
            desc: field(&fields, "desc")?.unwrap_or_default(),
            root,
            variables: declared.locals.into_iter().map(|local| (local.name, local.desc.unwrap_or_default())).collect(),
            imports: declared.imports,
            overrides: field(&fields, "overrides")?.or(field(&fields, "$override")?).unwrap_or_default(),
            spellings: Spellings::new(&notes, defaults),
            notes,
        })
    }
}

/// Its editor exports one tree or a project of `trees`, and saves a project under `data`.
fn is_behavior3js(fields: &Fields<'_>) -> bool {
    let is_tree = |fields: &Fields<'_>| fields.get("nodes").is_some_and(|nodes| nodes.fields("").is_ok());
    let is_project = |fields: &Fields<'_>| {
        let first = || fields.get("trees")?.elements("").ok()?.first()?.fields("").ok();
        first().is_some_and(|tree| is_tree(&tree))
    };
    let saved = || fields.get("data")?.fields("").ok();
    let has_root_node = fields.get("root").is_some_and(|root| root.fields("").is_ok());
    !has_root_node && (is_tree(fields) || is_project(fields) || saved().is_some_and(|data| is_project(&data)))
}

/// If `text` is one of the files of a folder that we wrote, the name of that folder's main file.
pub fn main_file(text: &str) -> Option<String> {
    notes(&Json::parse(text, 0).ok()?.fields("").ok()?).ok()?.main_file
}

fn notes(fields: &Fields<'_>) -> Result<Notes, Error> {
    let custom = fields.get("custom").and_then(|custom| custom.fields("an object").ok()).unwrap_or_default();
    // The editor's own fields there hold only text, numbers and flags, so ours is JSON inside a string.
    let Some(text) = field::<String>(&custom, "bt")? else { return Ok(Notes::default()) };
    let refuse = |cause: String| Error::new(custom["bt"].span(), format!("`custom.bt` {cause}"));
    let json = text.strip_prefix(NOTES_PREFIX).unwrap_or(&text);
    let notes: Notes = serde_json::from_str(json).map_err(|error| refuse(format!("is damaged: {error}")))?;
    if let Some(label) = notes.labels.values().find(|label| !is_label(label)) {
        return Err(refuse(format!("is damaged: `{}` is not a label", label.chars().take(60).collect::<String>())));
    }
    if notes.allows.values().flatten().any(|text| bt_lang::allow::from_text(text, Span::default()).is_none()) {
        return Err(refuse("is damaged: its `allows` hold something else".into()));
    }
    match notes.version {
        1..=NOTES_VERSION => Ok(notes),
        version => Err(refuse(format!("has version {version}, and this release reads up to version {NOTES_VERSION}"))),
    }
}

fn is_label(text: &str) -> bool {
    let root = parse::text(&format!("'{text}: Fail"), 0, &mut Errors::default()).root;
    root.and_then(|root| root.label).is_some_and(|label| label.text == text)
}

struct Parser<'a> {
    notes: &'a Notes,
    versioned: bool,
    nodes: usize,
}

impl Parser<'_> {
    fn element(&mut self, json: Json<'_>, depth: usize) -> Result<Element, Error> {
        let (mut element, children) = self.without_children(json, depth)?;
        for child in children {
            element.children.push(self.element(child, depth + 1)?);
        }
        Ok(element)
    }

    #[inline(never)]
    fn without_children<'j>(&mut self, json: Json<'j>, depth: usize) -> Result<(Element, Vec<Json<'j>>), Error> {
        let fields = json.filled_fields("a node")?;
        let name = fields.get("name").ok_or_else(|| Error::new(json.span(), "this node has no `name`"))?;
        self.nodes += 1;
        check_size(name.span(), depth, self.nodes)?;
        let args = fields.get("args").map(|args| args.fields("an object of arguments")).transpose()?;
        let args = args.into_iter().flatten().map(|(name, value)| Ok((name, value.get("a value")?)));
        let head = Head {
            name: name.get("a name")?,
            args: args.collect::<Result<_, Error>>()?,
            input: names(field(&fields, "input")?),
            output: names(field(&fields, "output")?),
        };
        let stable_id: Option<String> = field(&fields, "uuid")?.or(field(&fields, "$id")?);
        let shown: String = field(&fields, "desc")?.unwrap_or_default();
        let written = stable_id.as_ref().and_then(|id| self.notes.descs.get(id));
        let element = Element {
            label: stable_id.as_ref().and_then(|id| self.notes.labels.get(id)).cloned(),
            allows: stable_id.as_ref().and_then(|id| self.notes.allows.get(id)).cloned().unwrap_or_default(),
            spelling: None,
            head,
            stable_id,
            desc: written.filter(|written| kept_desc(written) == shown).cloned().unwrap_or(shown),
            disabled: field(&fields, "disabled")?.unwrap_or_default(),
            path: field::<String>(&fields, "path")?.filter(|path| !path.is_empty()),
            children: Vec::new(),
            span: name.span(),
            versioned: self.versioned,
        };
        let children = fields.get("children").map(|children| children.elements("a list of nodes")).transpose()?;
        Ok((element, children.unwrap_or_default()))
    }
}

pub(super) fn check_size(span: Span, depth: usize, nodes: usize) -> Result<(), Error> {
    if depth >= MAX_DEPTH {
        Err(Error::new(span, format!("nodes nest deeper than the limit of {MAX_DEPTH}")))
    } else if nodes > MAX_NODES {
        Err(Error::new(span, format!("this tree has more nodes than the limit of {MAX_NODES}")))
    } else {
        Ok(())
    }
}

/// A description as the lines of a doc comment.
pub(super) fn docs(desc: &str) -> Vec<String> {
    let line = |line: &str| if line.is_empty() { String::new() } else { format!(" {line}") };
    desc.replace("\r\n", "\n").replace(['\r', '\0'], "\n").lines().map(line).collect()
}
