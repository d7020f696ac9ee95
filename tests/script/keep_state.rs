//! A reload with `keep_state` halts only what the edit removes.

use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;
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
fn an_action_that_cannot_be_given_its_new_arguments_is_halted_with_its_old_ones() {
    let nowhere = "let to: Option<&'static str> = None;";
    let unbound = format!("{nowhere} With(let place: &'static str = to?)< Walk(place) >");
    assert_eq!(says(&[r#"Walk("a")"#, &unbound]), ["a 1", "a halts"]);
    let bound = r#"With(let place: &'static str = "a")< Walk(place) >"#;
    assert_eq!(says(&[bound, &format!("{nowhere} Walk(to.unwrap())")]), ["a 1", "a halts"]);
}

#[test]
fn a_branch_that_cannot_run_on_still_gives_its_parallel_node_a_result() {
    let old = r#"let to: Option<u8> = None; Selector[Parallel[Walk("a"), Walk("b")], say("failed")]"#;
    let new = old.replace(r#"Walk("b")"#, r#"With(let near: u8 = to?)< Walk("b") >"#);
    assert_eq!(says(&[old, &new]), ["a 1, b 1", "b halts, a 2, a halts, failed"]);
}

#[test]
fn a_parallel_node_of_any_width_runs_on() {
    let ended: String = (0..200).map(|number| format!("count({number}),")).collect();
    let old = format!(r#"Parallel[Walk("a"), {ended}]"#);
    let new = format!(r#"Parallel[Walk("a"), {ended} say("new"), Walk("b")]"#);
    assert_eq!(says(&[&old, &new, &new])[1..], ["a 2, new, b 1", "a 3, b 2"]);
}

#[test]
fn a_new_branch_that_has_had_no_tick_outlasts_another_reload() {
    let old = r#"EvenSeconds< Parallel[say("once"), Walk("a")] >"#;
    let grown = old.replace(']', r#", say("new")]"#);
    assert_eq!(says(&[old, &grown, &format!("Invert< {grown} >")]), ["once, a 1", "", "a 2, new"]);
}

/// What is said in a tick of `new` at that second, after two of `old`. A migration must say the same, but for halts.
fn says_either_way(old: &str, new: &str, seconds: u64) -> String {
    let script = Loader::new().keep_state(true).parse::<(), Nodes>("guard.bt", old).unwrap();
    let mut reloaded = script.instance();
    (0..2).for_each(|_| _ = reloaded.tick(&mut (), &mut Stage::default()));
    let now = Timestamp::from_secs(seconds);
    let saved = serde_json::to_value(reloaded.keyed_snapshot(now)).unwrap();
    script.replace("guard.bt", new).unwrap_or_else(|error| panic!("{error}"));
    let mut migrated = script.instance();
    migrated.migrate(saved, now).unwrap();
    let [mut said, after_migrating] = [reloaded, migrated].map(|mut guard| {
        let mut stage = Stage { seconds, said: Vec::new() };
        guard.tick(&mut (), &mut stage);
        stage.said
    });
    let whole = said.join(", ");
    said.retain(|line| !line.ends_with("halts"));
    assert_eq!(said, after_migrating, "{new}");
    whole
}

#[test]
fn a_shut_gate_bars_a_run_as_in_a_migration() {
    let moved_below = |gate: &str, seconds| {
        let old = format!(r#"Selector['gate: {gate}< Fail >, Walk("a")]"#);
        says_either_way(&old, &format!(r#"'gate: {gate}< Walk("a") >"#), seconds)
    };
    for cooldown in ["Cooldown(5s, after: Any)", "Cooldown(5s, after: Any, wait: true)"] {
        assert_eq!([4, 5, 6].map(|seconds| moved_below(cooldown, seconds)), ["a halts", "a 3", "a 3"]);
    }
    assert_eq!(moved_below("Once", 9), "a halts");
    let spent = r#"Sequence['gate: behavior3::Once< Fail >, Walk("a")]"#;
    assert_eq!(says_either_way(spent, r#"'gate: behavior3::Once< Walk("a") >"#, 9), "a halts");

    let waiting = r#"Parallel[Forever< 'gate: Cooldown(5s, wait: true)< Succeed > >, Walk("a")]"#;
    let moved = r#"'gate: Cooldown(5s, wait: true)< Walk("a") >"#;
    assert_eq!([4, 5].map(|seconds| says_either_way(waiting, moved, seconds)), ["a halts", "a 3"]);
}

#[test]
fn the_memory_of_a_composite_bars_no_run_as_in_a_migration() {
    for composite in [
        "'it: ReactiveSelector(every: 5s)[Fail, @]",
        "'it: Best(fallback: true)['one: Score(2)< @ >, 'two: Score(1)< Fail >]",
    ] {
        let old = format!(r#"Selector[{}, Walk("a")]"#, composite.replace('@', "Fail"));
        assert_eq!(says_either_way(&old, &composite.replace('@', r#"Walk("a")"#), 1), "a 3");
    }
}

#[test]
fn a_value_is_converted_as_in_a_migration() {
    for (old, new, shown, expected) in [
        ("u8 = 200", "Option<u32> = None", "key.unwrap_or(7)", "200"),
        ("Option<u8> = Some(200)", "Option<f32> = None", "key.unwrap_or(7.0)", "200"),
        ("Option<u8> = None", "Option<u32> = Some(1)", "key.unwrap_or(7)", "7"),
        ("Vec<u8> = vec![1, 200]", "Vec<i16> = vec![]", "key.len()", "2"),
        ("Vec<u8> = vec![1, 200]", "Vec<i8> = vec![]", "key.len()", "0"),
        ("[u8; 2] = [1, 2]", "[u32; 2] = [7, 7]", "key[0]", "1"),
        ("[u8; 2] = [1, 2]", "[u8; 3] = [7, 7, 7]", "key[0]", "7"),
        ("char = 'a'", "String = String::new()", "key.len()", "1"),
        ("String = \"a\".into()", "char = 'b'", "key", "97"),
        ("String = \"ax\".into()", "char = 'b'", "key", "98"),
        ("i64 = i64::MAX", "f64 = 7.0", "key", "7"),
    ] {
        let new = format!("let key: {new}; count({shown} as i64)");
        assert_eq!(says_either_way(&format!("let key: {old}; Succeed"), &new, 0), expected, "{old}: {new}");
    }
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
