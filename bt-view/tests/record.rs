//! Recording, saving and opening.

mod support;

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::time::Duration;

use bt_core::inspect::{NodeInfo, Observer, Report};
use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_view::{Recorder, Recording};
use serde_json::{Value, json};

/// Never change this file: it stands for those that users have saved.
const VERSION_1: &str = include_str!("recordings/version-1.json");

#[derive(Blackboard, Debug, Default)]
struct Keys {
    laps: u32,
    name: &'static str,
}

bt! {
    tree Runner for Keys in TestContext {
        Switch[Case[Succeed, Timeout(9s)< Forever< Sequence[Let(laps + 1, => laps), Wait(2s)] > >]]
    }
}

#[derive(Default)]
struct Log(Vec<String>);

impl Observer for Log {
    fn enter(&mut self, node: &NodeInfo<'_>) {
        self.0.push(format!("+{}", node.name));
    }

    fn result(&mut self, node: &NodeInfo<'_>, status: Status) {
        self.0.push(format!("{}:{status:?}", node.name));
    }

    fn halt(&mut self, node: &NodeInfo<'_>) {
        self.0.push(format!("!{}", node.name));
    }

    fn report(&mut self, node: &NodeInfo<'_>, report: Report<'_>) {
        self.0.push(format!("{}({report})", node.name));
    }
}

fn replayed(recording: &Recording) -> String {
    let mut log = Log::default();
    recording.replay(&mut log);
    log.0.join(" ")
}

fn saved(recorder: &Recorder) -> Value {
    serde_json::from_str(&recorder.recording().to_json()).unwrap()
}

fn run(ticks: usize, capacity: usize) -> (Runner, Recorder) {
    let mut tree = Runner::new();
    let mut keys = Keys { laps: 0, name: "Ann" };
    let mut cx = TestContext::new(1);
    let mut recorder = Recorder::new(&tree, capacity);
    for _ in 0..ticks {
        recorder.tick(&mut tree, &mut keys, &mut cx);
        recorder.time(cx.now());
        cx.advance(Duration::from_secs(1));
    }
    (tree, recorder)
}

#[test]
fn dropped_ticks_leave_what_was_running_and_the_keys() {
    for ticks in 1..25 {
        let (tree, _) = run(ticks, 1);
        let mut running = Vec::new();
        tree.nodes(&mut |node| running.extend((tree.is_running(node) && node.name != "Case").then_some(node.id)));
        let start = &saved(&run(ticks + 3, 3).1)["start"];
        assert_eq!((&start["tick"], &start["running"]), (&json!(ticks), &json!(running)));
    }
    let file = saved(&run(7, 2).1);
    assert_eq!(file["start"]["keys"], json!([{"name": "laps", "value": "2"}, {"name": "name", "value": "\"Ann\""}]));
    assert_eq!((&file["ticks"][0]["keys"], &file["ticks"][1]["keys"]), (&Value::Null, &json!([[0, "3"]])));
    assert_eq!(file["ticks"][1]["micros"], 6_000_000);
}

#[test]
fn a_failure_is_explained_from_its_tick_alone() {
    let recording = run(10, 0).1.recording();
    assert_eq!(recording.ticks(), 9..10);
    assert_eq!(replayed(&recording), "+Switch +Timeout +Forever !Forever Timeout:Failure Switch:Failure");
    assert_eq!(recording.failure().unwrap().reason(), "ran out of time");
}

#[test]
fn it_can_start_in_mid_run_and_hears_a_halt_after_the_last_tick() {
    let (mut tree, _) = run(1, 1);
    let mut recorder = Recorder::new(&tree, 5);
    tree.observed(&mut recorder).halt(&mut Keys::default(), &mut TestContext::new(1));
    let expected = "+Switch +Timeout +Forever +Sequence +Wait !Wait !Sequence !Forever !Timeout !Switch";
    assert_eq!(replayed(&recorder.recording()), expected);
}

#[test]
fn waiting_for_a_slot_is_not_replayed_as_a_fault() {
    let tree = bt! { Fail };
    let mut recorder = Recorder::new(&tree, 1);
    tree.nodes(&mut |node| {
        recorder.enter(node);
        recorder.report(node, Report::SlotTaken);
        recorder.result(node, Status::Failure);
    });
    let recording = Recording::from_json(&recorder.recording().to_json()).unwrap();
    assert_eq!(recording.failure().unwrap().reason(), "failed");
    assert!(recording.to_html().contains(&Report::SlotTaken.to_string()));
}

#[test]
fn a_halt_that_it_missed_shows_on_the_next_tick() {
    let mut tree = bt! { Rotate[Invert< Wait(1s) >] };
    let mut cx = TestContext::new(1);
    let mut recorder = Recorder::new(&tree, 1);
    recorder.tick(&mut tree, &mut (), &mut cx);
    tree.reset(&mut (), &mut cx);
    recorder.tick(&mut tree, &mut (), &mut cx);
    assert_eq!(replayed(&recorder.recording()), "+Rotate +Invert +Wait !Wait !Invert !Rotate +Rotate +Invert +Wait");
}

#[test]
fn memory_is_bounded_whatever_the_capacity() {
    let mut tree = bt! { Repeat(150_000, burst: true)< Succeed > };
    let mut recorder = Recorder::new(&tree, usize::MAX);
    recorder.tick(&mut tree, &mut (), &mut ());
    assert_eq!(recorder.recording().ticks(), 0..2);
    for _ in 0..11 {
        recorder.tick(&mut tree, &mut (), &mut ());
    }
    assert!(recorder.recording().ticks().start > 0);

    let mut recorder = Recorder::new(&tree, 1);
    (0..2_000).for_each(|index| _ = recorder.key(&index.to_string(), &"敌".repeat(index)));
    let keys = &saved(&recorder)["start"]["keys"];
    assert_eq!(keys.as_array().unwrap().len(), 1_000);
    assert_eq!(keys[999]["value"], format!("\"{}…", "敌".repeat(333)));
}

fn keys_of(value: &dyn Debug) -> Vec<(String, String)> {
    let file = saved(Recorder::new(&bt! { Succeed }, 1).keys(value));
    let pair = |key: &Value| (key["name"].as_str().unwrap().into(), key["value"].as_str().unwrap().into());
    file["start"]["keys"].as_array().unwrap().iter().map(pair).collect()
}

#[test]
fn each_field_reads_as_its_own_debug_form() {
    #[derive(Debug)]
    #[allow(dead_code)]
    struct Point {
        x: f32,
        tags: Vec<u8>,
    }

    macro_rules! check {
        ($($field:ident: $ty:ty = $value:expr,)*) => {
            #[derive(Debug)]
            struct Board { $($field: $ty,)* }
            let board = Board { $($field: $value,)* };
            assert_eq!(keys_of(&board), [$((stringify!($field).into(), format!("{:?}", board.$field)),)*]);
        };
    }
    check! {
        nested: Option<Point> = Some(Point { x: 1.5, tags: vec![] }),
        list: Vec<(u8, Point)> = vec![(1, Point { x: 0.0, tags: vec![1, 2] }), (2, Point { x: 2.0, tags: vec![3] })],
        text: &'static str = "a,\n    fake: 1,\n}",
        comma: char = ',',
        unit: () = (),
        速度: Duration = Duration::from_millis(1500),
    }
}

#[test]
fn the_fields_of_a_field_are_keys_while_they_exist() {
    #[derive(Debug)]
    #[allow(dead_code)]
    enum Plan {
        Idle,
        Eat { food: Vec<u8>, then: Box<Plan> },
    }

    #[derive(Debug)]
    struct Board {
        plan: Plan,
    }

    let eat = |then| Plan::Eat { food: vec![1, 2], then: Box::new(then) };
    let mut board = Board { plan: eat(eat(eat(Plan::Idle))) };
    let expected = [
        ("plan", "Eat"),
        ("plan.food", "[1, 2]"),
        ("plan.then", "Eat"),
        ("plan.then.food", "[1, 2]"),
        ("plan.then.then", "Eat { food: [1, 2], then: Idle }"),
    ];
    assert_eq!(keys_of(&board), expected.map(|(name, value)| (name.into(), value.into())));

    let tree = bt! { Succeed };
    let mut recorder = Recorder::new(&tree, 9);
    recorder.key("weather.wind", &1).keys(&board);
    board.plan = eat(Plan::Idle);
    recorder.end_tick(&tree).keys(&board).end_tick(&tree).keys(&board);
    let ticks = &saved(&recorder)["ticks"];
    assert_eq!((&ticks[0]["keys"], &ticks[1]["keys"]), (&json!([[4, null], [5, null], [3, "Idle"]]), &Value::Null));
}

#[test]
fn other_debug_forms_are_kept() {
    struct Private;

    impl Debug for Private {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            let map = BTreeMap::from([("a", 1), ("b", 2)]);
            f.debug_struct("Private")
                .field("map", &map)
                .field("grid", &format_args!("a: 1\nb: 2"))
                .finish_non_exhaustive()
        }
    }
    assert_eq!(
        keys_of(&Private),
        [("map".into(), r#"{ "a": 1, "b": 2 }"#.into()), ("grid".into(), "a: 1 b: 2".into())]
    );
    assert_eq!(keys_of(&(1, 2)), [("blackboard".into(), "(1, 2)".into())]);
    assert_eq!(keys_of(&()), []);
}

#[test]
fn a_saved_recording_opens_as_it_was() {
    let recording = run(30, 20).1.recording();
    assert_eq!(Recording::from_json(&recording.to_json()), Ok(recording));
}

#[test]
fn version_1_opens() {
    let recording = Recording::from_json(VERSION_1).unwrap();
    assert_eq!(recording.ticks(), 40..43);
    assert_eq!(
        replayed(&recording),
        "+ReactiveSwitch +Subtree +Assert +追击 +NotNull NotNull:Success +NotNull NotNull:Success \
         追击(still running after its one tick) !追击 +追击 追击(division by zero) 追击:Failure \
         Assert(assertion failed: lost it) Assert:Failure Subtree:Failure ReactiveSwitch:Failure"
    );
    let failure = recording.failure().unwrap().to_string();
    assert!(
        failure.starts_with("Hunter failed because 追击(speed / load) had a fault: division by zero, at chase.bt:2:5")
    );
    assert_eq!(serde_json::from_str::<Value>(&recording.to_json()).unwrap(), VERSION_1.parse::<Value>().unwrap());
    assert_eq!(Recording::from_json(&format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))), Ok(recording));
}

#[test]
fn damage_is_refused_with_a_reason() {
    let refusal = |json: &str| Recording::from_json(json).unwrap_err().to_string();
    for (pointer, value, reason) in [
        ("/format", json!("other"), "this is not a recording"),
        ("/version", json!(2), "is of version 2, and this release reads version 1"),
        ("/version", json!("1"), "`version` is not a whole number"),
        ("/nodes", json!([]), "it has no nodes"),
        ("/nodes/0/depth", json!(1), "node 0 cannot have the depth 1"),
        ("/nodes/2/depth", json!(0), "node 2 cannot have the depth 0"),
        ("/nodes/2/depth", json!(3), "node 2 cannot have the depth 3"),
        ("/nodes/2/depth", json!(u32::MAX), "node 2 is more than 1000 levels deep"),
        ("/nodes/2/role", json!("\u{1b}[2J"), r"unknown variant `\u{1b}[2J`"),
        ("/start/tick", json!(u64::MAX), "it cannot start at tick"),
        ("/start/running/0", json!(6), "it starts with node 6 running, but has 6 nodes"),
        ("/ticks/1/events/0", json!({"halt": 6}), "tick 41 names node 6, but there are 6 nodes"),
        ("/ticks/1/keys/0/0", json!(2), "tick 41 names key 2, but there are 2 keys"),
        ("/ticks/0", json!({}), "missing field `events` at line 1"),
    ] {
        let mut file: Value = VERSION_1.parse().unwrap();
        *file.pointer_mut(pointer).unwrap() = value;
        let message = refusal(&file.to_string());
        assert!(message.contains(reason), "{pointer}: {message}");
    }
    assert!(refusal(&VERSION_1[..200]).starts_with("the recording is damaged: it is cut off at line "));
    assert!(refusal("").contains("not a recording") && refusal("Sequence[A]").contains("not a recording"));
    assert!(refusal(&format!("{{\"version\": {}", "[".repeat(100_000))).contains("damaged"));
}

#[test]
fn whatever_opens_can_be_shown() {
    let digits: Vec<_> = VERSION_1.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut opened = 0;
    for _ in 0..2_000 {
        let mut json = VERSION_1.to_owned();
        for _ in 0..random.usize(1..8) {
            let at = digits[random.usize(..digits.len())];
            json.replace_range(at..=at, &random.u8(0..7).to_string());
        }
        if let Ok(recording) = Recording::from_json(&json) {
            opened += 1;
            assert!(recording.to_html().ends_with("</html>\n"));
            assert!(recording.failure().is_none_or(|failure| failure.to_string().contains(" because ")));
        }
    }
    assert!(opened > 200, "only {opened} opened");
}

#[test]
fn names_and_values_stay_text_in_the_page() {
    let tree = support::Sketch::of_markup();
    let mut recorder = Recorder::new(&tree, 1);
    support::MARKUP.iter().for_each(|text| _ = recorder.end_tick(&tree).key(text, &format_args!("{text}")));
    let html = recorder.recording().to_html();
    support::assert_plain(&html);
    assert_eq!(["</script>", "<img", "<!--", "\"firstTick\""].map(|part| html.matches(part).count()), [2, 0, 0, 1]);
}
