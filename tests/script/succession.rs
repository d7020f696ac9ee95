//! Which keys outlast a reload.

use bt_core::prelude::*;

use crate::game::{Agent, parse};

/// Each use of `Count` counts its own ticks, and logs them.
const TREES: &str = r#"
    tree Count(out: &mut i32, step: i32 = 1) { let n: i32 = 0; Sequence[Let(n + step, => n), Log("{n}")] }
    tree Twice(out: &mut i32) { Sequence[Count(=> out), Count(=> out)] }
"#;

/// What the uses in `new` log on their first tick, after two ticks of `old`.
fn counts(old: &str, new: &str) -> String {
    let script = parse(&format!("{TREES} {old}")).unwrap();
    let mut agent = Agent::new(script.instance());
    agent.tick();
    agent.tick();
    script.replace("test.bt", &format!("{TREES} {new}")).unwrap();
    agent.log.clear();
    agent.tick();
    agent.log.join(" ").replace("Info ", "")
}

#[test]
fn a_use_is_known_by_its_arguments() {
    let old = "Sequence[Count(=> hp)]";
    assert_eq!(counts(old, "Sequence[Count(=> numbers[0]), Count(=> hp)]"), "1 3");
    assert_eq!(counts(old, "Sequence[Count(=> numbers[0])]"), "1");
    assert_eq!(counts(old, "Selector[Fail, Invert< Count(=> hp, step: 10) >]"), "12");
    let old = "Sequence[Count(=> hp, step: 1), Count(=> hp, step: 10)]";
    assert_eq!(counts(old, "Sequence[Count(=> hp, step: 10), Count(=> hp, step: 1)]"), "30 3");
    assert_eq!(counts(old, "Sequence[Count(=> hp, step: 10)]"), "30");
    assert_eq!(counts("Twice(=> hp)", "Sequence[Twice(=> numbers[0]), Twice(=> hp)]"), "1 1 3 3");
}

#[test]
fn uses_that_are_written_alike_are_known_by_their_branches() {
    let once = "Sequence[Check(hp > 0), Repeat(1, burst: true)< Count(=> hp) >]";
    let twice = "Sequence[Check(hp > 1), Repeat(1, burst: true)< Count(=> hp) >]";
    let old = format!("Sequence[{once}, Repeat(2, burst: true)< {twice} >]");
    assert_eq!(counts(&old, &format!("Sequence[{twice}, {once}]")), "5 3");
    assert_eq!(counts(&old, &format!("Sequence[Count(=> hp), {twice}]")), "1 5");
}

#[test]
fn a_use_that_is_in_doubt_starts_from_first_values() {
    assert_eq!(counts("Sequence[Count(=> hp)]", "Sequence[Count(=> hp), Count(=> hp)]"), "1 1");
    assert_eq!(counts("Sequence[Count(=> hp), Count(=> hp)]", "Sequence[Count(=> hp)]"), "1");
}

#[test]
fn agents_that_missed_different_reloads_each_keep_their_own_keys() {
    let script = parse("let a: u8 = 1; let b: u8 = 2; Fail").unwrap();
    let older = Agent::new(script.instance());
    script.replace("test.bt", "let b: u8 = 3; let a: u8 = 4; Fail").unwrap();
    let newer = Agent::new(script.instance());
    script.replace("test.bt", "let a: u8 = 0; let b: u8 = 0; Log(\"{a} {b}\")").unwrap();
    for (mut agent, expected) in [(older, "Info 1 2"), (newer, "Info 4 3")] {
        agent.tick();
        assert_eq!(agent.log, [expected]);
    }
}

#[test]
fn a_reset_gives_the_new_first_values() {
    let text = |first| {
        let helper = format!("tree Show {{ let own: u8 = {first}; Log(\"{{own}}\") }}");
        format!("let ammo: u8 = {first}; {helper} Sequence[Log(\"{{ammo}}\"), Subtree< Show >, Walk(1, 9)]")
    };
    for ticks_first in [false, true] {
        let script = parse(&text(5)).unwrap();
        let mut agent = Agent::new(script.instance());
        agent.tick();
        script.replace("test.bt", &text(30)).unwrap();
        if ticks_first {
            agent.tick();
        }
        agent.log.clear();
        agent.with(|tree, keys, world| tree.reset(keys, world));
        agent.tick();
        assert_eq!(agent.log, ["halt 1", "stop", "Info 30", "Info 30", "start trip 1", "walk 1"]);
    }
}
