//! Choices, counts, durations and memory, at their edges.

use std::time::Duration;

use bt_core::prelude::*;

use crate::world::{Act, World, over, play};

#[derive(Blackboard, Default)]
struct Keys {
    x: f32,
    y: f32,
    n: i32,
    weights: Vec<f32>,
}

#[test]
fn a_weight_that_is_zero_negative_nan_or_missing_is_never_picked() {
    let mut tree = over! { Keys; RandomChoice(weights: weights)[Fail, Fail, Fail, Succeed, Fail] };
    let mut keys = Keys { weights: vec![0.0, -1.0, f32::NAN, 0.001], ..Keys::default() };
    let mut world = World::default();
    assert!((0..200).all(|_| tree.tick(&mut keys, &mut world) == Status::Success));
    assert_eq!(play(bt! { RandomChoice(weights: [0, f32::NAN])[Act('a'), Act('b')] }, &mut (), "0"), "=F");
}

#[test]
fn choices_follow_their_weights() {
    let mut tree = bt! { RandomChoice(weights: [1, 3])[Succeed, Fail] };
    let mut world = World::default();
    let successes = (0..4000).filter(|_| tree.tick(&mut (), &mut world) == Status::Success).count();
    assert!((900..1100).contains(&successes), "{successes}");
}

#[test]
fn a_choice_stays_while_its_child_runs() {
    let tree = over! { Keys; RandomChoice(weights: [x, 1.0 - x])[Act('a'), Sequence[Let(1, => x), Act('b', "RRS")]] };
    assert_eq!(play(tree, &mut Keys::default(), "0 0 0 0"), "+b:R =R | b:R =R | b:S =S | +a:S =S");
}

#[test]
fn best_needs_a_lead_of_more_than_its_margin_and_nan_loses() {
    let mut tree = over! { Keys; Best(margin: 1)[Score(x)< Act('x', "R") >, Score(y)< Act('y', "R") >] };
    let mut world = World::default();
    let mut judge = |x, y| world.play(&mut tree, &mut Keys { x, y, ..Keys::default() }, "0");
    assert_eq!(judge(2.0, 2.0), "+x:R =R");
    assert_eq!(judge(2.0, 3.0), "x:R =R");
    assert_eq!(judge(2.0, 3.5), "!x +y:R =R");
    assert_eq!(judge(f32::NEG_INFINITY, f32::NAN), "!y +x:R =R");
    assert_eq!(judge(f32::NAN, f32::NAN), "!x =F");
}

#[test]
fn a_count_is_read_on_entry_and_negative_is_zero() {
    let tree = over! { Keys; Repeat(n)< Let(-5, => n) > };
    assert_eq!(play(tree, &mut Keys { n: 2, ..Keys::default() }, "0 0 0"), "=R | =S | =S");
    assert_eq!(play(over! { Keys; Retry(n)< Act('a') > }, &mut Keys::default(), "0"), "=F");
}

#[test]
fn counts_pass_the_width_of_a_byte() {
    let mut keys = Keys::default();
    let tree = over! { Keys; Repeat(255, burst: true)< Repeat(256, burst: true)< Let(n + 1, => n) > > };
    assert_eq!((play(tree, &mut keys, "0").as_str(), keys.n), ("=S", 255 * 256));
}

#[test]
fn a_negative_or_nan_duration_is_zero_and_a_huge_one_saturates() {
    let tree = bt! { Sequence[Wait(-1.0), Delay(f32::NAN)< Wait(Duration::MAX) >] };
    assert_eq!(play(tree, &mut (), "5 5 99999999999"), "=R | =R | =R");
    assert_eq!(play(bt! { Sequence[Wait(-1.0), Delay(f32::NAN)< Succeed >] }, &mut (), "5 5"), "=R | =S");
}

#[test]
fn a_clock_that_steps_back_makes_a_wait_longer() {
    assert_eq!(play(bt! { Wait(10ms) }, &mut (), "100 0 109 110"), "=R | =R | =R | =S");
}

#[test]
fn jitter_moves_a_wait_by_up_to_half_either_way() {
    let mut tree = bt! { Wait(100ms, jitter: 40ms) };
    let mut world = World::default();
    let mut early = 0;
    for _ in 0..100 {
        assert_eq!(world.play(&mut tree, &mut (), "reset 0 79"), " | =R | =R");
        match world.play(&mut tree, &mut (), "100").as_str() {
            "=S" => early += 1,
            _ => assert_eq!(world.play(&mut tree, &mut (), "120"), "=S"),
        }
    }
    assert!((30..70).contains(&early), "{early}");
}

/// Always gives the same bits, at time zero.
struct Loaded(u32);

impl RandomBits for Loaded {
    fn random_bits(&mut self) -> u32 {
        self.0
    }
}

impl Clock for Loaded {
    fn now(&self) -> Timestamp {
        Timestamp::ZERO
    }
}

#[test]
fn the_lowest_bits_give_the_shortest_wait() {
    let mut tree = bt! { Wait(100ms, jitter: 40ms) };
    tree.tick(&mut (), &mut Loaded(0));
    assert_eq!(tree.next_tick(&mut (), &mut Loaded(0)), Wake::At(Timestamp::from_millis(80)));
}

#[test]
fn the_highest_bits_draw_just_below_the_maximum() {
    #[derive(Blackboard, Default)]
    struct Drawn {
        float: f32,
        wide: u64,
    }
    bt! { tree Draws for Drawn { Sequence[Random(1, 2, => float), Random(0, u64::MAX, => wide)] } }
    let mut drawn = Drawn::default();
    Draws::new().tick(&mut drawn, &mut Loaded(u32::MAX));
    assert_eq!((drawn.float, drawn.wide), (2_f32.next_down(), u64::MAX - 1));
}

bt! {
    tree Remembers in World {
        let runs: u8 = 0;
        Sequence[
            Let(runs + 1, => runs), Log("{runs}"),
            ForceSuccess< Once< Act('o') > >, ForceSuccess< Cooldown(1s)< Act('c') > >, Rotate[Act('a'), Act('b')],
        ]
    }
}

#[test]
fn memory_survives_a_halt_but_not_a_reset() {
    assert_eq!(
        play(Remembers::new(), &mut (), "0 halt 0 reset 0"),
        "1 +o:S +c:S +a:S =S |  | 2 +b:S =S |  | 1 +o:S +c:S +a:S =S"
    );
}

#[test]
fn fresh_forgets_below_it_on_entry_only() {
    let tree = bt! { Sequence[Rotate[Act('x'), Act('y')], Fresh< Repeat(2)< Remembers > >] };
    assert_eq!(play(tree, &mut (), "0 0 0"), "+x:S 1 +o:S +c:S +a:S =R | 2 +b:S =S | +y:S 1 +o:S +c:S +a:S =R");
}

#[test]
fn other_names_mean_the_main_ones() {
    let tree = bt! { Fallback[Inverter< Act('a') >, AlwaysFailure{ Act('b') }, AlwaysSuccess[Act('c', "F")]] };
    assert_eq!(play(tree, &mut (), "0"), "+a:S +b:S +c:F =S");
}

/// The table of `docs/priorities.md`.
#[test]
fn unreals_abort_modes_have_their_counterparts() {
    #[derive(Blackboard)]
    struct Eyes {
        sees: bool,
    }
    fn aborts(mut tree: impl Tree<Eyes, World>) -> [bool; 2] {
        [true, false].map(|sees| {
            let mut world = World::default();
            world.play(&mut tree, &mut Eyes { sees }, "reset 0");
            world.play(&mut tree, &mut Eyes { sees: !sees }, "0").contains('!')
        })
    }
    assert_eq!(aborts(bt! { Selector[Sequence[Check(sees), Act('f', "R")], Act('p', "R")] }), [false, false]);
    assert_eq!(aborts(bt! { Selector[ReactiveSequence[Check(sees), Act('f', "R")], Act('p', "R")] }), [true, false]);
    assert_eq!(aborts(bt! { ReactiveSelector[Sequence[Check(sees), Act('f', "R")], Act('p', "R")] }), [false, true]);
    assert_eq!(
        aborts(bt! { ReactiveSelector[ReactiveSequence[Check(sees), Act('f', "R")], Act('p', "R")] }),
        [true, true]
    );
    assert_eq!(aborts(bt! { ReactiveSwitch[Case[Check(sees), Act('f', "R")], Act('p', "R")] }), [true, true]);
}
