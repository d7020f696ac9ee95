//! The same views of a loaded tree.

use std::time::Duration;

use bt_core::inspect::{NodeInfo, Observer};
use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{Instance, Loader, Script, dictionary};
use bt_view::{Format, Recorder, Why, draw};
use serde_json::Value;

#[derive(Blackboard, Debug, Default)]
struct Keys {
    laps: u32,
}

dictionary! { Nodes { context: [Clock] } }

fn load(text: &str) -> Instance<Keys, Nodes> {
    Script::parse("tree.bt", text).unwrap().instance()
}

/// The picture after each tick, the recorded ticks, and the id of the node to blame.
fn views(mut tree: impl Tree<Keys, TestContext> + Inspect) -> (Vec<String>, Value, u32) {
    let mut recorder = Recorder::new(&tree, 100);
    let mut pictures = Vec::new();
    let mut keys = Keys::default();
    let mut cx = TestContext::new(1);
    while recorder.tick(&mut tree, &mut keys, &mut cx) == Status::Running {
        pictures.push(draw(&tree, Format::Mermaid));
        cx.advance(Duration::from_secs(1));
    }
    let recording = recorder.recording();
    (pictures, recording.to_json().parse::<Value>().unwrap()["ticks"].take(), recording.failure().unwrap().node().id)
}

#[test]
fn a_script_looks_like_its_compiled_tree() {
    bt! {
        tree Runner for Keys in TestContext {
            tree Lap for Keys in TestContext { Sequence[Wait(2s), Let(laps + 1, => laps)] }
            ReactiveSwitch[Case[Check(laps > 5), Fail], Case[Check(laps < 5), Timeout(7s)< Forever< Subtree< Lap > > >]]
        }
    }
    let compiled = views(Runner::new());
    assert_eq!((compiled.0.len(), compiled.2), (7, 6));
    assert_eq!(views(load(&Runner::new().source().to_string())), compiled);
}

#[test]
fn a_fault_is_explained_with_its_place() {
    for (text, blamed) in [
        ("Sequence[\n  Let(1 / laps, => laps)]", "Let"),
        ("Sequence[\n  Repeat(1 / laps)< Succeed >]", "Repeat"),
        ("Sequence[\n  Best[Score((1 / laps) as f32)< Succeed >]]", "Best"),
    ] {
        let mut tree = load(text);
        let mut why = Why::new(&tree);
        tree.observed(&mut why).tick(&mut Keys::default(), &mut TestContext::new(1));
        let failure = why.failure().unwrap();
        assert_eq!(failure.node().name, blamed);
        assert!(failure.reason().starts_with("had a fault") && failure.reason().contains("zero"), "{failure}");
        assert!(failure.to_string().contains(", at tree.bt:2:3\n"), "{failure}");
    }
}

#[test]
fn two_trees_are_never_mixed() {
    let mut old = load("Sequence[Check(laps > 1)]");
    let mut new = load("Sequence[Check(laps > 2)]");
    let mut keys = Keys::default();
    let mut cx = TestContext::new(1);
    let mut recorder = Recorder::new(&old, 100);
    let mut why = Why::new(&old);
    recorder.tick(&mut old, &mut keys, &mut cx);
    recorder.tick(&mut new, &mut keys, &mut cx);
    recorder.tick(&mut new, &mut keys, &mut cx);
    let recording = recorder.recording();
    assert_eq!((recording.ticks(), recording.failure().unwrap().node().args), (1..3, "laps > 2"));

    new.observed(&mut why).tick(&mut keys, &mut cx);
    assert!(why.failure().is_none());
}

#[test]
fn a_reload_is_noticed_before_the_changed_node_runs() {
    let text = |last| format!("Sequence[Finally[Wait(9s), Succeed], {last}]");
    let script = Script::<Keys, Nodes>::parse("tree.bt", &text("Check(laps > 1)")).unwrap();
    let mut tree = script.instance();
    let mut keys = Keys::default();
    let mut cx = TestContext::new(1);
    let mut recorder = Recorder::new(&tree, 100);
    recorder.tick(&mut tree, &mut keys, &mut cx);
    for (tick, new) in (1..).zip([text("Check(laps > 2)"), format!("Invert< Invert< {} > >", text("Fail"))]) {
        script.replace("tree.bt", &new).unwrap();
        recorder.tick(&mut tree, &mut keys, &mut cx);

        let mut fresh = script.instance();
        let mut expected = Recorder::new(&fresh, 100);
        expected.tick(&mut fresh, &mut keys, &mut cx);
        let expected = expected.recording().to_json().replace("\"tick\":0", &format!("\"tick\":{tick}"));
        assert_eq!(recorder.recording().to_json(), expected);
    }
}

#[test]
fn the_tick_on_which_a_reload_keeps_state_is_recorded() {
    #[derive(Default)]
    struct Heard(Vec<String>);

    impl Observer for Heard {
        fn enter(&mut self, node: &NodeInfo<'_>) {
            self.0.push(format!("+{node}"));
        }

        fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
            self.0.push(format!("{node}:{status:?}"));
        }

        fn halt(&mut self, node: &NodeInfo<'_>) {
            self.0.push(format!("!{node}"));
        }
    }

    let plain = "Sequence[Wait(1s), Fail]";
    let to_failure = "+Sequence +Wait(1s) Wait(1s):Success +Fail Fail:Failure Sequence:Failure";
    for (old, new, expected) in [
        // The running nodes keep their ids, and in the second case lose their lines.
        (plain, "Sequence[Wait(1s), Wait(9s)]", "+Sequence +Wait(1s) Wait(1s):Success +Wait(9s)"),
        (plain, "// Moved.\nSequence[Wait(1s), Fail]", to_failure),
        // The old tree's halts are of ids that other nodes have now.
        (plain, "Sequence[Succeed, Wait(1s), Fail]", to_failure),
        ("Sequence[Wait(1s), Fail, Fail]", "Sequence[Wait(1s), Fail]", to_failure),
        (plain, "Invert< Sequence[Wait(1s), Fail] >", &format!("+Invert {to_failure} Invert:Success")),
        ("Race[Wait(9s), Wait(1s)]", "Race[Wait(1s)]", "+Race +Wait(1s) Wait(1s):Success Race:Success"),
    ] {
        let script: Script<Keys, Nodes> = Loader::new().keep_state(true).parse("tree.bt", old).unwrap();
        let mut tree = script.instance();
        let mut keys = Keys::default();
        let mut cx = TestContext::new(1);
        let mut recorder = Recorder::new(&tree, 100);
        recorder.tick(&mut tree, &mut keys, &mut cx);
        script.replace("tree.bt", new).unwrap();
        cx.advance(Duration::from_secs(1));
        recorder.tick(&mut tree, &mut keys, &mut cx);

        let mut heard = Heard::default();
        recorder.recording().replay(&mut heard);
        assert_eq!((recorder.recording().ticks(), heard.0.join(" ").as_str()), (1..2, expected), "{new}");
    }
}
