//! Snapshots: stored ones, refusals, and the serde derives. `nodes.rs` and the case files cross them between back ends.

use std::collections::HashSet;
use std::fs;

use bt_core::prelude::*;
use bt_core::snapshot::{RestoreError, Snapshot};
use bt_core::testing::TestContext;
use serde::{Deserialize, Serialize};

use crate::game::*;

bt! { tree Saved for Keys in World<'_, '_> { include "tests/script/trees/saved.bt" } }

fn in_mid_run<T: for<'a, 'b> Tree<Keys, World<'a, 'b>> + Inspect>(tree: T) -> Agent<T> {
    let mut agent = Agent::new(tree);
    (0..3).for_each(|step| drop(agent.step(step, &mut Deaf)));
    agent
}

fn json(tree: &impl Snapshot, now: Timestamp) -> String {
    serde_json::to_string(&tree.snapshot(now)).unwrap()
}

fn stored(version: u32, format: &str) -> Vec<u8> {
    fs::read(format!("tests/stored/snapshot-v{version}.{format}")).unwrap()
}

fn assert_stored_files_open<T: for<'a, 'b> Tree<Keys, World<'a, 'b>> + Snapshot>(version: u32, new: impl Fn() -> T) {
    let text = String::from_utf8(stored(version, "json")).unwrap();
    let bytes = stored(version, "postcard");
    let rest = |mut agent: Agent<T>| (3..STORY_STEPS).map(|step| agent.step(step, &mut Deaf)).collect::<Vec<_>>();
    let [mut from_text, mut from_bytes] = [(); 2].map(|()| Agent { tree: new(), ..in_mid_run(new()) });
    let now = from_text.test.now();
    from_text.tree.restore(&mut serde_json::Deserializer::from_str(&text), now).unwrap();
    from_bytes.tree.restore(&mut postcard::Deserializer::from_bytes(&bytes), now).unwrap();
    assert_eq!(json(&from_bytes.tree, now), json(&in_mid_run(new()).tree, now));
    let expected = rest(in_mid_run(new()));
    assert_eq!([rest(from_text), rest(from_bytes)], [expected.clone(), expected]);
}

#[test]
fn files_of_every_version_open_in_both_back_ends() {
    for version in 1..=3 {
        assert_stored_files_open(version, Saved::new);
        assert_stored_files_open(version, || agent(include_str!("trees/saved.bt")).tree);
    }
}

/// Firmware saves into buffers that were sized for version 1.
#[test]
fn a_compact_snapshot_is_no_longer_than_in_version_1() {
    let agent = in_mid_run(Saved::new());
    let snapshot = agent.tree.snapshot(agent.test.now());
    assert!(postcard::to_stdvec(&snapshot).unwrap().len() <= stored(1, "postcard").len());
    assert!(serde_json::to_vec(&snapshot).unwrap().len() <= stored(1, "json").trim_ascii().len());
}

fn assert_damage_is_refused(version: u32, mut tree: impl Snapshot) {
    let good = stored(version, "postcard");
    let now = Timestamp::ZERO;
    let before = json(&tree, now);
    // A keyed one is long, and all its text is under one checksum.
    let flipped = (0..good.len() * 8)
        .filter(|bit| *bit < 800 || bit % 23 == 0)
        .map(|bit| good.iter().enumerate().map(|(at, byte)| byte ^ (u8::from(at == bit / 8) << (bit % 8))).collect());
    for damaged in flipped.chain((0..good.len()).map(|length| good[..length].to_vec())) {
        assert!(tree.restore(&mut postcard::Deserializer::from_bytes(&damaged), now).is_err(), "{damaged:?}");
        assert_eq!(json(&tree, now), before);
    }
}

#[test]
fn any_flipped_bit_or_cut_is_refused_and_changes_nothing() {
    for version in 1..=3 {
        assert_damage_is_refused(version, in_mid_run(Saved::new()).tree);
        assert_damage_is_refused(version, in_mid_run(agent(include_str!("trees/saved.bt")).tree).tree);
    }
}

#[test]
fn a_refusal_gives_its_reason() {
    let saved = json(&agent("let a: u8 = 7; Wait(1s)").tree, Timestamp::ZERO);
    let refusal = |tree: &str, json: &str| {
        agent(tree).tree.restore(&mut serde_json::Deserializer::from_str(json), Timestamp::ZERO).err()
    };
    assert!(
        refusal("/// Docs, spaces and aliases do not count.\nlet a: u8 = 0; alias W = Wait;\nW( 1s )", &saved)
            .is_none()
    );
    for other in ["let a: u8 = 7; Wait(2s)", "let b: u8 = 7; Wait(1s)", "let a: u8 = 7; Invert< Wait(1s) >"] {
        assert!(matches!(refusal(other, &saved), Some(RestoreError::OtherTree)), "{other}");
    }
    let same = "let a: u8 = 7; Wait(1s)";
    assert!(matches!(refusal(same, &saved.replacen("[2,", "[4,", 1)), Some(RestoreError::Version(4))));
    assert!(matches!(refusal(same, &saved.replace(",7,", ",8,")), Some(RestoreError::Damaged)));
    assert!(matches!(refusal(same, "{}"), Some(RestoreError::Format(_))));
}

#[test]
fn a_script_with_a_key_that_cannot_be_saved_names_it() {
    let refusal = |text| {
        let mut agent = agent(text);
        agent.tick();
        serde_json::to_string(&agent.tree.snapshot(Timestamp::ZERO)).unwrap_err().to_string()
    };
    assert_eq!(
        refusal("let at: Pos = Pos::UP; Fail"),
        "the key `at`, of type `Pos`, is not `Serialize` and `Deserialize`"
    );
    assert!(
        refusal("Invert<\nWith(let at: Pos = pos)< Wait(1s) > >")
            .starts_with("a key of `With(let at: Pos = pos)`, on line 2,")
    );
}

#[test]
fn a_reloading_tree_takes_the_derives_of_a_compiled_one() {
    bt! { #[derive(Serialize, Deserialize)] tree Compiled for Keys in World<'_, '_> { include "tests/script/trees/saved.bt" } }
    bt_script::reloading! { Game:
        #[derive(Clone, Serialize, Deserialize)]
        tree Reloading for Keys in World<'_, '_> { include "tests/script/trees/saved.bt" }
    }

    let saved = serde_json::to_string(&in_mid_run(Compiled::new()).tree).unwrap();
    assert_eq!(serde_json::to_string(&in_mid_run(Reloading::new()).tree).unwrap(), saved);
    let restored: Reloading = serde_json::from_str(&saved).unwrap();
    assert_eq!(serde_json::to_string(&restored.clone()).unwrap(), saved);
}

#[derive(Action)]
struct Visit<'a> {
    #[bt(state)]
    places: &'a mut HashSet<String>,
    #[bt(memory = 0.0)]
    distance: f64,
}

impl<C> Tick<C> for Visit<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        self.distance += 0.1_f64.sqrt();
        self.places.insert(self.distance.to_string());
        if self.places.len() < 20 { Status::Running } else { Status::Success }
    }
}

#[test]
fn a_tree_that_derives_serde_is_a_field_like_any_other() {
    bt! { #[derive(Serialize, Deserialize)] tree Tour { Timeout(1h)< Visit > } }

    #[derive(Serialize, Deserialize)]
    struct SavedGame {
        tour: Tour,
    }

    let mut game = SavedGame { tour: Tour::new() };
    let mut cx = TestContext::new(1);
    for _ in 1..20 {
        assert_eq!(game.tour.tick(&mut (), &mut cx), Status::Running);
        game = serde_json::from_str(&serde_json::to_string(&game).unwrap()).unwrap();
    }
    assert_eq!(game.tour.tick(&mut (), &mut cx), Status::Success);
}

/// 130 children, which the macro splits into groups and regions that the script knows nothing of.
macro_rules! wide {
    ([$($doubling:tt)*] $($children:tt)*) => { wide!(@ [$($doubling)*] $($children)*); };
    (@ [$first:tt $($doubling:tt)*] $($children:tt)*) => { wide!(@ [$($doubling)*] $($children)* $($children)*); };
    (@ [] $($children:tt)*) => {
        same!(regions_do_not_show_in_a_snapshot, ["walk 2"], Repeat(2)< Sequence[$($children)* Walk(1), Retry(3)< Walk(2) >] >);
    };
}

wide!([x x x x x x x] Invert< Retry(1)< is_hurt(hp) > >,);

/// `&'static str` is `Deserialize` for one lifetime only, which rustc finds out late.
#[test]
fn what_cannot_be_saved_still_compiles_and_runs() {
    type Word = &'static str;

    #[derive(Action)]
    struct Greet {
        #[bt(memory = "hi")]
        word: &'static str,
    }

    impl<C> Tick<C> for Greet {
        fn tick(&mut self, _: &mut C) -> Status {
            (self.word == "hi").into()
        }
    }

    bt! {
        tree Inner for () { let word: Word = "a"; With(let other: Word = word)< Greet > }
        tree Outer for () { Subtree< Inner > }
    }
    bt_script::dictionary! { Greeters { nodes: [Greet] } }

    let mut loaded = bt_script::Script::<(), Greeters>::parse("a.bt", "Greet").unwrap().instance();
    assert_eq!([Outer::new().tick(&mut (), &mut ()), loaded.tick(&mut (), &mut ())], [Status::Success; 2]);
    assert!(serde_json::to_string(&loaded.snapshot(Timestamp::ZERO)).is_err());
}
