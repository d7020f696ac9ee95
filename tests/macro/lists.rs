//! The list nodes, on lists that are empty, full, or changed under them.

use bt_core::prelude::*;

use crate::world::{Act, World, over, play};

#[derive(Blackboard, Default)]
struct Keys {
    list: Vec<i32>,
    other: Vec<i32>,
    small: heapless::Vec<i32, 2>,
    absent: Option<Vec<i32>>,
    item: i32,
}

fn keys(list: &[i32]) -> Keys {
    Keys { list: list.into(), item: -1, ..Keys::default() }
}

#[test]
fn an_empty_list_has_nothing_to_give() {
    let mut keys = keys(&[]);
    let tree = over! { Keys; Selector[
        Index(list, 0, => item), RandomIndex(list, => item), Includes(list, 0), Filter(list, => item, => other)< Act('f') >,
        Invert< ForEach(list, => item)< Act('e') > >,
    ] };
    assert_eq!((play(tree, &mut keys, "0").as_str(), keys.item), ("=F", -1));
}

#[test]
fn index_fails_on_either_side_of_the_list() {
    let tree = over! { Keys; Selector[Index(list, item, => item), Index(list, 2, => item), Index(list, 1, => item)] };
    let mut keys = keys(&[5, 6]);
    assert_eq!((play(tree, &mut keys, "0").as_str(), keys.item), ("=S", 6));
}

#[test]
fn random_index_reaches_every_element() {
    let mut keys = keys(&[1, 2, 3]);
    play(
        over! { Keys; Repeat(50, burst: true)< Sequence[RandomIndex(list, => item), Push(item, => other)] > },
        &mut keys,
        "0",
    );
    keys.other.sort_unstable();
    keys.other.dedup();
    assert_eq!(keys.other, [1, 2, 3]);
}

#[test]
fn push_fails_when_full_and_starts_an_absent_list() {
    let mut keys = keys(&[]);
    assert_eq!(
        play(over! { Keys; Sequence[Push(1, => small), Push(item, => absent)] }, &mut keys, "0 0 0"),
        "=S | =S | =F"
    );
    assert_eq!((keys.small.as_slice(), keys.absent), (&[1, 1][..], Some(vec![-1, -1])));
}

#[test]
fn concat_may_write_an_input_and_leaves_a_full_list_unchanged() {
    let mut keys = keys(&[1]);
    let tree = over! { Keys; Sequence[Concat(list, list, => list), Concat(other, list, => small)] };
    assert_eq!(play(tree, &mut keys, "0 0"), "=S | =F");
    assert_eq!((keys.list.len(), keys.small.as_slice()), (4, &[1, 1][..]));
}

#[test]
fn for_each_resumes_stops_on_failure_and_starts_over_after_a_halt() {
    let tree = over! { Keys; ForEach(list, => item)< Sequence[Log("{item}"), Check(item < 3), Act('a', "RS")] > };
    assert_eq!(
        play(tree, &mut keys(&[1, 2, 3, 4]), "0 0 halt 0 0 0"),
        "1 +a:R =R | a:S 2 +a:R =R | !a | 1 +a:R =R | a:S 2 +a:R =R | a:S 3 =F"
    );
}

#[test]
fn for_each_ignores_what_is_appended_under_it() {
    let mut keys = keys(&[1, 2]);
    assert_eq!(play(over! { Keys; ForEach(list, => item)< Push(item, => list) > }, &mut keys, "0"), "=S");
    assert_eq!(keys.list, [1, 2, 1, 2]);
}

#[test]
fn for_each_ends_early_when_the_list_shrinks() {
    let mut tree = over! { Keys; ForEach(list, => item)< Act('a', "RS") > };
    let mut keys = keys(&[1, 2, 3]);
    let mut world = World::default();
    world.play(&mut tree, &mut keys, "0");
    keys.list.clear();
    assert_eq!(world.play(&mut tree, &mut keys, "0"), "a:S =S");
}

#[test]
fn filter_replaces_what_was_kept_and_fails_when_full() {
    let mut keys = Keys { other: vec![9], ..keys(&[1, 2, 3, 4]) };
    let tree = over! { Keys; Filter(list, => item, => other)< Sequence[Check(item % 2 == 0), Act('a', "RS")] > };
    assert_eq!(play(tree, &mut keys, "0 0 0"), "+a:R =R | a:S +a:R =R | a:S =S");
    assert_eq!(keys.other, [2, 4]);
    assert_eq!(play(over! { Keys; Filter(list, => item, => small)< Succeed > }, &mut keys, "0"), "=F");
}

#[test]
fn a_list_may_be_wrapped_in_a_type_that_dereferences_to_it() {
    #[derive(Blackboard, Default)]
    struct Wrapped {
        #[allow(clippy::box_collection)]
        all: Box<Vec<f32>>,
        #[allow(clippy::box_collection)]
        large: Box<Vec<f32>>,
        item: f32,
    }
    bt! {
        tree Sift for Wrapped {
            Sequence[Push(1, => all), Push(3.5, => all), Filter(all, => item, => large)< Check(item > 2.0) >]
        }
    }
    let mut tree = Sift::new();
    let mut keys = Wrapped::default();
    while tree.tick(&mut keys, &mut ()) == Status::Running {}
    assert_eq!((&keys.all[..], &keys.large[..]), (&[1.0, 3.5][..], &[3.5][..]));
}
