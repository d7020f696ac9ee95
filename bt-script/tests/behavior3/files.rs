//! The generations of the file, its subtrees, and what is refused.

use std::fs;

use bt_core::prelude::*;
use bt_script::Loader;
use serde_json::{Value as Json, json};

use crate::conversion::to_text;
use crate::game::{Game, Keys, World, file, keys, leaf, node, parent, refusal, show};

/// Loads the first of the files from a workspace, and gives the log of one tick.
fn load(files: &[(&str, Json)]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let workspace = folder.path().join("workspace");
    fs::create_dir_all(workspace.join("ai")).unwrap();
    files.iter().for_each(|(name, json)| fs::write(workspace.join(name), json.to_string()).unwrap());
    let script = Loader::new().root(&workspace).load::<Keys, Game>(workspace.join(files[0].0));
    let mut world = World::default();
    script.map_err(|error| error.to_string())?.instance().tick(&mut keys(), &mut world);
    Ok(world.log.join(", "))
}

fn subtree(path: &str) -> Json {
    json!({"id": "9", "name": "Sequence", "path": path})
}

#[test]
fn every_generation_declares_variables() {
    let declared = json!([{"name": "seen", "desc": "Who was seen."}]);
    let generations = [
        json!({"firstid": 1, "declvar": declared}),
        json!({"declare": {"imports": [], "vars": declared}}),
        json!({"version": "1.8.1", "prefix": "A", "vars": declared, "import": ["absent.json"]}),
        json!({"version": "2.0.0", "vars": declared, "custom": {"fps": 30}, "$override": {}}),
        json!({"version": "2.2.0", "variables": {"imports": [], "locals": declared}, "overrides": {}}),
    ];
    for mut generation in generations {
        generation["desc"] = "A guard.".into();
        generation["root"] =
            json!({"id": "1", "name": "NotNull", "desc": "Anyone?", "input": ["seen"], "disabled": true});
        let expected = "/// Who was seen.\nlet seen: Value = Value::NULL;\n\n/// A guard.\n///\n/// Anyone?\nCheck(!seen.is_null())\n";
        assert_eq!(to_text(&generation.to_string(), true), expected);
    }
}

#[test]
fn subtrees_are_relative_to_the_workspace_and_the_outermost_override_wins() {
    let log = |stable_id: &str| json!({"id": "1", "uuid": stable_id, "name": "Log", "args": {"message": "plain"}});
    let main = json!({"root": subtree("middle.json"), "overrides": {"a": {"args": {"message": "main"}}, "c": {"disabled": true}}});
    let patches = json!({"a": {"args": {"message": "middle"}, "input": ["hp"]}, "b": {"args": {"level": "warn"}}});
    let middle = json!({"root": parent("Sequence", &[subtree("ai\\inner.json"), subtree("ai/inner.json")]), "$override": patches});
    let inner = json!({"root": parent("Sequence", &[log("a"), log("b"), log("c")])});
    let decoy = json!({"root": show("name")});
    let files = [("ai/main.json", main), ("middle.json", middle), ("ai/inner.json", inner), ("ai/middle.json", decoy)];
    assert_eq!(load(&files).unwrap(), "main 7, plain, main 7, plain");
}

#[test]
fn subtrees_cannot_loop_escape_or_explode() {
    let tree = |paths: &[&str]| json!({"root": parent("Sequence", &paths.iter().map(|path| subtree(path)).collect::<Vec<_>>())});
    let cycle = load(&[("a.json", tree(&["b.json"])), ("b.json", tree(&["./a.json"]))]).unwrap_err();
    assert!(cycle.contains("node 9 (Sequence): cannot use the subtree `b.json`: it contains itself"), "{cycle}");
    let escape = load(&[("a.json", tree(&["../secret.json"])), ("../secret.json", tree(&[]))]).unwrap_err();
    assert!(escape.contains("outside the script's root folder"), "{escape}");
    let names: Vec<String> = (0..12).map(|level| format!("{level}.json")).collect();
    let mut bomb: Vec<_> = names.windows(2).map(|pair| (pair[0].as_str(), tree(&[pair[1].as_str(); 10]))).collect();
    bomb.push((&names[11], tree(&[])));
    assert!(load(&bomb).unwrap_err().contains("more nodes than the limit"));
    let inner =
        load(&[("a.json", tree(&["b.json"])), ("b.json", json!({"root": {"id": 4, "name": "Chace"}}))]).unwrap_err();
    assert!(inner.contains("node 4 (Chace): the dictionary has no node") && inner.contains("b.json:1:"), "{inner}");
}

#[test]
fn mistakes_name_the_node_and_the_cause() {
    let cases = [
        (parent("Invert", &[]), "node 2 (Invert): it takes 1 child, but has 0"),
        (parent("count", &[show("hp")]), "node 2 (count): `count` takes no children"),
        (leaf("Push", "scores"), "node 2 (Push): its input `item` is not connected"),
        (leaf("Now", "> a b"), "node 2 (Now): it has no output left for `b`"),
        (node("Wait", json!({"tim": 1}), "", &[]), "node 2 (Wait): it has no argument `tim`; did you mean `time`?"),
        (
            node("Wait", json!({"time": "soon"}), "", &[]),
            "node 2 (Wait): its argument `time` is a number, and \"soon\" is not",
        ),
        (
            node("Chase", json!({"gait": "Hop"}), "boss", &[]),
            "node 2 (Chase): for its port `gait`, \"Hop\" is none of the variants of `Gait`: Walk, FlatOut",
        ),
        (
            leaf("RandomIndex", "scores > name"),
            "node 2 (RandomIndex): expected a variable that takes `u32`, but `name` is `String`",
        ),
        (leaf("find", ""), "node 2 (find): `find` needs its port `radius`"),
        (show("a),b"), "node 2 (Log): `a),b` cannot be the name of a variable"),
        (leaf("Let", "myHp > my_hp MyHp"), "node 2 (Let): it has no output left for `MyHp`"),
        (leaf("Let", "Hp > HP"), "node 2 (Let): the variables `Hp` and `HP` would both be the key `hp`"),
        (
            json!({"name": "Log", "input": 3}),
            "node 2 (Log): expected another kind of `input`: invalid type: integer `3`, expected a sequence",
        ),
    ];
    for (step, message) in cases {
        assert_eq!(refusal(&file(&[step])), message);
    }
    assert_eq!(refusal("{\"name\": 1}"), "this is not a behavior3 tree: it has no `root`");
    assert!(refusal("{\"root\": {\"name\": \"Läufer\",}}").starts_with("this is not valid JSON"));
    for commented in ["// A guard.\n{\"root\": {}}", "{\"root\": /* soon */ {}}"] {
        assert_eq!(refusal(commented), "this is not valid JSON: JSON has no comments");
    }
    assert!(refusal(r#"{"root": {"name": "Log"}, "custom": {"bt": "{\"version\": 3}"}}"#).contains("has version 3"));
}

#[test]
fn the_deepest_tree_loads_and_a_deeper_one_is_refused() {
    let nested = |depth| {
        let open = r#"{"name": "Invert", "children": ["#.repeat(depth);
        format!(r#"{{"root": {open}{{"name": "JustSuccess"}}{}}}"#, "]}".repeat(depth))
    };
    assert_eq!(crate::game::play(&nested(99)), ["Failure at 0"]);
    assert!(refusal(&nested(5_000)).contains("deeper than the limit of 100"));
}

#[test]
fn a_behavior3js_file_is_refused_by_that_name() {
    let tree = json!({"title": "A", "root": "7a", "nodes": {"7a": {"id": "7a", "name": "Sequence", "children": []}}});
    let project = json!({"scope": "project", "trees": [tree]});
    for file in [json!({"root": null, "nodes": {}}), json!({"name": "A", "data": project}), project, tree] {
        assert!(refusal(&file.to_string()).contains("the older behavior3js editor"), "{file}");
    }
}

#[test]
fn an_empty_table_of_lua_is_a_list_or_an_object() {
    let file = json!({"vars": {}, "root": {"name": "JustSuccess", "args": [], "input": {}, "children": {}}});
    assert_eq!(to_text(&file.to_string(), true), "Succeed\n");
}
