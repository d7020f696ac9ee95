//! The setting file follows the editor's rules, and describes every node that we write.

use bt_script::behavior3::{read_setting, write_setting};
use bt_script::{DictionaryFile, Loader};
use serde_json::{Value as Json, json};

use crate::conversion::{GUARD, to_editor};
use crate::game::{Game, Keys, file, node};

fn list(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap()
}

fn exported() -> (String, Vec<Json>) {
    let text = write_setting(&DictionaryFile::of::<Keys, Game>());
    let nodes = serde_json::from_str(&text).unwrap();
    (text, nodes)
}

#[test]
fn the_export_meets_the_editors_rules() {
    let (file, nodes) = exported();
    assert!(file.starts_with("[\n  {\n    \""));
    assert!(nodes.is_sorted_by(|one, other| text(&one["name"]) < text(&other["name"])));
    for node in &nodes {
        assert!(["Action", "Composite", "Decorator", "Condition"].contains(&text(&node["type"])), "{node}");
        assert!(!text(&node["desc"]).is_empty() && (-1..=3).contains(&node["children"].as_i64().unwrap()), "{node}");
        assert!(list(&node["status"]).iter().all(|status| ["success", "failure", "running"].contains(&text(status))));
        for labels in [list(&node["input"]), list(&node["output"])] {
            assert!(labels.iter().rev().skip(1).all(|label| !text(label).ends_with("...")), "{node}");
        }
        for arg in list(&node["args"]) {
            let ty = text(&arg["type"]).trim_end_matches('?').trim_end_matches("[]");
            assert!(
                ["bool", "int", "float", "string", "json", "expr"].contains(&ty) && arg["desc"].is_string(),
                "{arg}"
            );
            let options = list(&arg["options"]).iter().flat_map(|options| options["source"].as_array().unwrap());
            options.for_each(|option| assert!(option["name"].is_string() && option["value"].is_string()));
            let labels = list(&node["input"]);
            assert!(
                arg["oneof"].as_str().is_none_or(|prefix| labels.iter().any(|label| text(label).starts_with(prefix)))
            );
        }
    }
    let named = |name: &str| nodes.iter().find(|node| node["name"] == name).unwrap();
    assert_eq!((text(&named("find")["desc"]), &named("find")["output"]), ("Looks for an enemy.", &json!(["found?"])));
    let gait = &named("Chase")["args"][0];
    assert_eq!((text(&gait["desc"]), text(&gait["options"][0]["source"][1]["value"])), ("How fast.", "FlatOut"));
}

#[test]
fn what_we_write_fits_what_we_export() {
    let (_, definitions) = exported();
    let mut nodes = vec![serde_json::from_str::<Json>(&to_editor(GUARD, true)).unwrap()["root"].clone()];
    while let Some(node) = nodes.pop() {
        let children: Vec<Json> =
            list(&node["children"]).iter().filter(|child| child["disabled"] != true).cloned().collect();
        let definition = definitions.iter().find(|known| known["name"] == node["name"]).unwrap();
        assert!(definition["children"] == -1 || definition["children"] == children.len(), "{node}");
        for (name, value) in node["args"].as_object().into_iter().flatten() {
            let declared = list(&definition["args"]).iter().find(|arg| arg["name"] == *name).unwrap();
            let fits = match text(&declared["type"]).trim_end_matches('?') {
                "bool" => value.is_boolean(),
                "int" => value.is_i64(),
                "float" => value.is_number(),
                ty => ty == "json" || value.is_string(),
            };
            assert!(fits, "{name} in {node}");
        }
        assert!(["input", "output"].iter().all(|side| list(&node[side]).len() <= list(&definition[side]).len()));
        nodes.extend(children);
    }
}

#[test]
fn a_setting_file_checks_trees() {
    let args = json!([
        {"name": "range", "type": "int", "desc": ""},
        {"name": "pause", "type": "float?", "oneof": "暂停"},
        {"name": "loud", "type": "boolean?"},
        {"name": "tags", "type": "enum[]?", "options": [{"name": "A", "value": 1}]},
    ]);
    let setting = json!([{"name": "Strike", "type": "Action", "input": ["目标", {"name": "暂停?"}, "技能..."], "output": ["hits..."], "args": args}]);
    let loader = Loader::new().dictionary(read_setting("s", &setting.to_string()).unwrap());
    let check = |args, wiring| {
        loader.check_text("a.json", &file(&[node("Strike", args, wiring, &[])])).map_err(|error| error.to_string())
    };
    check(json!({"range": 2, "pause": 1, "tags": [1, "b"]}), "enemy _ a b > x y").unwrap();
    assert!(check(json!({"range": 2.5}), "enemy").unwrap_err().contains("expected a whole number"));
    assert!(check(json!({}), "enemy").unwrap_err().contains("needs its port `range`"));
    let unknown = read_setting("s", r#"[{"name": "A", "type": "Leaf"}]"#).unwrap_err().to_string();
    assert!(unknown.contains("`A` has the type `Leaf`") && unknown.contains("s:1:2"), "{unknown}");
}
