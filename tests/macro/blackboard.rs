//! Keys: by name, borrowed, private and global.

use bt_core::KeyError;
use bt_core::prelude::*;

use crate::world::{World, over, play};

#[derive(Blackboard, Default)]
struct Keys {
    hp: i32,
    target: Option<u32>,
    r#type: u8,
    #[bt(skip)]
    hidden: u8,
}

#[derive(Blackboard)]
struct Borrowed<'a> {
    hp: &'a mut i32,
    max: &'a i32,
    doses: &'a [i32],
    dose: i32,
}

#[action]
fn heal(by: i32, up_to: i32, hp: &mut i32) {
    *hp = up_to.min(*hp + by);
}

#[test]
fn keys_are_read_and_written_by_name() {
    let mut keys = Keys::default();
    assert_eq!(keys.key_names(), ["hp", "target", "type"]);
    assert_eq!((keys.has("hp"), keys.has("target")), (Ok(true), Ok(false)));
    keys.set("hp", 5).unwrap();
    keys.set("type", 2_u8).unwrap();
    keys.set("target", 7_u32).unwrap();
    assert_eq!((keys.get("hp"), keys.get("target"), keys.r#type), (Ok(&5), Ok(&Some(7_u32)), 2));
    keys.set("target", None::<u32>).unwrap();
    assert_eq!(keys.has("target"), Ok(false));
}

#[test]
fn a_wrong_name_or_type_is_an_error_and_changes_nothing() {
    let mut keys = Keys::default();
    assert!(matches!(keys.has("hq"), Err(KeyError::Unknown { .. })));
    assert!(matches!(keys.set("hidden", 1_u8), Err(KeyError::Unknown { .. })));
    assert_eq!(keys.set("target", 1.5).unwrap_err().to_string(), "the key `target` holds `Option<u32>`, not `f64`");
    assert_eq!((keys.target, keys.hidden), (None, 0));
}

#[test]
fn borrowed_keys_work_in_named_and_bare_trees_and_by_name() {
    let mut hp = 1;
    let mut keys = Borrowed { hp: &mut hp, max: &10, doses: &[2, 3], dose: 0 };
    let named = over! { Borrowed<'_>; Sequence[Check(hp < max), ForEach(doses, => dose)< heal(dose, max, => hp) >] };
    assert_eq!(play(named, &mut keys, "0"), "=S");
    assert_eq!(keys.get("hp"), Ok(&6));
    assert!(matches!(keys.set("max", 0), Err(KeyError::Borrowed { key: "max", .. })));
    play(bt! { ForEach(doses, => dose)< heal(dose, max, => hp) > }, &mut keys, "0");
    assert_eq!(hp, 10);
}

#[test]
fn a_let_key_hides_the_blackboards_and_lasts_until_reset() {
    let tree = over! { Keys; let hp: f32 = 1; Sequence[Let(hp * 2.0, => hp), Log("{hp} {type}")] };
    assert_eq!(play(tree, &mut Keys::default(), "0 halt 0 reset 0"), "2 0 =S |  | 4 0 =S |  | 2 0 =S");
}

#[test]
fn agents_share_global_keys() {
    bt! {
        tree Hunter for () in World {
            global kills: u32;
            global alarm: bool;
            Sequence[Check(!alarm), Let(kills + 1, => kills), Let(kills == 2, => alarm)]
        }
    }
    let mut world = World::default();
    let results = [Hunter::new(), Hunter::new(), Hunter::new()].map(|mut hunter| hunter.tick(&mut (), &mut world));
    assert_eq!((results, world.shared.kills), ([Status::Success, Status::Success, Status::Failure], 2));
}

#[test]
fn a_leaf_takes_a_global_and_the_context_together() {
    #[action]
    fn tally(count: &mut u32, cx: &mut World) {
        *count += 3;
        cx.shared.alarm = true;
    }
    let mut world = World::default();
    bt! { global kills: u32; tally(=> kills) }.tick(&mut (), &mut world);
    assert_eq!((world.shared.kills, world.shared.alarm), (3, true));
}

#[test]
fn a_global_with_a_first_value_is_private_where_the_context_lacks_it() {
    let tree = over! { (); global kills: u32 = 9; global rank: u8 = 4; Log("{kills} {rank}") };
    assert_eq!(play(tree, &mut (), "0"), "0 4 =S");
}
