//! The warnings and bounds of `bt check`.

#[allow(dead_code)]
mod support;

use serde_json::{Value, json};
use support::Folder;

const DICTIONARY: &str = r#"{"bt_dictionary": 1, "abilities": ["Clock"],
    "keys": [{"name": "seen", "type": "heapless::Vec<u8, 4>"}, {"name": "all", "type": "Vec<u8>"}, {"name": "n", "type": "u8"}],
    "nodes": [{"name": "Drive", "kind": "action"}, {"name": "Sees", "kind": "condition"}, {"name": "Any", "kind": "composite"}]}"#;

fn report(folder: &Folder, args: &str) -> Value {
    let run = folder.run(&format!("check --json {args}"));
    assert_eq!(run.code, 0, "{run:?}");
    run.out.parse().unwrap()
}

/// Each warning's name, and the word that it points at.
fn warnings(folder: &Folder, args: &str) -> String {
    let describe = |warning: &Value| {
        let text = folder.text(warning["file"].as_str().unwrap());
        let line = text.lines().nth(warning["line"].as_u64().unwrap() as usize - 1).unwrap();
        let rest = line.chars().skip(warning["column"].as_u64().unwrap() as usize - 1);
        assert!(warning["help"].as_str().is_some_and(|fix| !fix.is_empty()), "{warning}");
        let word: String = rest.take_while(|c| c.is_alphanumeric() || "_-".contains(*c)).collect();
        format!("{} {word}", warning["name"].as_str().unwrap())
    };
    let report = report(folder, args);
    report["warnings"].as_array().into_iter().flatten().map(describe).collect::<Vec<_>>().join(", ")
}

#[track_caller]
fn assert_warnings(file: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(warnings(&Folder::with(&[(file, text)]), file), *expected, "{text}");
    }
}

/// Each tree's name, and its bound or the node that leaves that open.
fn bounds(folder: &Folder, args: &str) -> String {
    let describe = |bound: &Value| {
        let culprit = bound["unbounded"]["message"].as_str().map(|cause| cause.split('`').nth(1).unwrap().to_owned());
        format!("{} {}", bound["tree"].as_str().unwrap(), culprit.unwrap_or_else(|| bound["leaf_calls"].to_string()))
    };
    let report = report(folder, &format!("--bounds {args}"));
    report["bounds"].as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join(", ")
}

#[test]
fn nodes_that_never_run() {
    assert_warnings(
        "a.bt",
        &[
            ("Sequence[A, Forever< B >, C, D]", "never_runs C"),
            ("Selector[A, Succeed, B]", "never_runs B"),
            ("Selector[ForceSuccess< A >, B]", "never_runs B"),
            ("tree Idle { Repeat< Log(\"z\") > } Sequence[Subtree< Idle >, B]", "never_runs B"),
            ("IfElse[Wait(1s), A, B]", "never_runs B"),
            ("Switch[Case[Fail, A], Case[Succeed, B], Case[C, D], E]", "never_runs A, never_runs Case"),
            ("Race[Succeed, A]", "never_runs A"),
            ("Rotate[Forever< A >, B]", "never_runs B"),
            ("Repeat(0)< A >", "never_runs A"),
            ("aki::ReturnSuccess< Sequence[Wait(1s), A] >", "never_runs A"),
            // Each of these can run.
            ("Sequence[Repeat< A >, #[disabled] B]", ""),
            ("Selector[Timeout(1s)< Forever< A > >, B]", ""),
            ("Finally[Forever< A >, B]", ""),
            ("ReactiveSwitch[Case[Succeed, Once< A >], B]", ""),
            ("const DEBUG: bool = false; Sequence[Check(DEBUG), A]", ""),
            ("Selector[Let(n + 1, => n), OnOverflow]", ""),
            ("Selector[Mine< Succeed >, B]", ""),
            ("aki::Selector[Sequence[ForceFailure< A >, Asked], B]", ""),
        ],
    );
}

#[test]
fn nodes_that_never_end() {
    assert_warnings(
        "a.bt",
        &[
            ("ReactiveSequence[Wait(1s), Wait(1s)]", "never_ends ReactiveSequence"),
            ("ReactiveSequence[Sees, Wait(1s), Delay(1s)< A >]", "never_ends ReactiveSequence, never_runs A"),
            ("UntilFailure< ForceSuccess< A > >", "never_ends UntilFailure"),
            ("ReactiveSequence[Sees, Wait(1s)]", ""),
            ("ReactiveSequence(every: 5s)[Wait(1s), Wait(1s)]", ""),
            ("ReactiveSequence[Wait(1s), builtin::Uninterruptible< Wait(1s) >]", ""),
            ("ReactiveSequence[Sees, Repeat< Wait(1s) >]", ""),
            ("Parallel[Forever< A >, builtin::Every(1s)< Log(\"beat\") >]", ""),
        ],
    );
}

#[test]
fn times_and_counts() {
    assert_warnings(
        "a.bt",
        &[
            ("Timeout(1s)< Wait(2s) >", "short_timeout Timeout"),
            ("const REST: Duration = 1s; Timeout(1.0)< Selector[A, Wait(REST)] >", "short_timeout Timeout"),
            ("tree Nap { Delay(2s)< A > } Timeout(5s)< Repeat(3)< Subtree< Nap > > >", "short_timeout Timeout"),
            ("Timeout(3s)< Sequence[Wait(2s), A, Wait(2s)] >", "short_timeout Timeout"),
            ("Timeout(3s)< Selector[Sequence[A, Wait(2s)], Wait(2s)] >", ""),
            ("Timeout(1s)< Wait(1200ms, jitter: 500ms) >", ""),
            ("Timeout(1s)< behavior3::Delay(2s)< A > >", ""),
            ("Repeat(-1)< A >", "negative_count -1"),
            ("const TRIES: i32 = -1; Retry(TRIES)< A >", "negative_count TRIES"),
            ("RepeatUntilSuccess(-1)< A >", "negative_count -1"),
        ],
    );
}

#[test]
fn writes_in_parallel() {
    assert_warnings(
        "a.bt",
        &[
            ("Parallel[A(=> n), Sequence[B, C(=> n)]]", "parallel_writes C"),
            ("Race[A(=> pose.x), B(=> pose)]", "parallel_writes B"),
            ("ReactiveParallel[A(=> pose), B(=> pose.x)]", "parallel_writes B"),
            ("tree Aim { Let(1, => n) } FirstToEnd[A(=> n), Subtree< Aim >]", "parallel_writes Subtree"),
            ("Parallel[A(=> pose.x), B(=> pose.y), C(pose)]", ""),
            ("Parallel[Sequence[A(=> n), B(=> n)], C]", ""),
            ("Parallel[SetField(1, => ammo[\"a\"]), SetField(1, => ammo[\"b\"])]", ""),
            ("Parallel[With(let n: u8 = 0)< A(=> n) >, With(let n: u8 = 0)< A(=> n) >]", ""),
            ("tree Own { let n: u8 = 0; A(=> n) } Parallel[Subtree< Own >, Subtree< Own >, A(=> n)]", ""),
        ],
    );
}

#[test]
fn an_action_that_starts_before_it_stops() {
    let found = "missing_halt_first ReactiveSelector";
    let cases = [
        ("ReactiveSelector[Sequence[Sees, Drive], Drive]", found),
        ("tree Back { Sequence[Sees, Drive] } ReactiveSelector[Subtree< Back >, Sequence[Drive, Wait(1s)]]", found),
        ("ReactiveSelector(halt_first: true)[Sequence[Sees, Drive], Drive]", ""),
        ("ReactiveSelector[Sequence[Sees, Wait(1s)], Sequence[Sees, Drive]]", ""),
        ("ReactiveSelector[Sequence[Sees, Wait(1s), Drive], Drive]", ""),
        ("ReactiveSelector[Sequence[Sees, Drive], builtin::Uninterruptible< Drive >]", ""),
        ("ReactiveSequence[ForceSuccess< Sequence[Sees, Drive] >, Drive]", ""),
        ("ReactiveSwitch[Case[Sees, Drive], Drive]", ""),
    ];
    for (text, expected) in cases {
        assert_eq!(
            warnings(&Folder::with(&[("a.bt", text), ("d.json", DICTIONARY)]), "-d d.json a.bt"),
            expected,
            "{text}"
        );
    }
    // Without a dictionary, only its use tells an action from a condition.
    assert_warnings(
        "a.bt",
        &[
            cases[0],
            ("ReactiveSelector[Sequence[Sees, Drive(=> n)], Sequence[Sees, Drive(=> n)], Idle]", found),
            ("ReactiveSelector[Sequence[Sees, Fight], Sequence[Sees, Flee]]", ""),
        ],
    );
}

#[test]
fn what_nothing_uses() {
    assert_warnings(
        "guard.bt",
        &[
            ("let n: u8 = 0; const N: u8 = 0; tree Spare { A } B", "unused_key n, unused_const N, unused_tree Spare"),
            ("tree One { const N: u8 = 0; A } tree Two { const N: u8 = 0; A(N) } Sequence[One, Two]", "unused_const N"),
            ("let n: u8 = 0; tree Part { A(n) } Subtree< Part >", "unused_key n"),
            ("const N: u8 = 0; tree Guard { A } tree Spare { B }", "unused_const N, unused_tree Spare"),
            ("const A: u8 = 0; const B: u8 = A; let n: u8 = B; const C: u8 = 1; Log(\"{n:?} {C}\")", ""),
            ("let n: u8 = 0; tree Spare { A } Sequence[A, #[disabled] Sequence[A(=> n), Subtree< Spare >]]", ""),
            ("let _n: u8 = 0; pub tree Shared { A } tree Other { A } alias Short = Other; Short", ""),
            // A library.
            ("const N: u8 = 0; tree Dodge { A } tree Roll { let n: u8 = 0; B }", "unused_key n"),
        ],
    );
    let folder = Folder::with(&[
        ("a.bt", "include \"moves.bt\" Subtree< Dodge >"),
        ("moves.bt", "const N: u8 = 0; tree Dodge { Repeat(-1)< A > } tree Roll { B }"),
    ]);
    assert_eq!(warnings(&folder, "."), "negative_count -1");
}

const ALLOWED: &str = r#"#[allow(unused_const)]
const N: u8 = 0;
#[allow(unused_key, reason = "for later")]
let n: u8 = 0;

#[allow(unused_tree, negative_count)]
tree Spare {
    Repeat(-1)< A >
}

#[allow(short_timeout)]
Selector[
    ForceSuccess< Timeout(1s)< Wait(2s) > >,
    #[allow(never_runs)]
    B,
]
"#;

#[test]
fn allow_silences_one_lint_at_and_below_its_place() {
    assert_warnings(
        "a.bt",
        &[
            (ALLOWED, ""),
            ("Sequence[#[allow(negative_count)] Repeat(-1)< A >, Repeat(-2)< A >]", "negative_count -2"),
            ("#[allow(never_run)] Selector[Succeed, A]", "unknown_lint never_run, never_runs A"),
        ],
    );
    let folder = Folder::with(&[
        ("a.bt", "#[allow(never_runs)] tree Part { include \"b.bt\" } Subtree< Part >"),
        ("b.bt", "Selector[Succeed, A]"),
    ]);
    assert_eq!(warnings(&folder, "a.bt"), "");
}

#[test]
fn formatting_and_conversion_keep_allow() {
    let folder = Folder::with(&[("a.bt", ALLOWED)]);
    assert_eq!(folder.pipe("fmt -", &ALLOWED.replace("]\n", "] ")).succeeds(), ALLOWED);
    assert_eq!(folder.run("convert --to bt a.bt").succeeds(), ALLOWED);
    assert_eq!(folder.run("convert --to behavior3 a.bt -o a.json").code, 0);
    assert_eq!(folder.run("convert --to bt a.json").succeeds(), ALLOWED);
    assert_eq!(warnings(&folder, "a.json"), "");
    let aki = |text| folder.pipe("convert --to aki -", text).succeeds();
    assert_eq!(aki("#[allow(unused_key)] let n: i32 = 0; #[allow(never_runs)] A"), aki("let n: i32 = 0; A"));
}

#[test]
fn only_deny_warnings_lets_a_warning_change_the_status() {
    let folder = Folder::with(&[("a.bt", "Selector[Succeed, Fail]"), ("b.bt", "Succeed")]);
    let run = folder.run("check a.bt");
    assert!(run.code == 0 && run.err.starts_with("warning[never_runs]: `Fail` can never run"), "{run:?}");
    folder.run("check --deny-warnings a.bt").fails_with(&["a.bt:1:19", "help: remove it"]);
    folder.run("check --deny-warnings b.bt").succeeds();
    assert_eq!(folder.run("check --deny-warnings --json a.bt").code, 1);
    let warning = json!({
        "name": "never_runs", "file": "a.bt", "line": 1, "column": 19,
        "message": "`Fail` can never run: `Succeed` never fails", "help": "remove it, or change `Succeed`",
    });
    assert_eq!(report(&folder, "a.bt"), json!({"version": 1, "diagnostics": [], "warnings": [warning]}));
}

#[test]
fn the_blocks_of_a_rust_file() {
    assert_warnings(
        "a.rs",
        &[
            ("fn main() { bt! { Succeed }; bt! { Selector[Succeed, A] }; }", "never_runs A"),
            ("bt! { tree Idle { Forever< A > } } bt! { tree Brain { Sequence[Subtree< Idle >, B] } }", "never_runs B"),
            ("bt! { const N: u8 = 0; tree Brain { tree Spare { A } B } }", "unused_const N, unused_tree Spare"),
            ("#[derive(Action)] struct Go; bt! { ReactiveSequence[Go, Go] }", "missing_halt_first ReactiveSequence"),
            ("#[action] fn go() {} bt! { ReactiveSelector[go, go] }", ""),
            // The name has another meaning in the second module.
            ("mod a { bt! { tree Go { Succeed } } } mod b { struct Go; bt! { tree B { Selector[Go, A] } } }", ""),
            ("bt! { Selector[#[cfg(test)] Succeed, A] }", ""),
            ("bt! { Selector[#[cfg(test)] Succeed, #[cfg(not(test))] Succeed, A] }", "never_runs A"),
            ("bt! { Selector[Succeed, #[cfg(not(test))] A] }", "never_runs A"),
            ("bt! { let n: u8 = 0; Sequence[A, #[cfg(test)] B(n)] }", ""),
            ("bt! { Invert[#[cfg(unix)] A, #[cfg(windows)] B] }", ""),
        ],
    );
    let many: String = (0..9).map(|number| format!("#[cfg(option{number})] A,")).collect();
    let folder = Folder::with(&[
        ("game/Cargo.toml", ""),
        ("game/src/a.rs", "bt! { tree Guard { include \"ai/guard.bt\" } }"),
        ("game/ai/guard.bt", "Repeat(-1)< A >"),
        ("bad.rs", "bt! { tree A { Wait(5) } }\nbt! { Invert[A, B] }"),
        ("none.rs", "fn main() {}"),
        ("many.rs", &format!("bt! {{ Sequence[{many}] }} macro_rules! m {{ ($a:tt) => {{ bt! {{ $a }} }} }}")),
    ]);
    assert_eq!(warnings(&folder, "game/src/a.rs none.rs game"), "negative_count -1");
    folder.run("check bad.rs").fails_with(&["bad.rs:1:21", "has no unit", "bad.rs:2:7"]);
    folder.run("check none.rs").fails_with(&["it has no `bt!` block"]);
    assert_eq!(report(&folder, "many.rs")["left_out"].as_array().unwrap().len(), 2);
}

#[test]
fn bounds_are_figures_or_name_what_leaves_them_open() {
    let cases = [
        ("Sequence[Sees, Repeat(n)< Drive >]", "a 2"),
        ("Sequence[Sees, Repeat(n, burst: true)< Drive >]", "a Repeat(n, burst: true)"),
        ("ForEach(seen, => n)< Sequence[Sees, Drive] >", "a 8"),
        ("ForEach(all, => n)< Drive >", "a ForEach(all, => n)"),
        ("ForEach(all, => n)< Wait(1s) >", "a 2"),
        ("let few: [u8; 3] = [1, 2, 3]; ForEach(few, => n)< Drive >", "a 3"),
        ("Any[Drive]", "a Any"),
        ("tree Dodge { Drive } tree Roll { Sequence[Sees, Drive] }", "Dodge 1, Roll 2"),
    ];
    for (text, expected) in cases {
        assert_eq!(
            bounds(&Folder::with(&[("a.bt", text), ("d.json", DICTIONARY)]), "-d d.json a.bt"),
            expected,
            "{text}"
        );
    }
    let rust = "const TRIES: u8 = 3; struct Keys { map: Map<u8, u8>, pub slots: [u8; 5], n: u8 }
        bt! { tree Scan for Keys { ForEach(slots, => n)< Retry(TRIES, burst: true)< A > > } }
        bt! { tree Builds { Sequence[#[cfg(not(test))] A, Subtree< Scan >] } tree Far { Subtree< Elsewhere > } }";
    let huge = "Repeat(4000000000, burst: true)<".repeat(3) + "A >>>";
    let folder = Folder::with(&[("a.rs", rust), ("huge.bt", &huge), ("a.bt", "Sequence[Succeed, Fail]")]);
    assert_eq!(bounds(&folder, "a.rs"), "Scan 15, Builds 16, Far Subtree< Elsewhere >");
    assert!(folder.run("check --bounds huge.bt").out.contains("multiply to more than"));
    assert_eq!(folder.run("check --bounds a.bt").succeeds(), "a.bt:1:1: `a` makes at most 2 leaf calls in a tick\n");
}
