//! An editor's node without its children.

use std::collections::BTreeMap;

use bt_lang::manifest::{self, Manifest};
use bt_lang::{did_you_mean, quoted_list};
use serde_json::{Value, json};

use super::built_ins::{self, BuiltIn};
use crate::rust::{node_path, type_name};

/// What decides a node's meaning, but for its children.
#[derive(Clone, Default)]
pub(super) struct Head {
    pub name: String,
    pub args: BTreeMap<String, Value>,
    /// An empty name is not connected.
    pub input: Vec<String>,
    pub output: Vec<String>,
}

impl Head {
    /// The same text for nodes that differ only in ports that are not connected.
    pub fn signature(&self) -> String {
        json!([self.name, self.args, connected(&self.input), connected(&self.output)]).to_string()
    }

    pub fn from_signature(signature: &str) -> Option<Self> {
        let (name, args, input, output) = serde_json::from_str(signature).ok()?;
        Some(Self { name, args, input, output })
    }

    pub fn input(&self, index: usize) -> Option<&str> {
        self.input.get(index).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn output(&self, index: usize) -> Option<&str> {
        self.output.get(index).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The built-in node that it names, unless it is the program's.
    pub fn built_in(&self, manifest: Option<&Manifest>) -> Option<&'static BuiltIn> {
        let built_in = built_ins::find(&self.name)?;
        let comes_first = built_ins::is_reserved(&self.name) && self.check_ports(built_in).is_ok();
        let is_claimed = || manifest.is_some_and(|manifest| manifest.node(&claim(&self.name)).is_some());
        (comes_first || !(self.listed(manifest).is_some() || is_claimed())).then_some(built_in)
    }

    /// Whether its arguments, inputs and outputs are those that `built_in` takes.
    pub fn check_ports(&self, built_in: &BuiltIn) -> Result<(), String> {
        if let Some(arg) = self.args.keys().find(|arg| !built_in.has_arg(arg)) {
            let names = built_in.args.iter().map(|(name, _)| *name);
            let takes = if built_in.args.is_empty() { "none".into() } else { quoted_list(names.clone()) };
            let help = did_you_mean(arg, names).unwrap_or_else(|| format!("it takes {takes}"));
            return Err(format!("it has no argument `{arg}`; {help}"));
        }
        for (what, labels, given) in [("input", built_in.input, &self.input), ("output", built_in.output, &self.output)]
        {
            let is_variadic = labels.last().is_some_and(|label| label.ends_with("..."));
            if let Some(surplus) = given.iter().skip(labels.len()).find(|name| !name.is_empty() && !is_variadic) {
                return Err(format!("it has no {what} left for `{surplus}`"));
            }
            let is_missing = |&(at, label): &(usize, &&str)| {
                !label.ends_with(['?', '.']) && given.get(at).is_none_or(|name| name.is_empty())
            };
            if let Some((_, label)) = labels.iter().enumerate().find(is_missing) {
                return Err(format!("its {what} `{label}` is not connected"));
            }
        }
        Ok(())
    }

    /// The program's node that it names.
    pub fn listed<'m>(&self, manifest: Option<&'m Manifest>) -> Option<&'m manifest::Node> {
        let name = self.name.trim_start_matches("r#");
        let by_rust_name = || manifest?.node(&rust_path(name).is_none().then(|| type_name(name))?);
        manifest?.node(name).or_else(by_rust_name)
    }

    /// An argument that is required.
    pub fn text(&self, arg: &str) -> Result<String, String> {
        match self.args.get(arg) {
            Some(Value::String(text)) => Ok(text.clone()),
            Some(other) => Ok(other.to_string()),
            None => Err(format!("it needs the argument `{arg}`")),
        }
    }

    pub fn number(&self, arg: &str) -> Result<Option<f64>, String> {
        let number =
            |json: &Value| json.as_f64().ok_or_else(|| format!("its argument `{arg}` is a number, and {json} is not"));
        self.args.get(arg).map(number).transpose()
    }
}

/// The name of a dictionary's entry that is no node, and says that `name` is the game's. No tree text can have its space.
fn claim(name: &str) -> String {
    format!("behavior3 {name}")
}

/// Keeps the Lua runtime's node from standing in for one that `setting` defines otherwise, and the program's `own` lacks.
pub fn claim_names(own: &mut Manifest, setting: &Manifest) {
    let is_optional = |name: &str| built_ins::find(name).is_some() && !built_ins::is_reserved(name);
    for node in setting.nodes.iter().filter(|node| is_optional(&node.name)) {
        own.nodes.push(manifest::Node { id: claim(&node.name), name: claim(&node.name), ..manifest::Node::default() });
    }
}

/// An editor's name for a node as a path in tree text, if it is one. It may end in `<T>`.
pub(super) fn rust_path(name: &str) -> Option<String> {
    match name.split_once('<').filter(|_| name.ends_with('>')) {
        Some((name, generics)) => Some(format!("{}::<{generics}", node_path(name)?)),
        None => node_path(name),
    }
}

/// `names`, up to the last that is connected.
pub(super) fn connected(names: &[String]) -> &[String] {
    &names[..names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)]
}
