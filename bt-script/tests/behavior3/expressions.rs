//! Expressions have the values that JavaScript gives them.

use serde_json::json;

use crate::game::{calculate, file, node, refusal, run, set, show};

fn value_of(expression: &str) -> String {
    let object = json!({"q": {"y": 4, "tag": "x"}, "list": [10, 20]});
    let log =
        run(&[set("p", object), set("a", json!(2)), set("no", json!(false)), calculate("x", expression), show("x")]);
    log.trim_start_matches("x ").trim_end_matches(", Success at 0").into()
}

#[test]
fn operators_mean_what_they_do_in_c() {
    let cases = [
        ("7/2", "3.5"),
        ("1/0", "inf"),
        (" 7 % 4", "3"),
        ("1 + 2 * 3 - 4", "3"),
        ("10 - 3 - 2", "5"),
        ("(1 + 2) * -a", "-6"),
        ("a/-2", "-1"),
        ("1e3 + .5 + 2e-1", "1000.7"),
        ("1 << 4 | 3 & 1", "17"),
        ("-8 >> 1", "-4"),
        ("-1 >>> 28", "15"),
        ("1 << 33", "2"),
        ("5 ^ 1", "4"),
        ("~a", "-3"),
        ("a > 1 && hp > 1", "true"),
        ("no && missing > 1", "false"),
        ("!no || missing > 1", "true"),
        ("1 < 2 == true", "true"),
        ("a ? 0 : 5", "0"),
        ("no ? 1 : a > 1 ? 'big' : 'small'", "big"),
        ("a ? 'text' : 3", "text"),
        ("p.q.y + p.list[a - 1] + p['list'].length", "26"),
        ("p.q.tag == 'x' && name == \"Ann\" && name != p.q.tag", "true"),
        ("a == '2'", "false"),
        ("hp / 2 + speed", "5"),
        ("scores[1] + scores.length + ammo.shells", "13"),
        ("hp == 7 && boss == null && p.nothing == null", "true"),
        ("!boss && !!hp && !!name", "true"),
    ];
    for (expression, value) in cases {
        assert_eq!(value_of(expression), value, "{expression}");
    }
}

#[test]
fn a_check_follows_javascripts_truth() {
    for (value, passes) in
        [(json!(0), false), (json!(""), false), (json!(false), false), (json!([]), true), (json!(-1), true)]
    {
        let log = run(&[set("v", value.clone()), node("Check", json!({"value": "v"}), "", &[])]);
        assert_eq!(log == "Success at 0", passes, "{value}");
    }
    assert_eq!(run(&[node("Check", json!({"value": "0/0"}), "", &[])]), "Failure at 0");
}

#[test]
fn a_missing_number_fails_its_node_and_is_reported() {
    let log = value_of("missing + 1");
    assert!(log.contains("expected a number, but the variable is not set") && log.ends_with("Failure at 0"), "{log}");
}

#[test]
fn mistakes_are_refused_at_load() {
    let deep = "(".repeat(10_000);
    let long = "1+".repeat(100_000) + "1";
    let cases = [
        ("", "expected a value, found the end"),
        ("1 +", "expected a value"),
        ("a # b", "expected an operator, found `#`"),
        ("f(1)", "expected an operator"),
        ("'open", "not closed"),
        ("1x", "`1x` is not a number"),
        ("name > 1", "expected a number, but `name` is `String`"),
        ("boss.size", "no field `size`"),
        (&deep, "nests deeper"),
        (&long, "too long"),
    ];
    for (expression, cause) in cases {
        let message = refusal(&file(&[calculate("x", expression)]));
        assert!(message.starts_with("node 2 (Calculate): ") && message.contains(cause), "{message:.200}");
    }
}
