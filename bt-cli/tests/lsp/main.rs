//! `bt lsp`, through its standard input and output. In a text, `¦` is the cursor.

mod assist;
mod client;
mod diagnostics;
mod navigation;
mod protocol;

use std::collections::HashMap;
use std::fs;

use serde_json::{Value, json};

use client::Client;

const DICTIONARY: &str = r#"{
  "bt_dictionary": 1,
  "nodes": [
    { "id": "Attack", "doc": "Hits ![once](x).", "ports": [
      { "id": "power", "type": "u32", "default": "1", "doc": "How hard." },
      { "id": "dealt", "type": "u32", "mode": "written", "default": "default" }
    ] },
    { "id": "hp" }
  ],
  "types": [
    { "name": "Pos", "fields": [{ "name": "east", "type": "f32" }], "traits": ["Clone", "Copy"] },
    { "name": "Mood", "variants": ["Calm", "Angry"], "traits": ["Clone", "Copy", "PartialEq"] }
  ],
  "functions": [{ "name": "Pos::length", "params": ["Pos"], "returns": "f32" }],
  "keys": [{ "name": "hp", "type": "u32" }, { "name": "home", "type": "Pos" }, { "name": "path", "type": "Vec<Pos>" }],
  "globals": [{ "name": "alarm", "type": "bool" }],
  "abilities": ["Clock", "Logger", "Globals"],
  "cx": [{ "name": "hour", "returns": "u8" }, { "name": "agent.at", "returns": "Pos" }]
}"#;
const WITH_DICTIONARY: (&str, &str) = ("bt-dictionary.json", DICTIONARY);

/// A server, a folder that is its workspace, and the texts that are open.
struct Editor {
    client: Client,
    folder: tempfile::TempDir,
    texts: HashMap<String, String>,
    /// The file and position of the last `¦`, as a request's parameters.
    cursor: Value,
}

impl Editor {
    fn with(files: &[(&str, &str)]) -> Self {
        Self::with_options(files, &[])
    }

    fn with_options(files: &[(&str, &str)], options: &[&str]) -> Self {
        let folder = tempfile::Builder::new().prefix("bt").tempdir().unwrap();
        let client = Client::start(folder.path(), options);
        let mut editor = Self { client, folder, texts: HashMap::new(), cursor: Value::Null };
        files.iter().for_each(|(name, text)| editor.save(name, text));
        let capabilities = json!({ "workspace": { "workspaceEdit": { "resourceOperations": ["rename"] } } });
        editor.client.request("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor
    }

    fn save(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}", self.folder.path().canonicalize().unwrap().display())
    }

    fn name(&self, uri: &str) -> String {
        uri.strip_prefix(&self.uri("")).unwrap().into()
    }

    fn text(&self, name: &str) -> String {
        self.texts.get(name).cloned().unwrap_or_else(|| fs::read_to_string(self.folder.path().join(name)).unwrap())
    }

    /// Gives the file's diagnostics.
    fn type_in(&mut self, name: &str, marked: &str) -> Vec<Value> {
        let before = marked.split('¦').next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        let position = json!({ "line": before.matches('\n').count(), "character": character });
        self.cursor = json!({ "textDocument": { "uri": self.uri(name) }, "position": position });
        let text = marked.replace('¦', "");
        let is_open = self.texts.insert(name.into(), text.clone()).is_some();
        self.client.set_text(&self.uri(name), &text, is_open)
    }

    /// The result of a request at the cursor, or the message of its error.
    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params.as_object_mut().unwrap().extend(self.cursor.as_object().unwrap().clone());
        let response = self.client.request(&format!("textDocument/{method}"), params);
        assert!(response["error"].is_null() || response["error"]["code"] == -32803, "{response}");
        response.get("result").unwrap_or(&response["error"]["message"]).clone()
    }

    /// The text of a file after `edits`.
    fn edited(&self, name: &str, edits: &Value) -> String {
        let mut text = self.text(name);
        for edit in edits.as_array().unwrap().iter().rev() {
            text.replace_range(bytes(&text, &edit["range"]), edit["newText"].as_str().unwrap());
        }
        text
    }

    fn covered(&self, name: &str, range: &Value) -> String {
        let text = self.text(name);
        text[bytes(&text, range)].into()
    }
}

fn bytes(text: &str, range: &Value) -> std::ops::Range<usize> {
    let offset = |position: &Value| {
        let lines = text.split_inclusive('\n').take(position["line"].as_u64().unwrap() as usize);
        let start: usize = lines.map(str::len).sum();
        let units = text[start..].encode_utf16().take(position["character"].as_u64().unwrap() as usize);
        start + String::from_utf16(&units.collect::<Vec<_>>()).unwrap().len()
    };
    offset(&range["start"])..offset(&range["end"])
}
