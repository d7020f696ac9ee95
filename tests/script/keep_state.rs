//! A reload with `keep_state` halts only what the edit removes.

use bt_core::prelude::*;
use bt_script::Loader;

use crate::migration::{Nodes, Stage};

/// What one agent says in a tick of each text in turn, a second apart.
fn says(texts: &[&str]) -> Vec<String> {
    let script = Loader::new().keep_state(true).parse::<(), Nodes>("guard.bt", texts[0]).unwrap();
    let mut guard = script.instance();
    let tick = |(seconds, text): (u64, &&str)| {
        script.replace("guard.bt", text).unwrap_or_else(|error| panic!("{error}"));
        let mut stage = Stage { seconds, said: Vec::new() };
        guard.tick(&mut (), &mut stage);
        stage.said.join(", ")
    };
    (0..).zip(texts).map(tick).collect()
}

#[test]
fn an_action_runs_on_with_its_new_arguments_until_it_is_removed() {
    let first = r#"Selector[Once< say("hello") >, Walk("home")]"#;
    let grown = r#"Selector[Once< say("hello") >, Check(1 > 2), Walk("away")]"#;
    let cut = r#"Selector[Once< say("hello") >, Check(1 > 2)]"#;
    assert_eq!(says(&[first, first, grown, cut]), ["hello", "home 1", "away 2", "away halts"]);
}

#[test]
fn a_parallel_node_starts_a_new_branch_and_halts_a_removed_one() {
    let texts = [
        r#"Parallel[say("once"), Walk("a")]"#,
        r#"Parallel[say("once"), Walk("a"), Walk("b")]"#,
        r#"Parallel[say("once"), Walk("b")]"#,
    ];
    assert_eq!(says(&texts), ["once, a 1", "a 2, b 1", "a halts, b 2"]);
}

#[test]
fn a_node_that_is_put_above_a_running_action_starts_then() {
    let wrapped = r#"With(let near: i64 = 4)< Timeout(2s)< Finally[Walk("a"), count(near)] > >"#;
    assert_eq!(says(&[r#"Walk("a")"#, wrapped, wrapped, wrapped]), ["a 1", "a 2", "a 3", "a halts, 4"]);
}

#[test]
fn a_cleanup_that_is_removed_runs_while_its_action_goes_on() {
    assert_eq!(says(&[r#"Finally[Walk("a"), say("clean")]"#, r#"Walk("a")"#]), ["a 1", "clean, a 2"]);
}

#[test]
fn a_key_of_another_type_keeps_only_an_exact_value() {
    let [first, wide, signed] =
        ["u8 = 200", "f32 = 0.0", "i8 = 7"].map(|key| format!("let key: {key}; count(key as i64)"));
    assert_eq!(says(&[&first, &wide, &signed]), ["200", "200", "7"]);
}

#[test]
fn a_new_argument_that_fails_at_once_still_ends_the_action() {
    let failing = "let to: Option<&'static str> = None; Walk(to.unwrap())";
    assert_eq!(says(&[r#"Walk("a")"#, failing]), ["a 1", "a halts"]);
}

#[test]
fn a_reloading_tree_takes_the_option() {
    bt_script::reloading! { Nodes, keep_state:
        tree Guard for () { include "bt-script/tests/guard.bt" }
    }
    assert_eq!(Guard::new().tick(&mut (), &mut Stage::default()), Status::Success);
}

#[test]
fn a_listed_tree_runs_on() {
    assert_eq!(says(&["Listed", "Invert< Listed >"]), ["listed, within 1", "within 2"]);
}
