//! `send`, `Listen` and `WaitFor`.

use bt_core::prelude::*;

use crate::world::{Act, World, over};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Hit(u32);

#[derive(Blackboard, Default)]
struct Keys {
    hit: Hit,
    last: Option<Hit>,
    damage: u32,
}

#[test]
fn listen_answers_each_event_at_once_while_it_runs() {
    let mut tree = over! { Keys; Timeout(1s)< Listen::<Hit>(=> hit)< Let(damage + hit.0, => damage) > > };
    let mut keys = Keys::default();
    let mut world = World::default();
    assert!(!tree.send(&Hit(100), &mut keys, &mut world));
    world.play(&mut tree, &mut keys, "0");
    assert!(tree.send(&Hit(1), &mut keys, &mut world) && tree.send(&Hit(2), &mut keys, &mut world));
    assert!(!tree.send(&7_u32, &mut keys, &mut world));
    assert_eq!(world.play(&mut tree, &mut keys, "1000"), "=F");
    assert!(!tree.send(&Hit(100), &mut keys, &mut world));
    assert_eq!(keys.damage, 3);
}

#[test]
fn listeners_hear_from_left_to_right_and_a_running_child_is_halted() {
    let mut tree =
        bt! { Parallel[Listen::<Hit>< Act('a', "R") >, Listen::<u8>< Act('x') >, Listen::<Hit>< Act('b', "F") >] };
    let mut world = World::default();
    world.play(&mut tree, &mut (), "0");
    tree.send(&Hit(1), &mut (), &mut world);
    assert_eq!(world.play(&mut tree, &mut (), "0"), "+a:R !a +b:F =R");
}

#[test]
fn wait_for_keeps_the_latest_and_forgets_at_a_halt() {
    let mut tree = bt! { WaitFor::<Hit>(=> last) };
    let mut keys = Keys::default();
    let mut world = World::default();
    world.play(&mut tree, &mut keys, "0");
    tree.send(&Hit(1), &mut keys, &mut world);
    tree.send(&Hit(2), &mut keys, &mut world);
    assert_eq!((world.play(&mut tree, &mut keys, "0 0").as_str(), keys.last), ("=S | =R", Some(Hit(2))));
    tree.send(&Hit(3), &mut keys, &mut world);
    assert_eq!(world.play(&mut tree, &mut keys, "halt 0 0"), " | =R | =R");
}

#[test]
fn with_is_only_an_equal_event_is_heard() {
    let mut tree = over! { Keys; Parallel[WaitFor::<Hit>(is: Hit(damage + 2), => last), WaitFor::<u8>(is: 7)] };
    let mut keys = Keys::default();
    let mut world = World::default();
    world.play(&mut tree, &mut keys, "0");
    let heard = [1, 2, 3].map(|damage| tree.send(&Hit(damage), &mut keys, &mut world));
    assert_eq!((heard, keys.last), ([false, true, false], Some(Hit(2))));
    assert!(!tree.send(&8_u8, &mut keys, &mut world));
    assert_eq!(world.play(&mut tree, &mut keys, "0"), "=R");
    assert!(tree.send(&7_u8, &mut keys, &mut world));
    assert_eq!(world.play(&mut tree, &mut keys, "0"), "=S");
}

#[test]
fn events_reach_subtrees_trees_with_ports_and_users_nodes() {
    #[derive(Decorator)]
    struct Plain;
    impl<C> Decorate<C> for Plain {}
    bt! {
        tree Outer for Keys in World { Parallel[Subtree< Inner >, With(let n: u32 = 10)< Plain< Thorns(n, => damage) > >] }
        tree Inner for Keys { WaitFor::<Hit>(=> last) }
        tree Thorns(factor: u32, total: &mut u32) {
            let hit: Hit = Hit(0);
            Listen::<Hit>(=> hit)< Let(total + factor * hit.0, => total) >
        }
    }
    let mut tree = Outer::new();
    let mut keys = Keys::default();
    let mut world = World::default();
    world.play(&mut tree, &mut keys, "0");
    assert!(tree.send(&Hit(4), &mut keys, &mut world));
    assert_eq!((keys.last, keys.damage), (Some(Hit(4)), 40));
}
