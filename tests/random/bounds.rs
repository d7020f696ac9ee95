//! No tick makes more leaf calls than its tree's bound, and for plain trees some tick makes that many.

use std::collections::HashSet;

use bt_lang::analysis::{self, Program};
use bt_lang::{Errors, parse};
use bt_script::__private::unwrap_manifest;

use crate::story::{Seen, Story};
use crate::trees::load;
use crate::variants::{self, Event};

fn program() -> Program {
    Program::of(Some(unwrap_manifest(&variants::dictionary())))
}

fn bound(text: &str, program: &Program) -> Option<u64> {
    let report = analysis::script(parse::text(text, 1, &mut Errors::default()), "random", program);
    let main = report.bounds.into_iter().find(|bound| bound.tree == "random").expect("a bound for the root");
    main.leaf_calls.ok()
}

/// The scripted leaves write down each call. Of the others an observer hears only the first and the last.
fn leaf_calls(step: &Seen) -> u64 {
    let is_call = |word: &&str| {
        let call = word.trim_start_matches(['+', '?']).split_once(':');
        call.is_some_and(|(id, result)| id.parse::<u32>().is_ok() && ["S", "F", "R"].contains(&result))
    };
    let mut calls = step.trace.split(' ').filter(is_call).count() as u64;
    let mut entered = HashSet::new();
    for event in step.events.iter().map(|line| Event::read(line)) {
        if event.is_leaf
            && !event.what.starts_with("error")
            && !event.node.contains("Act(")
            && !event.node.contains("Cond(")
        {
            let began_now = entered.remove(&event.id);
            entered.extend((event.what == "enter").then_some(event.id));
            let is_resumed_to_its_end = !began_now && ["Success", "Failure"].contains(&event.what);
            calls += u64::from(event.what == "enter" || is_resumed_to_its_end);
        }
    }
    calls
}

fn most_calls(text: &str, stories: std::ops::Range<u64>) -> u64 {
    let tree = load(text);
    let steps = stories.flat_map(|seed| Story::new(text, seed).observed().play(&*tree));
    steps.filter(|step| step.trace.starts_with("Tick")).map(|step| leaf_calls(&step)).max().unwrap()
}

#[test]
fn no_tick_passes_the_bound() {
    let program = program();
    let mut bounded = 0;
    let mut reached = 0;
    for (text, number) in variants::trees(200).zip(0..) {
        let Some(bound) = bound(&text, &program) else { continue };
        let most = most_calls(&text, number * 2..number * 2 + 2);
        assert!(most <= bound, "a tick made {most} calls, and the bound is {bound}, in\n{text}");
        bounded += 1;
        reached += u32::from(most == bound);
    }
    assert!(bounded > 200 && reached > 100, "{bounded} trees had a bound, and {reached} reached it");
}

#[test]
fn some_tick_reaches_the_bound() {
    let program = program();
    let trees = [
        ("Sequence[Cond(1), Act(2), Act(3)]", 3),
        ("Selector[Sequence[Cond(1), Forever< Act(2) >], Act(3)]", 2),
        ("Sequence[Act(1), Delay(10ms)< Act(2) >, Act(3), Act(4)]", 3),
        ("ReactiveSelector[Sequence[Cond(1), Act(2)], Act(3)]", 3),
        ("ReactiveSequence[Cond(1), Finally[Act(2), Sequence[Cond(3), Cond(4)]]]", 4),
        ("ReactiveSelector[Sequence[Cond(1), Act(2)], Finally[Forever< Act(3) >, Sequence[Cond(4), Cond(5)]]]", 4),
        ("IfElse[Cond(1), Sequence[Act(2), Act(3)], Act(4)]", 3),
        ("ReactiveSwitch[Case[Cond(1), Act(2)], Case[Cond(3), Act(4)], Act(5)]", 3),
        ("Best[Score(noise)< Sequence[Act(1), Act(2)] >, Score(1.5)< Act(3) >]", 2),
        ("Best(fallback: true)[Score(noise)< Act(1) >, Score(1.5)< Act(2) >, Score(0.5)< Act(3) >]", 3),
        ("Parallel[Act(1), Act(2), Act(3)]", 3),
        ("ReactiveParallel[Act(1), Sequence[Act(2), Act(3)]]", 3),
        ("Rotate[Act(1), Sequence[Act(2), Act(3)]]", 2),
        ("Repeat(5)< Act(1) >", 1),
        ("const N: u8 = 3; Repeat(N, burst: true)< Selector[Cond(1), Cond(2)] >", 6),
        ("Retry(2, burst: true)< Repeat(2, burst: true)< Cond(1) > >", 4),
        ("RepeatUntilFailure< Act(1) >", 2),
        ("builtin::Every(0ms)< Act(1) >", 2),
        ("ForEach([1, 2, 3], => level)< Cond(1) >", 3),
        ("Sequence[Concat(list, [1, 2], => list), ForEach(list, => level)< Succeed >]", 5),
        ("aki::Sequence[Cond(1), Act(2)]", 3),
        ("behavior3::Watchdog[Cond(1), Act(2), Sequence[Cond(3), Cond(4)]]", 3),
        ("Sequence[behavior3::Delay(10ms, slots: 2)< Cond(1) >, Cond(2)]", 3),
        ("Sequence[behavior3::Listen(\"treeAfterTicked\")< Cond(1) >, Act(2)]", 2),
        ("tree Pair { Sequence[Cond(1), Cond(2)] } Selector[Subtree< Pair >, Patience(1)< Act(3) >]", 3),
    ];
    for (text, expected) in trees {
        assert_eq!((bound(text, &program), most_calls(text, 0..40)), (Some(expected), expected), "{text}");
    }
}
