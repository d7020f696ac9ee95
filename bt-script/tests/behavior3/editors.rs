//! A model of what the two editors do to a file between opening and saving it.
//!
//! It follows `src/misc/{b3util,stringify}.ts` and `src/components/graph.ts` of behavior3editor 1.9, and
//! `webview/shared/{tree,tree-model,json}.ts` and `tree-custom-metadata.ts` of vscode-behavior3.

use bt_script::DictionaryFile;
use bt_script::behavior3::write_setting;
use serde_json::{Value as Json, json};

/// The setting file that the editor has been given.
pub fn setting_of(dictionary: &DictionaryFile) -> Json {
    write_setting(dictionary).parse().unwrap()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Editor {
    Desktop,
    VsCode,
}

pub const EDITORS: [Editor; 2] = [Editor::Desktop, Editor::VsCode];

impl Editor {
    /// `folder` has the files that a `path` may name.
    pub fn save(self, file: &str, setting: &Json, folder: &[(String, String)]) -> String {
        let mut file: Json = file.parse().unwrap();
        self.visit(&mut file["root"], setting, folder);
        if self == Self::VsCode {
            file["version"] = "2.2.0".into();
            let fields = file.as_object_mut().unwrap();
            let variables = json!({"imports": fields.remove("import"), "locals": fields.remove("vars")});
            fields.insert("variables".into(), variables);
        }
        print(&file)
    }

    /// Whether it saves the file, and marks nothing of the file's own as a mistake.
    pub fn accepts(self, file: &str) -> bool {
        let file: Json = file.parse().unwrap();
        let version = file["version"].as_str().unwrap().split('.').map(|part| part.parse::<u32>().unwrap());
        let mut custom = file["custom"].as_object().unwrap().values().map(|text| text.as_str().unwrap().trim());
        match self {
            Self::Desktop => version.le([1, 9, 0]),
            Self::VsCode => {
                custom.all(|text| !text.starts_with(|c: char| "[{'\"+-.".contains(c) || c.is_ascii_digit()))
            }
        }
    }

    fn visit(self, node: &mut Json, setting: &Json, folder: &[(String, String)]) {
        if let (Self::Desktop, Some(path)) = (self, node["path"].as_str()) {
            let subtree: Json = folder.iter().find(|(name, _)| name == path).unwrap().1.parse().unwrap();
            for field in ["name", "desc", "args", "input", "output"] {
                node[field] = subtree["root"][field].clone();
            }
        }
        if let Some(definition) = setting.as_array().unwrap().iter().find(|known| known["name"] == node["name"]) {
            for arg in definition["args"].as_array().unwrap().iter().filter(|arg| !arg["default"].is_null()) {
                let value = &mut node["args"][arg["name"].as_str().unwrap()];
                if value.is_null() {
                    value.clone_from(&arg["default"]);
                }
            }
        }
        if self == Self::VsCode {
            node["desc"] = node["desc"].as_str().map(str::trim).into();
            node["uuid"] = node["$id"].take();
        }
        node.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        for child in node.get_mut("children").and_then(Json::as_array_mut).into_iter().flatten() {
            self.visit(child, setting, folder);
        }
    }
}

fn print(json: &Json) -> String {
    match json {
        Json::Number(number) => print_number(number.as_f64().unwrap()),
        Json::String(text) => {
            let escapes = [
                ("\r\n", "\n"),
                ("\\", "\\\\"),
                ("\"", "\\\""),
                ("\n", "\\n"),
                ("\t", "\\t"),
                ("\r", "\\r"),
                ("\u{8}", "\\b"),
                ("\u{c}", "\\f"),
            ];
            format!("\"{}\"", escapes.iter().fold(text.clone(), |text, (from, to)| text.replace(from, to)))
        }
        Json::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(print)).join(",")),
        Json::Object(fields) => {
            let fields = fields.iter().map(|(name, value)| format!("\"{name}\": {}", print(value)));
            format!("{{{}}}", Vec::from_iter(fields).join(","))
        }
        other => other.to_string(),
    }
}

fn print_number(number: f64) -> String {
    if f64::from(number as i32) == number {
        return (number as i32).to_string();
    }
    // JavaScript's `toFixed(10)`, which takes to an exponent at 1e21.
    let fixed = if number.abs() < 1e21 { format!("{number:.10}") } else { format!("{number:e}").replace('e', "e+") };
    fixed.trim_end_matches('0').trim_end_matches('.').into()
}
