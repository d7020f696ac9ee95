//! Bare trees, which know their keys only by name.

use bt_core::prelude::*;

use crate::world::{Act, World, play};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Mood {
    #[default]
    Calm,
    Angry,
}

#[derive(Blackboard, Default)]
struct Keys {
    n: u8,
    x: f32,
    on: bool,
    mood: Mood,
    maybe: Option<u8>,
    list: Vec<u8>,
    at: Timestamp,
}

#[test]
fn one_tree_fits_two_blackboards() {
    #[derive(Blackboard)]
    struct Other {
        n: f64,
    }
    let mut tree = bt! { Let(3, => n) };
    let mut keys = Keys::default();
    let mut other = Other { n: 0.0 };
    tree.tick(&mut keys, &mut ());
    tree.tick(&mut other, &mut ());
    assert_eq!((keys.n, other.n), (3, 3.0));
}

#[test]
fn constants_take_their_keys_types() {
    let mut keys = Keys::default();
    let tree =
        bt! { Sequence[Let(1.5, => x), Let(true, => on), Let(Mood::Angry, => mood), Let(4, => maybe), Now(=> at)] };
    play(tree, &mut keys, "20");
    assert_eq!((keys.x, keys.on, keys.mood, keys.maybe, keys.at.as_millis()), (1.5, true, Mood::Angry, Some(4), 20));
    assert_eq!(
        play(bt! { Sequence[Check(on), NotNull(maybe), Let(None, => maybe), IsNull(maybe)] }, &mut keys, "0"),
        "=S"
    );
}

#[test]
fn lists_are_read() {
    let mut keys = Keys { list: vec![4, 5], ..Keys::default() };
    let tree = bt! { Sequence[
        Index(list, 1, => maybe), Includes(list, 4), Invert< Includes(list, n) >, RandomIndex(list, => n), Includes(list, n),
        ForEach(list, => n)< Log("{n} {maybe:?}") >,
    ] };
    assert_eq!(play(tree, &mut keys, "0"), "4 Some(5) 5 Some(5) =S");
}

#[test]
fn keys_give_counts_durations_scores_and_bounds() {
    let mut keys = Keys { n: 2, x: 0.25, maybe: Some(9), ..Keys::default() };
    let tree = bt! { Sequence[
        Repeat(n, burst: true)< Act('a') >,
        Wait(x),
        Best[Score(x)< Act('x') >, Score(n)< Act('n') >],
        With(let got: u8 = maybe?)< Let(got, => n) >,
        Random(n, 10, => maybe),
    ] };
    assert_eq!(play(tree, &mut keys, "0 249 250"), "+a:S +a:S =R | =R | +n:S =S");
    assert_eq!((keys.n, keys.maybe), (9, Some(9)));
}

#[test]
fn private_keys_take_any_expression_and_any_node() {
    let tree = bt! { let seen: Vec<usize> = Vec::new(); let n: usize = 0; Sequence[Let(seen.len(), => n), Push(n, => seen), Log("{seen:?}")] };
    assert_eq!(play(tree, &mut (), "0 0"), "[0] =S | [0, 1] =S");
}

#[test]
fn trees_of_different_shapes_share_a_trait_object() {
    let mut trees: [Box<dyn Tree<Keys, World>>; 2] = [Box::new(bt! { Check(on) }), Box::new(bt! { IsNull(maybe) })];
    let results = trees.each_mut().map(|tree| tree.tick(&mut Keys::default(), &mut World::default()));
    assert_eq!(results, [Status::Failure, Status::Success]);
}
