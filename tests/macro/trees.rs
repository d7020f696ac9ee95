//! Trees that run other trees.

use bt_core::prelude::*;

use crate::world::{Act, World, before, over, play};

#[derive(Blackboard, Default)]
struct Keys {
    n: u32,
    list: Vec<u32>,
}

bt! {
    tree Whole for Keys in World {
        ReactiveSelector[
            Sequence[Invert< before(300) >, before(600), Cooldown(150ms)< Act('a', "RS") >],
            ResumingSequence[Act('b', "RS"), Parallel[Act('c', "RRF"), Finally[Repeat(2)< Act('d', "RS") >, Act('e')]]],
            Rotate[Once< Act('f') >, Timeout(100ms)< Act('g', "R") >],
        ]
    }

    tree Split for Keys in World { ReactiveSelector[Subtree< Urgent >, Subtree< Routine >, Idle(100)] }
    tree Urgent for Keys in World { Sequence[Invert< before(300) >, before(600), Cooldown(150ms)< Act('a', "RS") >] }
    tree Routine { ResumingSequence[Act('b', "RS"), Parallel[Act('c', "RRF"), Chore]] }
    tree Chore { Finally[Repeat(2)< Act('d', "RS") >, Act('e')] }
    tree Idle(millis: u32) { Rotate[Once< Act('f') >, Timeout(millis as f64 / 1e3)< Act('g', "R") >] }
}

#[test]
fn moving_branches_into_subtrees_keeps_the_trace() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let step = |index: u32| match random.u8(..12) {
            0 => "halt".into(),
            1 => "reset".into(),
            _ => (index * 40).to_string(),
        };
        let steps = (0..30).map(step).collect::<Vec<String>>().join(" ");
        let keys = &mut Keys::default();
        assert_eq!(play(Split::new(), keys, &steps), play(Whole::new(), keys, &steps), "{steps}");
    }
}

#[test]
fn a_subtree_hides_a_spent_once_from_reactive_switch() {
    bt! { tree Greet { Once< Act('a') > } }
    assert_eq!(
        play(bt! { ReactiveSwitch[Case[Succeed, Once< Act('a') >], Act('b')] }, &mut (), "0 0"),
        "+a:S =S | +b:S =S"
    );
    assert_eq!(play(bt! { ReactiveSwitch[Case[Succeed, Subtree< Greet >], Act('b')] }, &mut (), "0 0"), "+a:S =S | =F");
}

#[test]
fn a_tree_of_conditions_is_a_reactive_switch_test() {
    bt! { tree Between(from: u64, to: u64) { Sequence[Invert< before(from) >, before(to)] } }
    let tree = bt! { ReactiveSwitch[Case[Between(10, 20), Act('a', "R")], Act('b', "R")] };
    assert_eq!(play(tree, &mut (), "0 10 20"), "+b:R =R | !b +a:R =R | !a +b:R =R");
}

#[test]
fn a_tree_has_copied_lent_written_and_optional_ports() {
    bt! {
        tree Sum(numbers: &[u32], factor: u32 = 1, total: &mut u32) {
            let number: u32 = 0;
            ForEach(numbers, => number)< Let(total + number * factor, => total) >
        }
    }
    let mut keys = Keys { n: 0, list: vec![1, 2] };
    play(bt! { Sequence[Sum(list, => n), Sum([5], factor: n, total => n)] }, &mut keys, "0");
    assert_eq!(keys.n, 18);
}

#[test]
fn each_use_of_a_subtree_has_its_own_keys() {
    bt! { tree Count { let runs: u8 = 0; Sequence[Let(runs + 1, => runs), Log("{runs}")] } }
    assert_eq!(play(bt! { Sequence[Subtree< Count >, Subtree< Count >] }, &mut (), "0 0"), "1 1 =S | 2 2 =S");
}

#[test]
fn trees_are_generic_over_values_constants_and_nodes() {
    bt! {
        tree Say<T>(value: T) where T: Copy + std::fmt::Display { Log("{value}") }
        tree Times<const N: usize, Body> { Repeat(N, burst: true)< Body > }
        tree Hello { Say::<char>('h') }
    }
    let tree = over! { Keys; Sequence[Say::<u32>(n), Times::<2, Hello>] };
    assert_eq!(play(tree, &mut Keys::default(), "0"), "0 h h =S");
}

#[test]
fn paths_raw_names_and_aliases_reach_the_users_nodes() {
    mod combat {
        pub use crate::world::Act as Strike;
    }
    #[derive(Action)]
    struct Wait;
    impl<C> Tick<C> for Wait {
        fn tick(&mut self, _: &mut C) -> Status {
            Status::Failure
        }
    }
    let tree = bt! {
        alias 选择 = Selector;
        alias 攻击 = combat::Strike;
        选择[r#Wait, 攻击('a', "F"), #[disabled] Succeed, crate::world::Act('b', "F"), Wait(1s)]
    };
    assert_eq!(play(tree, &mut (), "0"), "+a:F +b:F =R");
}
