//! Which node gets the blame.

#[allow(dead_code)]
mod support;

use std::time::Duration;

use bt_core::inspect::{Observer, Report};
use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_view::{Failure, Why};

#[derive(Blackboard, Default)]
struct Keys {
    calm: bool,
    target: Option<u8>,
    list: Vec<u8>,
    kept: Vec<u8>,
    item: u8,
}

/// Ticks once a second until the tree fails. `calm` holds on the first tick alone.
fn failure(mut tree: impl Tree<Keys, TestContext> + Inspect) -> Failure {
    let mut why = Why::new(&tree);
    let mut cx = TestContext::new(1);
    let mut keys = Keys { calm: true, list: vec![1, 2], ..Keys::default() };
    for _ in 0..20 {
        if tree.observed(&mut why).tick(&mut keys, &mut cx) == Status::Failure {
            return why.failure().unwrap();
        }
        assert!(why.failure().is_none());
        keys.calm = false;
        cx.advance(Duration::from_secs(1));
    }
    panic!("the tree never failed");
}

/// The explanation's nodes, without their places.
fn steps(failure: &Failure) -> Vec<String> {
    failure.to_string().lines().skip(1).map(|line| line.split("  (").next().unwrap().to_owned()).collect()
}

macro_rules! blames {
    ($($name:ident: { $($tree:tt)* } => $id:literal $blame:literal;)*) => {$(
        #[test]
        fn $name() {
            bt! { tree Subject for Keys in TestContext { $($tree)* } }
            let failure = failure(Subject::new());
            assert_eq!((failure.node().id, format!("{} {}", failure.node().name, failure.reason())), ($id, $blame.into()));
        }
    )*};
}

bt! { tree Inner for Keys in TestContext { Sequence[Succeed, NotNull(target)] } }

#[derive(Decorator)]
struct Veto {
    early: bool,
}

impl<C> Decorate<C> for Veto {
    fn before(&mut self, _: &mut C) -> Option<Status> {
        self.early.then_some(Status::Failure)
    }

    fn after(&mut self, _: &mut C, child: Status) -> Status {
        if child == Status::Running { child } else { Status::Failure }
    }
}

blames! {
    a_lone_leaf: { Fail } => 0 "Fail failed";
    a_sequence: { Sequence[Succeed, Wait(1s), Fail, Fail] } => 3 "Fail failed";
    a_failure_that_was_recovered_from: { Sequence[Selector[Fail, Succeed], Check(1 > 2)] } => 4 "Check failed";
    an_inverted_success: { Invert< Selector[Fail, Check(calm), Succeed] > } => 3 "Check succeeded";
    two_inversions: { Invert< Invert< Fail > > } => 2 "Fail failed";
    a_guard_and_not_what_it_halts: { ReactiveSequence[Check(calm), Wait(9s)] } => 1 "Check failed";
    a_timeout: { Timeout(2s)< Retry(9)< Fail > > } => 0 "Timeout ran out of time";
    a_failure_in_time: { Timeout(2s)< Fail > } => 1 "Fail failed";
    a_cooldown: { Cooldown(9s)< Succeed > } => 0 "Cooldown is cooling down";
    a_failure_under_a_cooldown: { Cooldown(9s)< Fail > } => 1 "Fail failed";
    a_spent_once: { Once< Succeed > } => 0 "Once has already run";
    no_case: { Switch[Case[Fail, Succeed], Case[NotNull(target), Succeed]] } => 0 "Switch matched no case";
    a_case_body: { Switch[Case[Fail, Succeed], Case[Succeed, Fail]] } => 6 "Fail failed";
    a_default: { Switch[Case[Fail, Succeed], Fail] } => 4 "Fail failed";
    a_case_that_stops_matching: { ReactiveSwitch[Case[Check(calm), Wait(9s)]] } => 0 "ReactiveSwitch matched no case";
    a_reactive_body_that_fails_later: { ReactiveSwitch[Case[Fail, Fail], Case[Succeed, Delay(2s)< Fail >]] } => 7 "Fail failed";
    a_case_that_is_passed_over: { ReactiveSwitch[Case[Succeed, Cooldown(9s)< Succeed >], Case[Fail, Fail]] }
        => 0 "ReactiveSwitch matched no case, and passed over those that are spent or cooling";
    an_else_branch: { IfElse[Fail, Succeed, NotNull(target)] } => 3 "NotNull failed";
    a_subtree: { Sequence[Succeed, Subtree< Inner >] } => 5 "NotNull failed";
    a_body_and_not_its_cleanup: { Finally[NotNull(target), Fail] } => 1 "NotNull failed";
    a_forced_failure: { ForceFailure< Fail > } => 0 "ForceFailure always fails";
    a_forced_success: { Invert< ForceSuccess< Fail > > } => 1 "ForceSuccess always succeeds";
    the_last_attempt: { Retry(2)< Rotate[Fail, NotNull(target)] > } => 3 "NotNull failed";
    no_attempts: { Retry(0)< Succeed > } => 0 "Retry has no attempts";
    rounds_that_all_succeed: { RepeatUntilFailure(2)< Succeed > } => 1 "Succeed succeeded";
    the_last_straw_of_a_race: { Race[Delay(2s)< Fail >, Fail] } => 2 "Fail failed";
    the_first_failure_of_a_parallel: { Parallel[Wait(9s), Fail, Fail] } => 2 "Fail failed";
    a_reactive_parallel: { ReactiveParallel[Fail, Wait(1s), Succeed] } => 1 "Fail failed";
    a_none: { With(let prey: u8 = target?)< Succeed > } => 0 "With got `None`";
    an_empty_filter: { Filter(list, => item, => kept)< Check(item > 5) > } => 0 "Filter kept no element";
    no_weight: { RandomChoice(weights: [0.0])[Succeed] } => 0 "RandomChoice has no positive weight";
    no_score: { Best[Score(f32::NAN)< Succeed >] } => 0 "Best has no score that is a number";
    the_best_child: { Best[Score(1.0)< Succeed >, Score(2.0)< Fail >] } => 4 "Fail failed";
    an_assertion: { Assert("needs a target")< NotNull(target) > } => 1 "NotNull failed";
    a_watchdogs_test_and_not_its_fallback: { behavior3::Watchdog[Check(calm), Wait(9s), Fail] } => 1 "Check failed";
    a_watchdogs_body: { behavior3::Watchdog[Succeed, Delay(1s)< Fail >, Succeed] } => 3 "Fail failed";
    a_watchdogs_slow_test: { behavior3::Watchdog[Wait(9s), Succeed, Succeed] }
        => 0 "behavior3::Watchdog has a test that was still running after its one tick";
    a_timer: { Invert< behavior3::Delay(1s)< Fail > > } => 1 "behavior3::Delay set its timer";
    a_timer_with_a_none: { behavior3::Delay(1s, let prey: u8 = target?)< Succeed > } => 0 "behavior3::Delay got `None`";
    a_listener: { Invert< behavior3::Listen("hit")< Fail > > } => 1 "behavior3::Listen began to listen";
    a_listener_with_a_none: { behavior3::Listen("hit", let prey: u8 = target?)< Succeed > } => 0 "behavior3::Listen got `None`";
    not_a_detached_child: { Sequence[behavior3::Delay(1s)< Fail >, Wait(2s), NotNull(target)] } => 4 "NotNull failed";
    a_decorator_that_refuses: { Veto(true)< Succeed > } => 0 "Veto failed without running a child";
    a_decorator_that_overrules: { Veto(false)< Succeed > } => 0 "Veto chose to fail";
    a_decorator_that_cuts_in: { Veto(!calm)< Wait(9s) > } => 0 "Veto halted its child and failed";
    a_decorator_that_agrees: { Veto(false)< Fail > } => 1 "Fail failed";
}

#[test]
fn a_selector_shows_every_child_even_from_earlier_ticks() {
    let failure = failure(bt! { Selector[NotNull(target), Invert< Wait(2s) >, Timeout(1s)< Wait(9s) >] });
    let expected = [
        "  Selector ran out of children",
        "  ├─ NotNull(target) failed",
        "  ├─ Invert failed",
        "  │  └─ Wait(2s) succeeded",
        "▶ └─ Timeout(1s) ran out of time",
        "     └─ Wait(9s) was halted",
    ];
    assert_eq!(steps(&failure), expected);
}

#[test]
fn repeated_passes_are_listed_once() {
    let failure = failure(bt! { ReactiveSelector[NotNull(target), Delay(5s)< Fail >] });
    assert_eq!(steps(&failure).len(), 4);
}

#[test]
fn the_sentence_names_the_place() {
    let failure = failure(bt! { Sequence[Succeed, NotNull(target)] });
    let line = line!() - 1;
    let expected = format!("Tree failed because NotNull(target) failed, at {}:{line}:51\n", file!());
    assert!(failure.to_string().starts_with(&expected), "{failure}");
}

#[test]
fn a_branch_is_explained_although_the_tree_succeeded() {
    let mut tree = bt! { Selector[Sequence[Succeed, Fail], Succeed] };
    let mut why = Why::new(&tree);
    tree.observed(&mut why).tick(&mut (), &mut ());
    assert_eq!(
        [0, 1, 2, 99].map(|id| why.failure_of(id).map(|failure| failure.node().id)),
        [None, Some(3), None, None]
    );
}

#[test]
fn a_fault_is_the_reason_and_stays_text() {
    let tree = support::Sketch::of_markup();
    let mut why = Why::new(&tree);
    let tell = |id, why: &mut Why, fault: Option<&str>| {
        tree.nodes(&mut |node| {
            if node.id == id {
                fault.into_iter().for_each(|cause| why.report(node, Report::Fault(cause)));
                why.result(node, Status::Failure);
            }
        });
    };
    tell(6, &mut why, Some("division by zero\u{7}"));
    tell(0, &mut why, None);
    let text = why.failure().unwrap().to_string();
    support::assert_plain(&text);
    assert_eq!(text.lines().count(), 3);
    assert!(text.contains(r"had a fault: division by zero\u{7}, at "), "{text}");
}

#[test]
fn every_node_that_it_knows_by_name_is_built_in() {
    let quoted = include_str!("../src/why/verdict.rs").split('"').skip(1).step_by(2);
    let names: Vec<_> = quoted.filter(|text| !text.contains(' ') && text.contains(char::is_uppercase)).collect();
    assert!(names.contains(&"Timeout"));
    for name in names {
        assert_eq!(bt_lang::catalogue::find(name).map(|row| row.name), Some(name));
    }
}
