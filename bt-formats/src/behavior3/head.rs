//! An editor's node without its children.

use std::collections::BTreeMap;

use bt_lang::manifest::{self, Manifest};
use serde_json::{Value, json};

use super::built_ins::{self, BuiltIn};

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
    /// The same text for nodes that differ only as the editor's saving makes them.
    pub fn signature(&self) -> String {
        json!([self.name, self.args, connected(&self.input), connected(&self.output)]).to_string()
    }

    pub fn input(&self, index: usize) -> Option<&str> {
        self.input.get(index).map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn output(&self, index: usize) -> Option<&str> {
        self.output.get(index).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The built-in node that it names, unless it is the program's.
    pub fn built_in(&self, manifest: Option<&Manifest>) -> Option<&'static BuiltIn> {
        built_ins::find(&self.name).filter(|_| built_ins::is_reserved(&self.name) || self.listed(manifest).is_none())
    }

    /// The program's node that it names.
    pub fn listed<'m>(&self, manifest: Option<&'m Manifest>) -> Option<&'m manifest::Node> {
        manifest?.node(self.name.trim_start_matches("r#"))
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

/// `names`, up to the last that is connected.
pub(super) fn connected(names: &[String]) -> &[String] {
    &names[..names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1)]
}
