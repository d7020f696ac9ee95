//! `Best` with `fallback`.

use crate::stage::*;

#[test]
fn the_next_best_starts_at_once_and_the_loser_stays_out() {
    let ending = both! { 0..3;
        Best(fallback: true)[Score(1)< Do("third") >, Score(3)< asks(false) >, Score(2)< Timeout(2s)< Do("second") > >]
    };
    assert_eq!(ending.log, "? +second | | !second +third |");
}

#[test]
fn it_fails_when_all_have_and_a_new_run_tries_them_again() {
    let ending = both! { 0..2; Best(fallback: true)[Score(1)< asks(alarm) >, Score(2)< asks(false) >] };
    assert_eq!(ending.log, "? ? F ? ? S");
}

#[test]
fn too_many_children_are_refused() {
    let load = |count| {
        let text = format!("Best(fallback: true)[{}]", "Score(1)< Fail >,".repeat(count));
        Script::<Keys, Bots>::parse("wide.bt", &text)
    };
    assert_eq!(play(load(32).unwrap().instance(), 0..1).log, "F");
    assert!(load(33).unwrap_err().to_string().contains("has 33 children, and with `fallback` its limit is 32"));
}
