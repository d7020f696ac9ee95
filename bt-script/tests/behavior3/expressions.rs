//! Expressions have the values that JavaScript gives them.

use bt_core::prelude::*;
use bt_script::Script;
use serde_json::json;

use crate::game::{Gait, Game, World, calculate, file, leaf, node, refusal, run, set, show};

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

#[test]
fn an_f32_is_the_decimal_that_it_was_set_to() {
    let holds = |speed: f64, test: &str| {
        let steps = [set("speed", json!(speed)), set("same", json!(speed)), leaf("Let", "speed > copy")];
        run(&[&steps[..], &[node("Check", json!({"value": test}), "", &[])]].concat()) == "Success at 0"
    };
    for speed in [0.3, 0.1, 0.7, -2.6, 1.5, 1e-7, 3e20, 16_777_216.0] {
        for test in
            ["speed == N && N == speed && speed <= N && speed >= N", "speed - N == 0", "speed == same && copy == N"]
        {
            assert!(holds(speed, &test.replace('N', &format!("{speed:?}"))), "{test} for {speed}");
        }
    }
    assert!(holds(0.7, "speed * 10 == 7 && speed < 0.70000001 && speed > 1e-60 && speed < 1e60 && speed < hp"));
    assert!(holds(0.1, "speed + 0.2 != 0.3"));
    assert_eq!(run(&[set("speed", json!(0.3)), node("Cmp", json!({"le": 0.3}), "speed", &[])]), "Success at 0");
}

#[test]
fn an_enum_compares_with_a_variant() {
    #[derive(Blackboard)]
    struct Walker {
        gait: Gait,
        last: Option<Gait>,
    }
    let load = |steps: &[_]| Script::<Walker, Game>::parse("a.json", &file(steps));
    let check = |test: &str| node("Check", json!({"value": test}), "", &[]);
    let steps = [
        check("gait == 'Walk' && 'flat_out' != gait && gait === 0 && last != 'Walk'"),
        calculate("last", "'FlatOut'"),
        check("last == 'FlatOut' and gait ~= 'FlatOut'"),
    ];
    let mut agent = load(&steps).unwrap().instance();
    for (gait, status) in [(Gait::Walk, Status::Success), (Gait::FlatOut, Status::Failure)] {
        assert_eq!(agent.tick(&mut Walker { gait, last: None }, &mut World::default()), status);
    }
    assert!(load(&[check("gait == 'Hop'")]).unwrap_err().to_string().contains("none of the variants of `Gait`"));
}
