//! A file whose variables all have types converts to text that compiles, and does the same.

use bt_core::prelude::*;
use bt_script::Script;
use serde_json::json;

use crate::conversion::to_text;
use crate::game::{
    Chase, Enemy, Gait, Game, Keys, World, calculate, count, file, find, keys, leaf, node, play, set, show,
};

bt! { tree Converted for Keys in World { include "tests/behavior3/converted.bt" } }

#[test]
fn a_converted_file_compiles() {
    let check = |test: &str| node("Check", json!({"value": test}), "", &[]);
    let file = file(&[
        node("find", json!({"radius": "hp - 1"}), "> prey", &[]),
        node("Chase", json!({"gait": "FlatOut", "cry": "ha"}), "prey", &[]),
        check("prey.hp < 3 && name == 'Ann' && !boss && (hp & 1) && ammo.shells > scores[0] - 2"),
        leaf("Let", "prey > boss"),
        node("SetField", json!({"field": "hp", "value": 1}), "boss", &[]),
        node("GetField", json!({"field": "shells"}), "ammo > shells", &[]),
        node("Repeat", json!({}), "shells", &[leaf("count", "> shots")]),
        leaf("Push", "scores shots"),
        leaf("Includes", "scores shots"),
        node("Filter", json!({}), "scores > score high", &[check("score > 3")]),
        leaf("Concat", "high high > twice"),
        node("ForEach", json!({}), "twice > score hp", &[show("score")]),
        leaf("RandomIndex", "high > score shots"),
        node("Random", json!({"min": 1, "max": 9, "floor": true}), "> speed", &[]),
        node("Math", json!({"op": "max", "value1": 2}), "_ speed > hp", &[]),
        calculate("speed", "hp > 3 ? hp / 2 : -1"),
        set("name", json!("Bo")),
        set("scores", json!([1, 2])),
        show("speed"),
        show("boss"),
    ]);
    let text = to_text(&file, true);
    if std::env::var_os("BLESS").is_some() {
        return std::fs::write("tests/behavior3/converted.bt", text).unwrap();
    }
    assert_eq!(text, include_str!("converted.bt"), "run `cargo xtask renew` to accept this");

    let mut world = World::default();
    assert_eq!(Converted::new().tick(&mut keys(), &mut world), Status::Success);
    assert_eq!(world.log[4..], ["score 5", "speed 3.5", "boss Some(Enemy { id: 7, hp: 1.0 })"]);
    assert_eq!(play(&file)[..world.log.len()], world.log);
}

/// An editor's file has no place for a `.clone()` or a `&`, so the translation must have each that Rust wants.
#[test]
fn no_wiring_is_refused_for_a_move_or_a_borrow() {
    const VARIABLES: [&str; 6] = ["hp", "name", "scores", "ammo", "boss", "untyped"];
    let mut loaded = 0;
    let mut refused = Vec::new();
    for (a, b) in VARIABLES.into_iter().flat_map(|a| VARIABLES.map(|b| (a, b))) {
        let wired = |name, wiring: &str| leaf(name, &wiring.replace('A', a).replace('B', b));
        let each = |name, wiring: &str| node(name, json!({}), &wiring.replace('A', a).replace('B', b), &[show("hp")]);
        for step in [
            wired("Let", "A > B"),
            wired("Push", "A B"),
            wired("Includes", "A B"),
            wired("Concat", "A A > B"),
            wired("Index", "A B > out"),
            wired("RandomIndex", "A > B"),
            wired("GetField", "A B > out"),
            wired("SetField", "A B B"),
            wired("Reverse", "A > B"),
            each("Filter", "A > item B"),
            each("ForEach", "A > B"),
            calculate(b, &format!("hp ? {a} : {b}")),
            calculate("out", &format!("{a} == {b} || {a}[{b}]")),
        ] {
            match Script::<Keys, Game>::parse("a.json", &file(&[step])) {
                Ok(_) => loaded += 1,
                Err(error) => {
                    let mut helps = error.diagnostics().iter().filter_map(|found| found.help.as_deref());
                    if helps.any(|help| help.contains("`.clone()`") || help.contains("`&`")) {
                        refused.push(format!("{a} and {b}: {}", error.diagnostics()[0].message));
                    }
                }
            }
        }
    }
    assert_eq!(refused, [""; 0]);
    assert!(loaded > 50, "only {loaded} wirings load");
}
