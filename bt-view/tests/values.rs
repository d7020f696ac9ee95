//! The values inside a tree, compiled and loaded: its own keys, its scores and its leaves' errors.

use std::fmt::Debug;
use std::time::Duration;

use bt_core::inspect::{NodeInfo, Observer};
use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{Script, dictionary};
use bt_view::{Recorder, Recording, Why};
use serde_json::{Value, json};

/// Never change this file: it stands for those that users have saved.
const STORED: &str = include_str!("recordings/version-1-values.json");

#[derive(Blackboard, Debug, Default)]
struct Keys {
    step: u32,
}

dictionary! { Nodes { context: [Clock] } }

/// Ticks once a second.
fn record(mut tree: impl Tree<Keys, TestContext> + Inspect, ticks: u32) -> Value {
    let mut recorder = Recorder::new(&tree, 100);
    let mut cx = TestContext::new(1);
    for step in 0..ticks {
        recorder.tick(&mut tree, &mut Keys { step }, &mut cx);
        cx.advance(Duration::from_secs(1));
    }
    let recording = recorder.recording();
    assert_eq!(Recording::from_json(&recording.to_json()).as_ref(), Ok(&recording));
    recording.to_json().parse().unwrap()
}

/// For each tick, the tree's own keys that changed, and the scores.
fn values(file: &Value) -> Vec<String> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default().into_iter();
    let change = |change: Value| {
        let key = &file["start"]["keys"][change[0].as_u64().unwrap() as usize];
        let (kind, node) = key["owner"].as_object()?.iter().next()?;
        Some(format!("{kind}{node} {} = {}", key["name"].as_str()?, change[1].as_str().unwrap_or("gone")))
    };
    let score = |score: Value| format!("{} scores {}", score[1], score[2].as_str().unwrap());
    let of_tick = |tick: Value| list(&tick["keys"]).filter_map(change).chain(list(&tick["scores"]).map(score));
    list(&file["ticks"]).map(|tick| of_tick(tick).collect::<Vec<_>>().join(", ")).collect()
}

macro_rules! records {
    ($($name:ident: { $($tree:tt)* } => $expected:expr;)*) => {$(
        #[test]
        fn $name() {
            bt! { tree Compiled for Keys { $($tree)* } }
            let loaded = Script::<Keys, Nodes>::parse("values.bt", stringify!($($tree)*)).unwrap();
            assert_eq!(values(&record(Compiled::new(), $expected.len() as u32)), $expected, "compiled");
            assert_eq!(values(&record(loaded.instance(), $expected.len() as u32)), $expected, "loaded");
        }
    )*};
}

records! {
    a_let_key: { let seen: Option<u32> = None; Sequence[Check(step == 1), Let(step + 6, => seen)] }
        => ["let0 seen = None", "let0 seen = Some(7)", ""];
    a_with_key_shows_until_the_tick_after_its_end: {
        Sequence[With(let at: u32 = step + 5)< Sequence[Wait(1s), Let(at + 1, => at)] >, Wait(9s)]
    } => ["with1 at = 5", "with1 at = 6", "with1 at = gone", ""];
    a_with_that_is_halted: { ReactiveSelector[Check(step == 1), With(let at: u32 = step)< Wait(9s) >] }
        => ["with2 at = 0", "with2 at = gone", "with2 at = 2"];
    each_use_of_a_subtree_has_its_own: {
        tree Count for Keys { let n: u8 = 0; Let(n + 1, => n) }
        Sequence[Subtree< Count >, Check(step == 0), Subtree< Count >]
    } => ["let2 n = 1, let5 n = 1", "let2 n = 2"];
    scores_on_each_contest: { Best(every: 2s)[Score(step)< Wait(9s) >, Score(0.5)< Wait(9s) >] }
        => ["1 scores 0.0, 3 scores 0.5", "", "1 scores 2.0, 3 scores 0.5"];
    scores_that_json_has_no_number_for: { Best[Score(f32::NAN)< Fail >, Score(f32::INFINITY)< Fail >] }
        => ["1 scores NaN, 3 scores inf"];
}

#[test]
fn a_key_needs_no_debug() {
    #[derive(Clone)]
    struct Secret;

    bt! { tree Spy for Keys { let plan: Secret = Secret; With(let copy: Secret = plan)< Succeed > } }
    assert_eq!(values(&record(Spy::new(), 1)), ["with0 copy = .., let0 plan = .."]);
}

/// Tells `observer` of a run of the one leaf that fails with an error.
fn fail_with(error: &dyn Debug, tree: &dyn Inspect, observer: &mut dyn Observer) {
    tree.nodes(&mut |node| {
        observer.enter(node);
        observer.leaf_error(node, error);
        observer.result(node, Status::Failure);
    });
}

#[test]
fn an_error_is_the_reason_and_is_recorded() {
    let mut tree = bt! { Fail };
    let mut why = Why::new(&tree);
    fail_with(&Some("locked"), &tree, &mut why);
    assert_eq!(why.failure().unwrap().reason(), "failed with the error `Some(\"locked\")`");
    tree.observed(&mut why).tick(&mut (), &mut ());
    assert_eq!(why.failure().unwrap().reason(), "failed");

    let mut recorder = Recorder::new(&tree, 9);
    fail_with(&404, &tree, &mut recorder);
    let recording = Recording::from_json(&recorder.end_tick(&tree).recording().to_json()).unwrap();
    assert_eq!(recording.failure().unwrap().reason(), "failed with the error `404`");
    assert!(recording.to_html().contains("failed with the error `404`"));
}

#[test]
fn the_stored_file_opens_and_replays_in_order() {
    struct Log(Vec<String>);

    impl Observer for Log {
        fn enter(&mut self, node: &NodeInfo<'_>) {
            self.0.push(node.to_string());
        }

        fn arm_score(&mut self, _: &NodeInfo<'_>, score: f64) {
            self.0.push(score.to_string());
        }

        fn leaf_error(&mut self, _: &NodeInfo<'_>, error: &dyn Debug) {
            self.0.push(format!("{error:?}"));
        }
    }

    let recording = Recording::from_json(STORED).unwrap();
    let mut log = Log(Vec::new());
    recording.replay(&mut log);
    let expected = "Best 0.75 NaN With(let door: u8 = 3) 'enter: Open(door) 0.25 NaN Locked { key: 7 }";
    assert_eq!(log.0.join(" "), expected);
    assert_eq!(recording.to_json().parse::<Value>().unwrap(), STORED.parse::<Value>().unwrap());
}

#[test]
fn damaged_values_are_refused() {
    for (pointer, value, reason) in [
        ("/start/keys/1/owner/with", json!(6), "a key belongs to node 6, but there are 6 nodes"),
        ("/ticks/0/scores/0/0", json!(4), "tick 0 has a score after 4 events, but 3 events"),
        ("/ticks/0/scores/0/1", json!(6), "tick 0 has a score for node 6, but there are 6 nodes"),
        ("/ticks/0/scores/0/2", json!("high"), "tick 0 has a score for node 1 that is no number"),
        ("/ticks/1/errors/0/0", json!(3), "tick 1 has an error for event 3, but 3 events"),
    ] {
        let mut file: Value = STORED.parse().unwrap();
        *file.pointer_mut(pointer).unwrap() = value;
        let message = Recording::from_json(&file.to_string()).unwrap_err().to_string();
        assert!(message.ends_with(reason), "{pointer}: {message}");
    }
}
