//! What is worked out at load gives what the interpreter gives, at the edges of numbers and of the step limit.

use std::path::Path;

use bt_core::inspect::Observer;
use bt_core::prelude::*;
use bt_script::{Loader, Script, dictionary};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mood {
    #[default]
    Calm,
    Angry,
}

#[derive(Clone, Copy, Debug, Default)]
struct Stats {
    speed: f32,
    id: u64,
}

#[derive(Blackboard, Clone, Debug, Default)]
struct Keys {
    x: f32,
    y: f32,
    i: i32,
    j: i32,
    small: u8,
    big: u64,
    wide: i64,
    letter: char,
    mood: Mood,
    maybe: Option<i32>,
    stats: Stats,
    out: f64,
    count: u32,
}

#[action]
fn bump(count: &mut u32) -> Status {
    *count += 1;
    Status::Success
}

/// Runs on every other tick.
#[action]
fn pause(small: &mut u8) -> Status {
    *small ^= 1;
    if *small == 1 { Status::Running } else { Status::Success }
}

dictionary! { Nodes { nodes: [bump, pause], types: [Mood [Calm, Angry], Stats { speed, id }] } }

fn load(text: &str) -> Script<Keys, Nodes> {
    Script::parse("test.bt", text).unwrap_or_else(|error| panic!("{error}"))
}

fn edge_values() -> impl Iterator<Item = Keys> {
    const FLOATS: [f32; 10] = [0.0, -0.0, 0.1, 3.0, -3.0, 1e-45, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    const INTEGERS: [i32; 8] = [0, 1, -1, 3, -7, 46_341, i32::MAX, i32::MIN];
    const LARGE: [u64; 7] = [0, 3, (1 << 53) - 1, 1 << 53, (1 << 53) + 1, 1 << 63, u64::MAX];
    let mut rng = fastrand::Rng::with_seed(1);
    (0..300).map(move |_| Keys {
        x: rng.choice(FLOATS).unwrap(),
        y: rng.choice(FLOATS).unwrap(),
        i: rng.choice(INTEGERS).unwrap(),
        j: rng.choice(INTEGERS).unwrap(),
        small: rng.choice([0, 3, 255]).unwrap(),
        big: rng.choice(LARGE).unwrap(),
        wide: (rng.choice(LARGE).unwrap() as i64).wrapping_neg(),
        letter: rng.choice(['a', 'z', char::MAX]).unwrap(),
        mood: rng.choice([Mood::Calm, Mood::Angry]).unwrap(),
        maybe: rng.bool().then_some(1),
        stats: Stats { speed: rng.choice(FLOATS).unwrap(), id: rng.choice(LARGE).unwrap() },
        ..Keys::default()
    })
}

/// `tree` has `@` for `expression`. Inside an `if`, only the interpreter can evaluate that.
fn assert_same_as_interpreted(tree: &str, expression: &str) {
    let quick = load(&tree.replace('@', expression));
    let interpreted = load(&tree.replace('@', &format!("if true {{ {expression} }} else {{ {expression} }}")));
    for keys in edge_values() {
        let outcome = |script: &Script<Keys, Nodes>| {
            let mut agent = script.instance();
            let mut keys = keys.clone();
            let status = agent.tick(&mut keys, &mut ());
            (status, format!("{:?}", keys.out), agent.take_fault().map(|fault| fault.message))
        };
        assert_eq!(outcome(&quick), outcome(&interpreted), "`{expression}` with {keys:?}");
    }
}

#[test]
fn tests_hold_for_the_same_values() {
    let pairs = "x 3.0, 3.0 x, x 0.0, x 0.1, x y, x f32::INFINITY, x f32::NEG_INFINITY, x f32::NAN, i 3, -7 i, i j, small 255, \
        big 9007199254740991, big 9007199254740992, big stats.id, wide -9007199254740991, letter 'z', stats.speed 3.0, i+j 3";
    let comparisons = pairs.split(", ").flat_map(|pair| {
        ["<", "<=", "==", "!=", ">=", ">"].map(|operator| pair.replace(' ', &format!(" {operator} ")))
    });
    let others = [
        "mood == Mood::Angry || Mood::Calm != mood && maybe.is_some()",
        "!(x < 3.0 && (i > 0 || maybe.is_none())) || small + 1 > 3",
        "j != 0 && i / j > 1",
        "i > 0 && x.floor() > 1.0 || j > 0",
        "(i > 0) == (j > 0)",
    ];
    let long = (0..30).map(|limit| format!("i != {}", 30 - limit)).collect::<Vec<_>>().join(" && ");
    for test in comparisons.chain(others.map(String::from)).chain([long]) {
        assert_same_as_interpreted("ReactiveSelector[Invert< Check(@) >, Fail]", &test);
        assert_same_as_interpreted("Check(@)", &test);
    }
}

#[test]
fn arithmetic_gives_the_same_values_and_faults() {
    let operations = ["x y", "i j", "small small", "big stats.id", "wide 3", "big 3"]
        .into_iter()
        .flat_map(|pair| ["+", "-", "*", "/", "%"].map(|operator| pair.replace(' ', &format!(" {operator} "))));
    let others = "-x, -i, -wide, x.abs(), i.abs(), i & j, i << small, i >> j, x as i32, x as u64, i as u8, i as f32, big as f32, \
        (big + 2) % 2, letter as u32, x * 0.1 + y";
    for value in operations.chain(others.split(", ").map(String::from)) {
        assert_same_as_interpreted("Let(@, => out)", &format!("({value}) as f64"));
    }
}

/// An observer hears of every node, so its tick takes no shortcut.
#[test]
fn steps_run_out_at_the_same_node() {
    struct Deaf;

    impl Observer for Deaf {}

    let endless = "Repeat(9999999, burst: true)< bump(=> count) >";
    let trees = [
        "Sequence[bump(=> count), Invert< Sequence[Succeed, bump(=> count), @] >]",
        "Sequence[Forever< Sequence[pause(=> small), bump(=> count), @] >]",
        "Invert< Repeat(3)< Sequence[bump(=> count), Selector[Check(count < 2), @]] > >",
        "ReactiveSelector[Sequence[Check(i == 0), Check(j > 0 || x > 1.0), Fail], Check(i > 0), @]",
        "Repeat(9999999, burst: true)< Selector[Sequence[Check(i == 0), Check(j > 0), Fail], bump(=> count)] >",
    ];
    for tree in trees {
        let script = load(&tree.replace('@', endless));
        let outcome = |is_observed: bool| {
            let mut agent = script.instance();
            let mut keys = Keys::default();
            let fault = (0..3).find_map(|_| {
                match is_observed {
                    true => agent.observed(&mut Deaf).tick(&mut keys, &mut ()),
                    false => agent.tick(&mut keys, &mut ()),
                };
                agent.take_fault()
            });
            (keys.count, fault.expect("the steps run out"))
        };
        assert_eq!(outcome(false), outcome(true), "{tree}");
    }
}

#[test]
fn a_script_is_printed_from_its_files_as_they_were_loaded() {
    let read = |path: &Path| {
        Ok(if path.ends_with("a.bt") { "include \"b.bt\"; let a: u8 = 1;" } else { "let b: u8 = 2;" }.into())
    };
    let script: Script<Keys, Nodes> =
        Loader::new().parse_with("main.bt", "include \"a.bt\"; Fallback[Fail]", read).unwrap();
    assert_eq!(script.to_string(), "let b: u8 = 2;\nlet a: u8 = 1;\n\nSelector[Fail]\n");
}
