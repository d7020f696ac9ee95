//! A compiled tree lends its global keys, and clones them only for a node that also has the context.

use std::cell::Cell;

use bt_core::prelude::*;

thread_local!(static CLONES: Cell<u32> = const { Cell::new(0) });

#[derive(Debug, Default, PartialEq)]
struct Counted {
    size: u32,
    items: Vec<u32>,
}

impl Counted {
    const EMPTY: Self = Self { size: 0, items: Vec::new() };
}

impl Clone for Counted {
    fn clone(&self) -> Self {
        CLONES.set(CLONES.get() + 1);
        Self { size: self.size, items: self.items.clone() }
    }
}

#[derive(Blackboard, Default)]
struct Shared {
    map: Counted,
    plan: Counted,
    visits: Cell<u32>,
}

#[derive(Blackboard, Default)]
struct Keys {
    n: u32,
    copy: Counted,
}

struct World {
    shared: Shared,
}

impl Globals for World {
    type Keys = Shared;

    fn globals(&mut self) -> &mut Shared {
        &mut self.shared
    }
}

/// It holds the key while it changes the original through the context.
#[condition]
fn outlasts_a_change(map: &Counted, cx: &mut World) -> bool {
    cx.shared.map.size = 0;
    map.size == 3
}

/// Ticks a tree to success, and gives how often it cloned a `Counted`, with the keys that it leaves.
fn run(mut tree: impl Tree<Keys, World>) -> (u32, Keys, Shared) {
    let map = Counted { size: 3, items: vec![4, 5, 6] };
    let mut world = World { shared: Shared { map, ..Shared::default() } };
    let mut keys = Keys::default();
    let before = CLONES.get();
    assert_eq!(tree.tick(&mut keys, &mut world), Status::Success);
    (CLONES.get() - before, keys, world.shared)
}

macro_rules! run {
    ($($tree:tt)+) => {{
        bt! { tree Brain for Keys in World { $($tree)+ } }
        run(Brain::new())
    }};
}

#[test]
fn built_in_nodes_read_without_a_clone() {
    let (clones, keys, _) = run! {
        global map: Counted;
        global plan: Counted;
        let least: u32 = 2;
        Sequence[
            Check(map.size > least && map.items.len() == 3 && map != plan),
            Best[Score(map.size)< Repeat(map.size, burst: true)< Let(n + map.size, => n) > >],
            ForEach(map.items, => least)< Let(n + least, => n) >,
        ]
    };
    assert_eq!((clones, keys.n), (0, 24));
}

#[test]
fn built_in_nodes_write_without_a_clone() {
    let (clones, _, shared) = run! {
        global map: Counted;
        global plan: Counted;
        Sequence[Let(map.size + 1, => map.size), Push(map.size, => plan.items), Concat(plan.items, map.items, => plan.items)]
    };
    assert_eq!((clones, shared.map.size, shared.plan.items), (0, 4, vec![4, 4, 5, 6]));
}

#[test]
fn a_copy_takes_one_clone() {
    let (clones, keys, _) = run!(global map: Counted; Let(map, => copy));
    assert_eq!((clones, keys.copy.size), (1, 3));
    assert_eq!(run(bt! { global map: Counted; With(let own: Counted = map)< Check(own.size == 3) > }).0, 1);
}

#[test]
fn a_key_with_a_first_value_is_lent_from_either_home() {
    let (clones, _, shared) = run! {
        global map: Counted = Counted::EMPTY;
        global own: Counted = Counted::EMPTY;
        Sequence[Let(7, => own.size), Check(own.size == 7), Check(map.items.len() == 3), Let(8, => map.size)]
    };
    assert_eq!((clones, shared.map.size), (0, 8));
}

#[test]
fn keys_that_cannot_be_borrowed_together_are_cloned() {
    let (clones, _, shared) = run! {
        global map: Counted = Counted::EMPTY;
        global own: Counted = Counted::EMPTY;
        global plan: Counted;
        let more: u32 = 1;
        Sequence[Let(map.size + more, => own.size), Let(own.size + plan.size, => plan.size), Let(own.size + 1, => map.size)]
    };
    assert_eq!((clones, shared.plan.size, shared.map.size), (4, 4, 5));
}

#[test]
fn a_node_that_has_the_context_gets_a_clone() {
    assert_eq!(run!(global map: Counted; outlasts_a_change(map)).0, 1);
    assert_eq!(run!(global map: Counted; Check(cx.globals().map.size == map.size)).0, 1);
}

#[test]
fn a_change_to_a_cell_in_an_expression_is_not_shared() {
    let (_, _, shared) = run!(global visits: Cell<u32>; Check(visits.replace(1) == 0));
    assert_eq!(shared.visits.get(), 0);
}
