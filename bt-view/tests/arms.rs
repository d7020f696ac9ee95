//! Why a `Case` or a `Score` was passed over, compiled and loaded.

use std::time::Duration;

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{Script, dictionary};
use bt_view::Why;

#[derive(Blackboard, Default)]
struct Keys {
    step: u32,
}

dictionary! { Nodes { context: [Clock] } }

/// Ticks once a second. After each tick, the explanations of all the arms, without their places.
fn explained(mut tree: impl Tree<Keys, TestContext> + Inspect, ticks: usize) -> Vec<String> {
    let mut arms = Vec::new();
    tree.nodes(&mut |node| arms.extend((node.role == bt_core::inspect::Role::Arm).then_some(node.id)));
    let mut why = Why::new(&tree);
    let mut cx = TestContext::new(1);
    let tick = |step| {
        tree.observed(&mut why).tick(&mut Keys { step }, &mut cx);
        cx.advance(Duration::from_secs(1));
        let sentence = |&arm: &u32| why.failure_of(arm).map_or("-".into(), |failure| failure.to_string());
        let short = |text: String| text.split(", at ").next().unwrap().replace(" was passed over because", ":");
        arms.iter().map(sentence).map(short).collect::<Vec<_>>().join(" | ")
    };
    (0..ticks as u32).map(tick).collect()
}

macro_rules! explains {
    ($($name:ident: { $($tree:tt)* } => $expected:expr;)*) => {$(
        #[test]
        fn $name() {
            bt! { tree Compiled for Keys { $($tree)* } }
            let loaded = Script::<Keys, Nodes>::parse("arms.bt", stringify!($($tree)*)).unwrap();
            assert_eq!(explained(Compiled::new(), $expected.len()), $expected, "compiled");
            assert_eq!(explained(loaded.instance(), $expected.len()), $expected, "loaded");
        }
    )*};
}

explains! {
    a_test_that_fails: { Switch[Case[Check(step > 0), Succeed], Case[Succeed, Succeed], Case[Fail, Fail]] }
        => ["Case: Check(step > 0) failed | - | -", "- | - | -"];
    a_test_that_takes_time: { Switch[Case[Invert< Wait(1s) >, Succeed], Succeed] }
        => ["-", "Case: Wait(1s) succeeded"];
    a_body_that_fails: { Switch[Case[Succeed, Fail]] } => ["Case failed because Fail failed"];
    a_gate_that_a_plain_switch_enters: { Switch[Case[Succeed, Once< Succeed >], Succeed] }
        => ["-", "Case failed because Once has already run"];
    a_case_that_loses_its_match: { ReactiveSwitch[Case[Check(step != 1), Wait(9s)], Wait(9s)] }
        => ["-", "Case: Check(step != 1) failed", "-"];
    a_spent_case_before_a_default: { ReactiveSwitch[Case[Succeed, Once< Succeed >], Wait(9s)] }
        => ["-", "Case: Once has already run", "Case: Once has already run"];
    a_cooling_case_before_a_case: {
        ReactiveSwitch[Case[Check(step == 0), Cooldown(2s)< Succeed >], Case[Succeed, Wait(9s)]]
    } => ["- | -", "Case: Cooldown(2s) is cooling down | -", "Case: Check(step == 0) failed | -"];
    closed_cases_and_no_match: {
        ReactiveSwitch[Case[Succeed, Once< Succeed >], Case[Fail, Once< Fail >], Case[Succeed, Once< Succeed >]]
    } => [
        "- | - | -",
        "Case: Once has already run | Case: Fail failed | -",
        "Case: Once has already run | Case: Fail failed | Case: Once has already run",
    ];
    a_running_gate_is_not_closed: { ReactiveSwitch[Case[Succeed, Once< Wait(9s) >], Succeed] } => ["-", "-"];
    a_lower_score: { Best[Score(step)< Wait(9s) >, Score(0.5)< Wait(9s) >] }
        => [
            "Score(step): Score(0.5) was chosen, with 0.5 against 0 | -",
            "- | Score(0.5): Score(step) was chosen, with 1 against 0.5",
        ];
    a_winner_that_fails: { Best[Score(2)< Fail >, Score(1)< Succeed >] }
        => ["Score(2) failed because Fail failed | Score(1): Score(2) was chosen, with 2 against 1"];
    a_winner_that_gives_way: { Best(fallback: true)[Score(2)< Fail >, Score(0.3f32)< Succeed >, Score(0.1)< Fail >] }
        => ["Score(2) failed because Fail failed | - | Score(0.1): Score(0.3f32) was chosen, with 0.3 against 0.1"];
    no_number: { Best[Score(f32::NAN)< Succeed >] } => ["Score(f32::NAN): Score(f32::NAN) is not a number"];
}

#[test]
fn a_score_with_a_fault_is_not_called_nan() {
    let script =
        Script::<Keys, Nodes>::parse("arms.bt", "Best[Score(1)< Succeed >, Score(1 / step)< Succeed >]").unwrap();
    assert_eq!(explained(script.instance(), 1), ["- | -"]);
}

#[test]
fn a_switch_without_a_match_lists_its_closed_cases() {
    let mut tree = bt! { ReactiveSwitch[Case[Succeed, Once< Succeed >], Case[Fail, Succeed]] };
    let mut why = Why::new(&tree);
    for _ in 0..2 {
        tree.observed(&mut why).tick(&mut (), &mut ());
    }
    let text = why.failure().unwrap().to_string();
    let causes: Vec<_> = text.lines().skip(2).map(|line| line.split("  (").next().unwrap()).collect();
    assert_eq!(causes, ["  ├─ Once has already run", "  └─ Fail failed"]);
}
