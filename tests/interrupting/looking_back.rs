//! `builtin::Uninterruptible` and `every`.

use crate::stage::*;

#[test]
fn no_reactive_node_above_an_uninterruptible_one_looks_back() {
    let endings = [
        both! { 0..4; ReactiveSwitch[Case[Check(alarm), Do("flee")], Sequence[builtin::Uninterruptible< Wait(2s) >, Do("patrol")]] },
        both! { 0..4; ReactiveSelector(halt_first: true)[Sequence[Check(alarm), Do("flee")], Sequence[Steady, Do("patrol")]] },
        both! { 0..4;
            tree Own { Parallel[Succeed, builtin::Uninterruptible< Wait(2s) >] }
            Best[Score(time)< Do("flee") >, Score(0.5)< ReactiveSequence[Check(time != 1), Sequence[Subtree< Own >, Do("patrol")]] >]
        },
    ];
    assert_eq!(endings.map(|ending| ending.log), ["| | +patrol | !patrol +flee |"; 3]);
}

#[test]
fn the_tree_sleeps_while_it_is_uninterruptible() {
    assert_eq!(
        both! { 0..1; ReactiveSelector[Check(alarm), ReactiveSequence(every: 1s)[Succeed, Steady]] }.wake,
        at(2)
    );
}

#[test]
fn a_timeout_and_a_race_still_stop_it() {
    assert_eq!(both! { 0..2; Timeout(1s)< builtin::Uninterruptible< Do("a") > > }.log, "+a | !a F");
    assert_eq!(both! { 0..2; Race[builtin::Uninterruptible< Do("a") >, Wait(1s)] }.log, "+a | !a S");
}

#[test]
fn reactive_nodes_inside_it_still_look_back() {
    let ending = both! { 0..2; builtin::Uninterruptible< ReactiveSelector[Check(alarm), Do("a")] > };
    assert_eq!(ending.log, "+a | !a S");
}

#[test]
fn with_every_it_looks_back_only_so_often_and_sleeps_between() {
    let endings = [
        both! { 0..5; ReactiveSwitch(every: 3s)[Case[asks(false), Fail], Wait(1min)] },
        both! { 0..5; ReactiveSelector(every: 3s)[asks(false), Wait(1min)] },
        both! { 0..5; ReactiveSequence(every: 3.0, halt_first: true)[asks(true), Wait(1min)] },
    ];
    for Ending { log, wake, .. } in endings {
        assert_eq!((log.as_str(), wake), ("? | | | ? | |", at(6)));
    }
    let ending = both! { 0..4; Best(every: 3s)[Score(time)< Do("flee") >, Score(0.5)< Wait(1min) >] };
    assert_eq!(ending.log, "| | | +flee |");
}

#[test]
fn between_looks_a_chain_still_goes_on_to_its_next_child() {
    let ending = both! { 0..2; ReactiveSequence(every: 1min)[asks(true), Wait(1s), Do("next")] };
    assert_eq!(ending.log, "? | +next |");
}
