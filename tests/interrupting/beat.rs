//! `builtin::Every`.

use crate::stage::*;

#[test]
fn late_ticks_do_not_shift_the_beat() {
    let ending = both! { [100, 105, 110, 121, 129, 130, 175, 176, 180]; builtin::Every(10s)< say("a") > };
    assert_eq!((ending.log.as_str(), ending.wake), ("a | | a | a | | a | a | | a |", at(190)));
}

#[test]
fn a_round_as_long_as_the_period_keeps_the_full_rate() {
    assert_eq!(both! { 0..5; builtin::Every(2s)< Sequence[say("a"), Wait(2s)] > }.log, "a | | a | | a |");
}

#[test]
fn a_period_of_nothing_gives_one_round_a_tick() {
    assert_eq!(both! { [0, 0, 1]; builtin::Every(0s)< say("a") > }.log, "a | a | a |");
}

#[test]
fn it_fails_with_its_child() {
    assert_eq!(both! { 0..3; builtin::Every(2s)< Check(!alarm) > }.log, "| | F");
}

#[test]
fn with_32_bit_deadlines_the_beat_crosses_the_wrap_and_survives_a_long_round() {
    bt! {
        #[bt(deadline_unit = 1s)]
        tree Wrapping for Keys in Stage { builtin::Every(10s)< say("a") > }

        #[bt(deadline_unit = 1us)]
        tree Long for Keys in Stage { builtin::Every(10s)< Sequence[say("a"), Wait(20min)] > }
    }
    assert_eq!(play(Wrapping::new(), [u32::MAX - 4, 4, 7, 14, 15]).log, "a | | a | | a |");
    assert_eq!(play(Long::new(), [0, 1200]).log, "a | a |");
}
