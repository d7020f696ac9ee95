//! What `bt check` says of a file that loads.

use bt_formats::behavior3;
use bt_lang::Errors;
use bt_lang::source::Sources;
use bt_script::__private::unwrap_manifest;
use bt_script::behavior3::read_setting;
use serde_json::{Value as Json, json};

use crate::game::{calculate, file, leaf, node, parent, show};

fn remarks(steps: &[Json]) -> Vec<String> {
    let bounds = json!([{"name": "min", "type": "int"}, {"name": "max", "type": "int"}]);
    let setting = json!([{"name": "Random", "type": "Action", "output": ["n"], "args": bounds}]);
    let dictionary = read_setting("s", &setting.to_string()).unwrap();
    let mut sources = Sources::default();
    let mut errors = Errors::default();
    let file = sources.add("a.json", file(steps));
    let manifest = Some(unwrap_manifest(&dictionary));
    let (_, remarks) =
        behavior3::read_with_remarks(file, manifest, &mut |_| Err("absent".into()), &mut sources, &mut errors);
    assert!(errors.is_empty(), "{errors:?}");
    remarks.into_iter().map(|remark| format!("{}: {}", remark.name, remark.message)).collect()
}

fn check(test: &str) -> Json {
    node("Check", json!({"value": test}), "", &[])
}

#[track_caller]
fn assert_one(steps: &[Json], start: &str) {
    let found = remarks(steps);
    assert!(found.len() == 1 && found[0].starts_with(start), "{found:?}");
}

#[test]
fn a_meaning_that_is_not_the_lua_runtimes_is_named() {
    let filter = node("Filter", json!({}), "list > item kept", &[show("item")]);
    assert_one(&[calculate("x", "a ^ 2")], "lua_meaning: node 2 (Calculate): `^` is exclusive or here");
    assert_one(&[check("list[1] > 0")], "lua_meaning: node 2 (Check): `[..]` counts a list from 0");
    assert_one(&[check("count")], "lua_meaning: node 2 (Check): 0 and empty text are false");
    assert_one(&[filter], "lua_meaning: node 2 (Filter): it fails here if it keeps nothing");
    assert_one(&[check("a % 2 == 1"), leaf("Clear", "> a")], "lua_meaning: node 2 (Check): `%`");
}

#[test]
fn nothing_is_said_where_the_meaning_is_plain() {
    let mut off = check("a ^ 2");
    off["disabled"] = true.into();
    let quiet = [
        vec![check("a > 1"), check("a['b'] == 2"), check("a % 2 == 1"), off],
        vec![check("count"), leaf("JustSuccess", "")],
        vec![check("a[0] > 1 && b")],
        vec![check("a ^ 2 > 1 and b")],
    ];
    for steps in quiet {
        assert_eq!(remarks(&steps), [""; 0]);
    }
}

#[test]
fn a_child_that_never_runs_and_a_node_that_is_hidden_are_named() {
    assert_one(&[parent("Not", &[show("a"), show("b")])], "unused_child: node 4 (Log): it never runs");
    let draw = node("Random", json!({"min": 0, "max": 7}), "> n", &[]);
    assert_one(&[draw], "hidden_node: node 2 (Random): this is behavior3's `Random`");
}
