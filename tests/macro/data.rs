//! The leaves that read and write keys, other than lists.

use std::collections::HashMap;

use bt_core::prelude::*;

use crate::world::{Act, World, over, play};

#[derive(Blackboard, Default)]
struct Keys {
    n: i32,
    x: f32,
    maybe: Option<i32>,
    name: String,
    copy: String,
    point: (f32, f32),
    ammo: HashMap<String, i32>,
}

#[test]
fn let_clones_a_key_and_wraps_for_an_option() {
    let mut keys = Keys { name: "ada".into(), ..Keys::default() };
    let tree = over! { Keys; Sequence[Let(name, => copy), Calculate(n + 2, => maybe), SetField(3, => point.1), GetField(point.1, => x)] };
    play(tree, &mut keys, "0");
    assert_eq!((keys.name.as_str(), keys.copy.as_str(), keys.maybe, keys.x), ("ada", "ada", Some(2), 3.0));
}

#[test]
fn a_map_entry_that_is_absent_fails() {
    let mut keys = Keys { name: "shells".into(), ammo: [("shells".into(), 5)].into(), ..Keys::default() };
    let tree = over! { Keys; Sequence[
        GetField(ammo[name], => n), SetField(n - 1, => ammo["shells"]),
        Selector[GetField(ammo["rockets"], => n), SetField(1, => ammo["rockets"])],
    ] };
    assert_eq!(play(tree, &mut keys, "0"), "=F");
    assert_eq!((keys.n, keys.ammo), (5, [("shells".into(), 4)].into()));
}

#[test]
fn random_covers_its_range_and_leaves_out_the_top() {
    let mut tree = over! { Keys; Sequence[Random(-1, 2, => n), Random(1, 1.5, => x)] };
    let mut keys = Keys::default();
    let mut world = World::default();
    let mut seen = [false; 3];
    for _ in 0..100 {
        tree.tick(&mut keys, &mut world);
        seen[(keys.n + 1) as usize] = true;
        assert!((1.0..1.5).contains(&keys.x));
    }
    assert_eq!(seen, [true; 3]);
}

#[test]
fn random_fails_on_an_empty_or_endless_range() {
    let tree = over! { Keys; Selector[Random(3, 3, => n), Random(4, 3, => maybe), Random(0, f32::NAN, => x), Random(0, f32::INFINITY, => x)] };
    assert_eq!(play(tree, &mut Keys::default(), "0"), "=F");
}

#[test]
fn log_shows_keys_fields_and_braces() {
    let tree = over! { Keys; Sequence[Now(=> x), Log("{{{x:.2}}} {point.0} {maybe:?}", level: Warn)] };
    assert_eq!(play(tree, &mut Keys::default(), "1500"), "Warn({1.50} 0 None) =S");
}

#[test]
fn with_sets_its_keys_once_and_fails_on_none() {
    let tree = over! { Keys; With(let got: i32 = maybe?, let n: i32 = n + 1)<
        Sequence[Let(None, => maybe), Act('a', "RS"), With(let got: i32 = got * 2)< Log("{got}") >, Log("{got} {n}")]
    > };
    assert_eq!(play(tree, &mut Keys { maybe: Some(4), ..Keys::default() }, "0 0 0"), "+a:R =R | a:S 8 4 1 =S | =F");
}

#[test]
fn assert_logs_only_a_failure() {
    let trace =
        play(bt! { Sequence[Assert("first")< Succeed >, Assert("no {key}")< Act('a', "RF") >] }, &mut (), "0 0");
    assert!(trace.starts_with("+a:R =R | a:F Error(") && trace.ends_with("no {key}) =F"), "{trace}");
}

#[test]
#[should_panic = "no target"]
fn assert_can_panic() {
    play(bt! { Assert("no target", panic: true)< Fail > }, &mut (), "0");
}
