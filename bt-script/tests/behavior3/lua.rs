//! The nodes and spellings that only the Lua runtime has.

use bt_core::prelude::*;
use bt_script::{Script, dictionary};
use serde_json::json;

use crate::game::{calculate, file, leaf, node, parent, refusal, run, set, show};

#[test]
fn wait_for_count_counts_the_ticks_after_its_first() {
    for (ticks, ends) in [(3, 3), (1, 1), (0, 1), (-2, 1)] {
        assert_eq!(run(&[node("WaitForCount", json!({"tick": ticks}), "", &[])]), format!("Success at {ends}"));
    }
}

#[test]
fn loop_runs_every_child_whatever_it_gives() {
    let mut off = show("name");
    off["disabled"] = true.into();
    let children = [leaf("JustFailure", ""), off, leaf("count", "> n"), leaf("Wait", "")];
    assert_eq!(run(&[node("Loop", json!({"count": 3}), "", &children), show("n")]), "n 3, Success at 3");
    assert_eq!(run(&[node("Loop", json!({}), "hp", &children[..3]), show("n")]), "n 7, Success at 0");
    assert_eq!(run(&[node("Loop", json!({"count": 3}), "", &children[1..2])]), "Success at 0");
}

#[test]
fn listen_hears_the_trees_own_events_by_their_lua_names() {
    let listen = |name, args, message: &str| node(name, args, "", &[node("Log", json!({"message": message}), "", &[])]);
    let steps = [
        listen("Listen", json!({"builtin": "afterRunTree"}), "ended"),
        listen("Listen", json!({"builtin": "afterRunTreeSuccess"}), "won"),
        listen("ListenTree", json!({"builtin": "afterRunFailure", "event": ""}), "lost"),
        listen("Listen", json!({"builtin": "afterRunTree", "event": "hit"}), "hit"),
        parent("AlwaysFail", &[show("hp")]),
    ];
    assert_eq!(run(&steps), "hp 7, ended, lost, Failure at 0");
}

#[test]
fn cmp_takes_its_first_bound() {
    let passes = |args, wiring| run(&[node("Cmp", args, wiring, &[])]) == "Success at 0";
    assert!(passes(json!({"gt": 6, "lt": 0}), "hp") && passes(json!({"value": "hp * 2", "eq": 14}), ""));
    assert!(!passes(json!({"le": 6}), "hp"));
}

#[test]
fn a_node_of_the_programs_comes_before_a_lua_name() {
    #[derive(Condition)]
    struct Not;
    impl<C> Check<C> for Not {
        fn check(&mut self, _: &mut C) -> bool {
            false
        }
    }
    dictionary! { Own { nodes: [Not] } }

    assert_eq!(run(&[parent("Not", &[parent("Inverter", &[parent("Not", &[show("hp")])])])]), "hp 7, Failure at 0");
    let script = Script::<(), Own>::parse("a.json", &file(&[leaf("Not", "")])).unwrap();
    assert_eq!(script.instance().tick(&mut (), &mut ()), Status::Failure);
}

#[test]
fn a_decorator_runs_only_its_first_child() {
    let children = [show("hp"), leaf("Unknown", "> name")];
    assert_eq!(run(&[parent("AlwaysSuccess", &children), parent("Not", &children)]), "hp 7, hp 7, Failure at 0");
    for (name, wiring) in [("Once", ""), ("ForEach", "scores > score")] {
        let message = refusal(&file(&[node(name, json!({}), wiring, &[show("hp"), show("hp")])]));
        assert!(message.contains("the early Lua runtime runs all"), "{message}");
    }
}

#[test]
fn if_else_fails_without_a_third_child_and_an_index_may_be_text() {
    let choose = |test| parent("IfElse", &[leaf(test, ""), show("hp")]);
    assert_eq!(run(&[choose("JustSuccess"), choose("JustFailure")]), "hp 7, Failure at 0");
    assert_eq!(run(&[node("Index", json!({"index": "1"}), "scores > x", &[]), show("x")]), "x 8, Success at 0");
}

#[test]
fn an_expression_that_only_lua_has_means_what_it_does_there() {
    let cases = [
        ("hp ~= 7", "false"),
        ("hp > 1 and name != 'Bo' or missing > 1", "true"),
        ("not zero", "false"),
        ("not missing == true", "true"),
        ("zero or 5", "0"),
        ("missing or 5", "5"),
        ("hp > 9 and 'big' or 'small'", "small"),
        ("#scores + #list + #name", "8"),
        ("-7 // 2 + -7 % 3 * 10", "16"),
        ("math.max(-2 ^ 2, math.floor(-4.5)) + 2 ^ 3 ^ 2", "508"),
        ("boss == nil", "true"),
        ("order or notes or android", "null"),
    ];
    for (expression, value) in cases {
        let log = run(&[set("zero", json!(0)), set("list", json!([1, 2])), calculate("x", expression), show("x")]);
        assert_eq!(log, format!("x {value}, Success at 0"), "{expression}");
    }
    let check = |test| node("Check", json!({"value": test}), "", &[]);
    let find = node("find", json!({"radius": 9}), "> boss", &[]);
    assert_eq!(run(&[check("not (boss and boss.hp > 1)"), find, check("boss and boss.hp > 1")]), "Success at 0");
}

#[test]
fn the_rest_of_lua_is_refused_as_lua() {
    let deep = "not ".repeat(10_000) + "a";
    let long = "a or ".repeat(10_000) + "a";
    for expression in ["name .. 'x'", "scores[1] ~= 3", "math.random(2)", "f(1) and a", &deep, &long] {
        let message = refusal(&file(&[calculate("x", expression)]));
        assert!(message.contains("in the Lua expression"), "{message:.200}");
    }
}
