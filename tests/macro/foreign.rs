//! The nodes that keep AkiBT's and behavior3's meanings.

use bt_core::prelude::*;

use crate::world::{Act, before, play};

#[test]
fn aki_sequence_starts_over_when_an_earlier_guard_says_no() {
    let tree = bt! { aki::Sequence[Act('a'), before(10), Act('b', "R")] };
    assert_eq!(play(tree, &mut (), "0 5 10"), "+a:S +b:R =R | b:R =R | !b +a:S =F");
    let tree = bt! { aki::Sequence(abortOnConditionChanged: false)[before(10), Act('b', "R")] };
    assert_eq!(play(tree, &mut (), "0 10"), "+b:R =R | b:R =R");
}

#[test]
fn aki_selector_starts_over_when_an_earlier_guard_says_yes() {
    let tree = bt! { aki::Selector[aki::Conditional[Invert< before(10) >, Act('a')], Act('b', "R")] };
    assert_eq!(play(tree, &mut (), "0 5 10"), "+b:R =R | b:R =R | !b +a:S =S");
    let tree = bt! { aki::Selector[Act('a', "F"), Act('b', "R")] };
    assert_eq!(play(tree, &mut (), "0 0"), "+a:F +b:R =R | !b +a:F +b:R =R");
}

#[test]
fn aki_conditional_repeats_its_test_only_if_asked() {
    assert_eq!(play(bt! { aki::Conditional[before(10), Act('a', "R")] }, &mut (), "0 10"), "+a:R =R | a:R =R");
    let tree = bt! { aki::Conditional(evaluateOnRunning: true)[before(10), Act('a', "R")] };
    assert_eq!(play(tree, &mut (), "0 10"), "+a:R =R | !a =F");
}

#[test]
fn aki_rotator_rewinds_at_a_halt_only_if_asked() {
    let tree = bt! { aki::Rotator[Act('a'), Act('b', "R")] };
    assert_eq!(play(tree, &mut (), "0 0 halt 0"), "+a:S =S | +b:R =R | !b | +b:R =R");
    let tree = bt! { aki::Rotator(resetOnAbort: true)[Act('a'), Act('b', "R")] };
    assert_eq!(play(tree, &mut (), "0 0 halt 0"), "+a:S =S | +b:R =R | !b | +a:S =S");
}

#[test]
fn aki_time_wait_is_strict_and_return_success_cuts_short() {
    let tree = bt! { Sequence[aki::TimeWait(10ms), aki::ReturnSuccess< Act('a', "R") >, aki::ReturnSuccess< Fail >] };
    assert_eq!(play(tree, &mut (), "0 10 11"), "=R | =R | +a:R !a =S");
}

#[test]
fn behavior3_parallel_and_once_forgive_failure() {
    let tree = bt! { behavior3::Once< Invert< behavior3::Parallel[Act('a', "F"), Act('b', "RF")] > > };
    assert_eq!(play(tree, &mut (), "0 0 0"), "+a:F +b:R =R | b:F =S | =F");
}

#[test]
fn behavior3_loops_go_on_in_the_tick_that_a_resumed_round_ends() {
    assert_eq!(play(bt! { behavior3::Repeat(2)< Act('a') > }, &mut (), "0"), "+a:S +a:S =S");
    assert_eq!(play(bt! { behavior3::Repeat< Act('a') > }, &mut (), "0 0"), "+a:S =R | +a:S =R");
    assert_eq!(play(bt! { behavior3::AlwaysRunning< Act('a', "RF") > }, &mut (), "0 0"), "+a:R =R | a:F +a:R =R");
}
