//! The nodes that use variables, on typed keys and on `Value`s.

use bt_core::NamedEvent;
use bt_core::prelude::*;
use bt_script::Script;
use bt_script::behavior3::Value;
use serde_json::json;

use crate::game::{Game, Keys, World, calculate, file, keys, leaf, node, parent, refusal, run, set, show};

fn attempt(step: serde_json::Value) -> serde_json::Value {
    parent("Selector", &[step, node("Log", json!({"message": "failed"}), "", &[])])
}

#[test]
fn a_port_gives_its_variable_a_type() {
    let chase = || node("Chase", json!({"gait": "flat_out", "cry": "ha"}), "Enemy", &[]);
    let find = |radius| node("find", json!({"radius": radius}), "> Enemy", &[]);
    let field = node("GetField", json!({"field": "hp"}), "Enemy > left", &[]);
    assert_eq!(
        run(&[
            attempt(chase()),
            find(json!("hp - 1")),
            chase(),
            field,
            show("left"),
            attempt(find(json!(1))),
            leaf("IsNull", "Enemy")
        ]),
        "failed, chase 7 FlatOut ha, left 2.5, failed, Success at 0"
    );
}

#[test]
fn a_connected_input_comes_before_the_argument() {
    let wait = node("Wait", json!({"time": 9}), "pause", &[]);
    let repeat = node("Repeat", json!({"count": 9}), "speed", &[leaf("count", "> n")]);
    assert_eq!(run(&[set("pause", json!(2)), wait, repeat, show("n")]), "n 2, Success at 2");
    assert_eq!(
        run(&[node("Repeat", json!({"count": 2.5}), "_", &[leaf("count", "> n")]), leaf("count", ""), show("n")]),
        "n 3, Success at 0"
    );
}

#[test]
fn a_conflict_names_both_places() {
    let message = refusal(&file(&[leaf("count", "> x"), leaf("Chase", "x")]));
    assert!(
        message.starts_with(
            "node 3 (Chase): the variable `x` is `Enemy` for the port `enemy`, but `u32` in node 2 (count) at a.json:"
        ),
        "{message}"
    );
    assert!(refusal(&file(&[leaf("count", "> speed")])).ends_with("but `f32` on the blackboard"));
}

#[test]
fn a_variable_without_a_type_needs_values_in_the_dictionary() {
    bt_script::dictionary! { Bare {} }
    let error = Script::<(), Bare>::parse("a.json", &file(&[set("x", json!(1))])).unwrap_err().to_string();
    assert!(
        error.contains("node 2 (Let): the variable `x` has no type") && error.contains("behavior3::Values"),
        "{error}"
    );
    assert!(Script::<Keys, Game>::parse("a.json", &file(&[set("x", json!(1))])).is_ok());
}

#[test]
fn variadic_ports_take_the_remaining_variables() {
    let steps = [
        set("a", json!("x")),
        set("z", json!(1)),
        leaf("Reverse", "a _ hp > one two z"),
        show("one"),
        show("two"),
        show("z"),
    ];
    assert_eq!(run(&steps), "one 7, two x, z null, Success at 0");
}

#[test]
fn let_copies_and_deletes() {
    let steps = [
        set("a", json!([1])),
        leaf("Let", "a > b"),
        leaf("Push", "b hp"),
        show("a"),
        show("b"),
        leaf("Let", "> b"),
        leaf("IsNull", "b"),
        leaf("NotNull", "a"),
    ];
    assert_eq!(run(&steps), "a [1], b [1, 7], Success at 0");
    let typed = [
        set("hp", json!(3)),
        set("name", json!("Bo")),
        set("scores", json!([1, 2])),
        calculate("speed", "hp / 2"),
        leaf("Let", "hp > copy"),
    ];
    assert_eq!(
        run(&[parent("Sequence", &typed), show("name"), show("scores"), show("speed"), show("copy")]),
        "name Bo, scores [1, 2], speed 1.5, copy 3, Success at 0"
    );
    assert!(refusal(&file(&[leaf("Clear", "> hp")])).contains("never absent"));
}

#[test]
fn fields_are_read_and_written() {
    let get = |field: &str, wiring| attempt(node("GetField", json!({"field": field}), wiring, &[]));
    let put = |args, wiring| attempt(node("SetField", args, wiring, &[]));
    let untyped = [
        set("o", json!({"a": 1, "b": 2})),
        put(json!({"field": "a"}), "o"),
        put(json!({}), "o name hp"),
        show("o"),
        get("b", "o > hp"),
        show("hp"),
        get("a", "o > x"),
        put(json!({"field": "a", "value": 1}), "unset"),
    ];
    assert_eq!(run(&untyped), r#"o {"Ann": 7, "b": 2}, hp 2, failed, failed, Success at 0"#);
    let typed = [
        put(json!({"field": "shells", "value": 9}), "ammo"),
        get("shells", "ammo > n"),
        show("n"),
        get("rockets", "ammo > n"),
        get("id", "boss > id"),
        node("find", json!({"radius": 9}), "> boss", &[]),
        put(json!({"field": "id"}), "boss _ hp"),
        put(json!({"field": "hp", "value": 1}), "boss"),
        show("boss"),
    ];
    assert_eq!(run(&typed), "n 9, failed, failed, boss Some(Enemy { id: 7, hp: 1.0 }), Success at 0");
}

#[test]
fn a_variable_may_name_the_field() {
    let steps = [
        set("name", json!("shells")),
        set("word", json!("shells")),
        set("at", json!(1)),
        leaf("SetField", "ammo name hp"),
        leaf("GetField", "ammo word > n"),
        leaf("GetField", "scores at > score"),
        show("n"),
        show("score"),
    ];
    assert_eq!(run(&steps), "n 7, score 8, Success at 0");
}

#[test]
fn lists_act_alike_with_and_without_a_type() {
    for list in ["scores", "list"] {
        let wired = |wiring: &str| wiring.replace('L', list);
        let steps = [
            set(list, json!([3, 8, 5])),
            node("Index", json!({"index": 1}), &wired("L > x"), &[]),
            show("x"),
            attempt(node("Index", json!({"index": -1}), &wired("L > y"), &[])),
            attempt(leaf("Includes", &wired("L hp"))),
            leaf("Push", &wired("L hp")),
            leaf("Includes", &wired("L hp")),
            leaf("RandomIndex", &wired("L > y at")),
            show("at"),
            show("y"),
            node("Filter", json!({}), &wired("L > item kept"), &[node("Check", json!({"value": "item > 5"}), "", &[])]),
            leaf("Concat", "kept kept > both"),
            show("both"),
            node("Filter", json!({}), &wired("L > item L"), &[node("Check", json!({"value": "item < 6"}), "", &[])]),
            node("Check", json!({"value": wired("L.length == 2 && L[1] == 5")}), "", &[]),
            node(
                "ForEach",
                json!({}),
                "kept > item at",
                &[parent("Sequence", &[leaf("Wait", ""), show("at"), show("item")])],
            ),
        ];
        let expected = "x 8, failed, failed, at 3, y 7, both [8, 7, 8, 7], at 0, item 8, at 1, item 7, Success at 2";
        assert_eq!(run(&steps), expected, "{list}");
    }
}

#[test]
fn list_nodes_fail_on_what_is_not_a_list() {
    let steps =
        [leaf("Push", "n hp"), leaf("Includes", "n hp"), leaf("RandomIndex", "n > x"), leaf("Concat", "n n > x")];
    let all = parent("Sequence", &steps.map(attempt));
    assert_eq!(run(&[set("n", json!(1)), all]), "failed, failed, failed, failed, Success at 0");
    let each = node("ForEach", json!({}), "n > item", &[leaf("JustSuccess", "")]);
    assert_eq!(run(&[set("n", json!([1])), each, leaf("IsNull", "item")]), "Success at 0");
}

#[test]
fn a_value_cannot_grow_without_bound() {
    let doubling = node("Repeat", json!({"count": 100}), "", &[leaf("Push", "a a")]);
    assert!(run(&[set("a", json!([1])), doubling]).contains("passes the limit of 4096 parts"));
}

#[test]
fn random_and_now_write_numbers() {
    let random = |args| node("Random", args, "> x", &[]);
    let steps = [
        random(json!({"min": 1, "max": 10, "floor": true})),
        show("x"),
        random(json!({"min": 2, "max": 2})),
        show("x"),
    ];
    assert_eq!(run(&steps), "x 7, x 2, Success at 0");
    assert_eq!(
        run(&[leaf("Wait", ""), leaf("Now", "> t"), leaf("Now", "> speed"), show("t"), show("speed")]),
        "t 1, speed 1, Success at 1"
    );
}

#[test]
fn empty_composites_and_disabled_nodes_follow_behavior3() {
    let mut off = node("Timeout", json!({"unknown": 1}), "", &[]);
    off["disabled"] = true.into();
    let empty =
        ["Sequence", "Parallel", "Selector", "Race", "Switch"].map(|name| attempt(parent(name, &[off.clone()])));
    assert_eq!(run(&empty), "failed, failed, failed, Success at 0");
    assert_eq!(run(&[node("Log", json!({"message": "{a} \"b\"\n"}), "", &[])]), "{a} \"b\"\n, Success at 0");
}

#[test]
fn assert_reports_a_failure_and_fails() {
    let assert = |message: &str, child| node("Assert", json!({"message": message}), "", &[leaf(child, "boss")]);
    let log = run(&[assert("no boss yet", "IsNull"), assert("a boss", "NotNull")]);
    assert!(!log.contains("no boss yet") && log.ends_with("a boss, Failure at 0"), "{log}");
}

#[test]
fn the_readmes_spellings_are_read() {
    let each = node("Foreach", json!({}), "twice > item", &[show("item")]);
    assert_eq!(run(&[set("a", json!([1])), leaf("Concate", "a a > twice"), each]), "item 1, item 1, Success at 0");
}

#[test]
fn delay_swaps_in_its_cached_variables() {
    let late = parent("Sequence", &[show("item"), show("other"), set("item", json!("changed"))]);
    let delay = node("Delay", json!({"delay": 1, "cacheVars": ["item"]}), "", &[late]);
    let each = node("ForEach", json!({}), "list > item", &[delay]);
    let steps = [
        set("list", json!([1, 2])),
        each,
        set("other", json!(5)),
        node("Wait", json!({"time": 2}), "", &[]),
        show("item"),
    ];
    assert_eq!(run(&steps), "item 1, other 5, item 2, other 5, item null, Success at 2");
}

#[test]
fn math_takes_arguments_before_inputs_and_watchdog_guards() {
    let math = node("Math", json!({"op": "randInt", "value1": 3}), "speed hp > x", &[]);
    let sum = node("Math", json!({"op": "sum"}), "x x hp > hp", &[]);
    assert_eq!(run(&[math, show("x"), sum, show("hp")]), "x 6, hp 19, Success at 0");
    let test = parent("Sequence", &[leaf("Now", "> t"), node("Check", json!({"value": "t < 2"}), "", &[])]);
    assert_eq!(
        run(&[parent("Watchdog", &[test, node("WaitForEvent", json!({"event": "go"}), "", &[]), show("t")])]),
        "t 2, Failure at 2"
    );
}

#[test]
fn a_listeners_outputs_follow_the_files_age() {
    let listen = node("Listen", json!({"event": "hit"}), "who > a b", &[parent("Sequence", &[show("a"), show("b")])]);
    let older = file(&[set("who", json!(["orc", "elf"])), listen]);
    let later = older.replacen('{', r#"{"version": "2.0.0","#, 1);
    for (text, expected) in [(older, ["a 3", "b elf"]), (later, ["a elf", "b 3"])] {
        let mut agent = Script::<Keys, Game>::parse("a.json", &text).unwrap().instance();
        let mut keys = keys();
        let mut world = World::default();
        agent.tick(&mut keys, &mut world);
        for target in ["imp", "elf"].map(Value::from) {
            agent.dispatch(NamedEvent::new("hit").target(&target).args(&[&Value::from(3.0)]), &mut keys, &mut world);
        }
        assert_eq!(world.log, expected);
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_snapshot_holds_values() {
    use bt_core::snapshot::Snapshot;

    let steps = [
        set("a", json!({"b": [1, null, "c", {}], "d": true})),
        calculate("far", "1/0"),
        leaf("Wait", ""),
        show("a"),
        show("far"),
    ];
    let script = Script::<Keys, Game>::parse("a.json", &file(&steps)).unwrap();
    let mut saved = script.instance();
    let mut restored = script.instance();
    let mut world = World::default();
    saved.tick(&mut keys(), &mut world);
    let json = serde_json::to_string(&saved.snapshot(Timestamp::ZERO)).unwrap();
    restored.restore(&mut serde_json::Deserializer::from_str(&json), Timestamp::ZERO).unwrap();
    restored.tick(&mut keys(), &mut world);
    assert_eq!(world.log, [r#"a {"b": [1, null, "c", {}], "d": true}"#, "far inf"]);
}

#[cfg(feature = "serde")]
#[test]
fn a_stored_value_keeps_its_form() {
    let stored = r#"[{"Object":["a"]},{"List":4},"Null",{"Bool":true},{"Number":4607182418800017408},{"Text":"b"}]"#;
    let value: Value = serde_json::from_str(stored).unwrap();
    assert_eq!(value.to_string(), r#"{"a": [null, true, 1, "b"]}"#);
    assert_eq!(serde_json::to_string(&value).unwrap(), stored);
    assert!(serde_json::from_str::<Value>(r#"[{"List":2},"Null"]"#).is_err());
}
