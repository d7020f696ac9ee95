//! Which clause of `a && b && c` was false, in both back ends and in recordings.

use bt_core::inspect::{NodeInfo, Observer, Report};
use bt_core::prelude::*;
use bt_script::{Script, dictionary};
use bt_view::{Recorder, Recording, Why};

#[derive(Blackboard, Debug)]
struct Keys {
    hp: u32,
    armed: bool,
}

dictionary! { Nothing {} }

/// The reason that a tree and its recording both give for the failure of one tick.
fn reason(mut tree: impl Tree<Keys, ()> + Inspect, hp: u32, armed: bool) -> Option<String> {
    let mut why = Why::new(&tree);
    tree.observed(&mut why).tick(&mut Keys { hp, armed }, &mut ());
    let mut recorder = Recorder::new(&tree, 1);
    recorder.tick(&mut tree, &mut Keys { hp, armed }, &mut ());
    let recording = Recording::from_json(&recorder.recording().to_json()).unwrap();
    assert_eq!(recording.failure().map(|why| why.to_string()), why.failure().map(|why| why.to_string()));
    why.failure().map(|failure| failure.reason().to_owned())
}

/// Asserts the reason that both back ends give, for each state of the keys.
macro_rules! assert_reasons {
    ({ $($tree:tt)+ } $($hp:literal, $armed:literal => $expected:expr;)+) => {{
        bt! { tree Compiled for Keys { $($tree)+ } }
        let script = Script::<Keys, Nothing>::parse("a.bt", &Compiled::new().source().to_string()).unwrap();
        $(
            assert_eq!(reason(Compiled::new(), $hp, $armed).as_deref(), $expected);
            assert_eq!(reason(script.instance(), $hp, $armed).as_deref(), $expected);
        )+
    }};
}

#[test]
fn the_first_false_clause_is_named() {
    assert_reasons!({ Sequence[Succeed, Check(hp > 0 && 10 / hp < 5 && armed)] }
        0, false => Some("failed at `hp > 0`");
        1, false => Some("failed at `10 / hp < 5`");
        9, false => Some("failed at `armed`");
        9, true => None;
    );
    assert_reasons!({ ReactiveSequence(halt_first: true)[Check(hp > 0 && armed), Succeed] } 1, false => Some("failed at `armed`"););
    assert_reasons!({ const ON: bool = 2 > 1 && 1 > 2; Check(ON && armed) } 0, true => Some("failed at `ON`"););
    assert_reasons!({ Check(2 > 1 && 1 > 2 && armed) } 0, true => Some("failed at `1 > 2`"););
}

#[test]
fn only_the_outermost_conjunction_has_clauses() {
    assert_reasons!({ Check((hp > 0 && armed) && (hp > 5 || !armed)) }
        1, false => Some("failed at `(hp > 0 && armed)`");
        1, true => Some("failed at `(hp > 5 || !armed)`");
    );
    assert_reasons!({ Check(hp > 0 && armed || hp == 7) } 1, false => Some("failed"); 7, false => None;);
    assert_reasons!({ Check(if armed && hp > 1 { hp > 3 } else { hp < 9 } && hp > 0) } 0, true => Some("failed at `hp > 0`"););
    assert_reasons!({ Invert< Check(hp > 0 && armed) > } 1, true => Some("succeeded"); 1, false => None;);
}

#[test]
fn no_clause_is_evaluated_twice() {
    fn note(seen: &mut Vec<u8>, clause: u8) -> bool {
        seen.push(clause);
        clause < 2
    }
    bt! { tree Notes for () in Vec<u8> { Check(note(cx, 1) && note(cx, 2) && note(cx, 3)) } }
    let mut tree = Notes::new();
    let mut why = Why::new(&tree);
    let mut seen = Vec::new();
    tree.observed(&mut why).tick(&mut (), &mut seen);
    tree.tick(&mut (), &mut seen);
    assert_eq!(seen, [1, 2, 1, 2]);
    assert_eq!(why.failure().unwrap().reason(), "failed at `note(cx, 2)`");
}

#[test]
fn an_observer_hears_no_report_and_nothing_of_a_precheck() {
    struct Heard(Vec<String>);
    impl Observer for Heard {
        fn report(&mut self, _: &NodeInfo<'_>, report: Report<'_>) {
            self.0.push(report.to_string());
        }

        fn false_clause(&mut self, _: &NodeInfo<'_>, clause: &str) {
            self.0.push(clause.into());
        }
    }
    fn hear(mut tree: impl Tree<Keys, ()> + Inspect) -> Vec<String> {
        let mut heard = Heard(Vec::new());
        for armed in [true, false] {
            tree.observed(&mut heard).tick(&mut Keys { hp: 1, armed }, &mut ());
        }
        heard.0
    }
    bt! { tree Guarded for Keys { aki::Sequence[Check(hp > 0 && armed), Forever< Succeed >] } }
    let script = Script::<Keys, Nothing>::parse("a.bt", &Guarded::new().source().to_string()).unwrap();
    assert_eq!([hear(Guarded::new()), hear(script.instance())], [["armed"]; 2]);
}

#[test]
fn a_recording_keeps_clauses_apart_from_its_events() {
    let mut tree = bt! { Check(2 > 1 && 1 > 2) };
    let mut recorder = Recorder::new(&tree, 1);
    recorder.tick(&mut tree, &mut (), &mut ());
    let json = recorder.recording().to_json();
    assert!(json.contains(r#""events":[{"enter":0},{"failure":0}],"clauses":[[1,"1 > 2"]]"#), "{json}");
    assert!(recorder.recording().to_html().contains("failed at `1 > 2`"));
    let error = Recording::from_json(&json.replace("[[1,", "[[2,")).unwrap_err();
    assert_eq!(error.to_string(), "the recording is damaged: tick 0 has a clause for event 2, but 2 events");
}
