//! `halt_first`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::stage::*;

#[test]
fn by_default_the_old_action_wipes_the_goal_of_the_new() {
    assert_eq!(both! { 0..2; ReactiveSelector[Sequence[Check(alarm), Aim(2, => goal)], Aim(1, => goal)] }.goal, 0);
    let ending = both! { 0..2;
        ReactiveSelector(halt_first: true)[Sequence[Check(alarm), Aim(2, => goal)], Aim(1, => goal)]
    };
    assert_eq!(ending.goal, 2);
}

#[test]
fn tests_and_lets_neither_disturb_nor_run_twice() {
    let ending = both! { 0..3;
        ReactiveSelector(halt_first: true)[
            Selector[Fail, ReactiveSequence[Let(goal + 1, => goal), asks(time > 1), Timeout(0s)< Do("flee") >]],
            Do("patrol"),
        ]
    };
    assert_eq!((ending.log.as_str(), ending.goal), ("? +patrol | ? | ? !patrol +flee |", 3));
}

#[test]
fn the_later_child_starts_afresh_if_the_earlier_gives_way() {
    let ending = both! { 0..2;
        ReactiveSequence(halt_first: true)[Selector[Check(!alarm), say("beep")], Sequence[say("first"), Do("patrol")]]
    };
    assert_eq!(ending.log, "first +patrol | !patrol beep first +patrol |");
}

#[test]
fn a_child_that_only_waits_halts_the_later_one() {
    let ending = both! { 0..2; ReactiveSelector(halt_first: true)[Sequence[Check(alarm), Wait(5s)], Do("patrol")] };
    assert_eq!((ending.log.as_str(), ending.wake), ("+patrol | !patrol |", at(6)));
}

#[test]
fn it_reaches_into_subtrees_that_borrow_the_goal() {
    let own = both! { 0..2;
        tree Flee(alarm: bool, goal: &mut u32) { Sequence[asks(alarm), Aim(2, => goal)] }
        tree Guard { Flee(alarm, => goal) }
        ReactiveSelector(halt_first: true)[Subtree< Guard >, Aim(1, => goal)]
    };
    let listed = both! { 0..2; ReactiveSelector(halt_first: true)[Escape(alarm, => goal), Aim(1, => goal)] };
    assert_eq!((own.log.as_str(), own.goal), ("? | ? |", 2));
    assert_eq!(listed, own);
}

#[test]
fn parallels_and_composites_go_on_from_where_they_were() {
    let ending = both! { 0..2;
        ReactiveSelector(halt_first: true)[
            Sequence[Check(alarm), Parallel[Forever< asks(true) >, Backwards[say("b"), say("a")], Do("c")]],
            Do("patrol"),
        ]
    };
    assert_eq!(ending.log, "+patrol | ? enter !patrol a b +c |");
    let ending = both! { 0..2;
        ReactiveSelector(halt_first: true)[Sequence[Check(alarm), ReactiveParallel[Fail, say("a")]], Do("patrol")]
    };
    assert_eq!(ending.log, "+patrol | !patrol a +patrol |");
}

#[test]
fn a_loop_does_not_take_the_halt_for_a_new_tick() {
    let ending = both! { 0..2;
        ReactiveSelector(halt_first: true)[Sequence[Check(alarm), RepeatUntilFailure< say("a") >], Do("patrol")]
    };
    assert_eq!(ending.log, "+patrol | !patrol a |");
}

#[test]
fn a_child_that_gets_one_tick_disturbs_nothing() {
    let ending = both! { 0..2; ReactiveSelector(halt_first: true)[Finally[Fail, say("tidy")], Do("patrol")] };
    assert_eq!(ending.log, "tidy +patrol | tidy |");
}

#[test]
fn an_action_that_never_started_gets_no_halt_when_the_runners_halt_panics() {
    bt! {
        tree Brittle for Keys in Stage { ReactiveSelector(halt_first: true)[Sequence[Check(alarm), Do("flee")], Do("fragile")] }
    }
    fn check(mut tree: impl Tree<Keys, Stage>) {
        let mut stage = Stage::default();
        tree.tick(&mut Keys::default(), &mut stage);
        let mut keys = Keys { alarm: true, ..Keys::default() };
        assert!(catch_unwind(AssertUnwindSafe(|| tree.tick(&mut keys, &mut stage))).is_err());
        tree.halt(&mut keys, &mut stage);
        assert_eq!(stage.log, ["+fragile"]);
    }
    check(Brittle::new());
    check(Script::<Keys, Bots>::parse("brittle.bt", &Brittle::new().source().to_string()).unwrap().instance());
}
