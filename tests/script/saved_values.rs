//! No good save is refused and no bad one is misread, in any format.

use std::collections::BTreeMap;

use bt_core::prelude::*;
use bt_core::snapshot::{RestoreError, Snapshot};
use serde::de::{DeserializeOwned, DeserializeSeed};
use serde::{Deserialize, Serialize};

const NOW: Timestamp = Timestamp::ZERO;

/// Swaps its memory with the context.
#[derive(Action)]
struct Swap<'a, T: 'static> {
    #[bt(memory = None)]
    held: &'a mut Option<T>,
}

impl<T> Tick<Option<T>> for Swap<'_, T> {
    fn tick(&mut self, other: &mut Option<T>) -> Status {
        std::mem::swap(self.held, other);
        Status::Success
    }
}

bt! { #[derive(Serialize, Deserialize)] tree Holder<T: 'static> for () in Option<T> { Swap::<T> } }

fn holding<T: 'static>(value: T) -> Holder<T> {
    let mut tree = Holder::new();
    tree.tick(&mut (), &mut Some(value));
    tree
}

fn held<T: 'static>(mut tree: Holder<T>) -> Option<T> {
    let mut value = None;
    tree.tick(&mut (), &mut value);
    value
}

/// `saved` after a trip through each format.
fn read_back<T: DeserializeOwned>(saved: &impl Serialize) -> [T; 4] {
    let mut cbor = Vec::new();
    ciborium::into_writer(saved, &mut cbor).unwrap();
    [
        serde_json::from_str(&serde_json::to_string(saved).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(saved).unwrap()).unwrap(),
        ciborium::from_reader(&cbor[..]).unwrap(),
        serde_json::from_value(serde_json::to_value(saved).unwrap()).unwrap(),
    ]
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Mood {
    Calm,
    Angry(i128),
    Torn(char, f32),
    Busy { with: Vec<Mood>, since: Option<Option<()>> },
}

#[test]
fn a_keyed_snapshot_keeps_any_value_exactly() {
    let busy = Mood::Busy { with: vec![Mood::Calm, Mood::Angry(i128::MIN), Mood::Torn('\n', 0.1)], since: Some(None) };
    // ciborium reads a long string in pieces.
    let value =
        (BTreeMap::from([("3:a ] \"é\n".repeat(999), busy)]), [117.268_100_738_525_39, f64::INFINITY, -0.0], u64::MAX);
    let tree = holding(value.clone());
    let bytes = postcard::to_stdvec(&tree.keyed_snapshot(NOW)).unwrap();
    for tree in read_back(&tree.keyed_snapshot(NOW)).into_iter().chain([postcard::from_bytes(&bytes).unwrap()]) {
        assert_eq!(held(tree), Some(value.clone()));
    }
}

#[test]
fn sums_of_f32_open_from_json() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let sums: Vec<f64> = (0..20).map(|_| f64::from(rng.f32() * 100.0) + f64::from(rng.f32() * 100.0)).collect();
        let json = serde_json::to_string(&holding(sums.clone())).unwrap();
        let opened: Vec<f64> = held(serde_json::from_str(&json).unwrap()).unwrap();
        assert!(opened.iter().zip(sums).all(|(opened, sum)| (opened - sum).abs() < 1e-12));
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Agent { tree: Holder<f64> },
}

#[derive(Serialize, Deserialize)]
struct Flattened {
    #[serde(flatten)]
    agent: Tagged,
}

#[test]
fn a_snapshot_opens_under_flatten_and_tag() {
    for Flattened { agent: Tagged::Agent { tree } } in
        read_back(&Flattened { agent: Tagged::Agent { tree: holding(1.5) } })
    {
        assert_eq!(held(tree), Some(1.5));
    }
}

/// The release that wrote them called both damaged.
#[test]
fn version_1_files_that_were_wrongly_refused_open() {
    let json = std::fs::read_to_string("tests/stored/snapshot-v1-halfway.json").unwrap();
    assert_eq!(held::<f64>(serde_json::from_str(&json).unwrap()).map(|value| value as i32), Some(117));
    let bytes = std::fs::read("tests/stored/snapshot-v1-flattened.msgpack").unwrap();
    let Flattened { agent: Tagged::Agent { tree } } = rmp_serde::from_slice(&bytes).unwrap();
    assert_eq!(held(tree), Some(1.5));
}

#[test]
fn what_a_format_cannot_hold_is_kept_or_named() {
    let json = serde_json::to_string(&holding((None::<u8>, f32::NAN))).unwrap();
    assert!(held::<(Option<u8>, f32)>(serde_json::from_str(&json).unwrap()).is_some_and(|(_, float)| float.is_nan()));
    let some_none = holding(None::<u8>);
    assert_eq!(held(serde_json::from_str(&serde_json::to_string(&some_none).unwrap()).unwrap()), Some(None::<u8>));
    assert_eq!(held(postcard::from_bytes(&postcard::to_stdvec(&some_none).unwrap()).unwrap()), Some(None::<u8>));
    let bytes = rmp_serde::to_vec(&some_none).unwrap();
    let refusal = Holder::<Option<u8>>::new().restore(&mut rmp_serde::Deserializer::new(&bytes[..]), NOW);
    assert!(matches!(refusal, Err(RestoreError::LossyFormat)), "{refusal:?}");
}

/// What a compact save in postcard of one type is as another.
fn retyped<New: Serialize + DeserializeOwned + 'static>(
    old: impl Serialize + DeserializeOwned + 'static,
) -> Result<Option<New>, RestoreError<postcard::Error>> {
    let bytes = postcard::to_stdvec(&holding(old)).unwrap();
    let mut tree = Holder::new();
    tree.restore(&mut postcard::Deserializer::from_bytes(&bytes), NOW).map(|()| held(tree))
}

#[test]
fn a_changed_type_gives_the_same_value_or_none() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Reordered {
        Other,
        Calm,
    }

    assert_eq!(retyped::<u32>(7_u16), Ok(Some(7)));
    assert_eq!(retyped::<i8>(200_u8), Err(RestoreError::OtherTree));
    assert_eq!(retyped::<i32>(2_u32), Err(RestoreError::OtherTree));
    assert_eq!(retyped::<u8>(true), Err(RestoreError::OtherTree));
    assert_eq!(retyped::<f64>(1.0_f32), Err(RestoreError::OtherTree));
    assert_eq!(retyped::<Reordered>(Mood::Calm), Err(RestoreError::OtherTree));
    let keyed = serde_json::to_string(&holding(200_u8).keyed_snapshot(NOW)).unwrap();
    let refusal = Holder::<i8>::new().restorer(NOW).deserialize(&mut serde_json::Deserializer::from_str(&keyed));
    assert!(
        refusal.unwrap_err().to_string().starts_with("the snapshot's value for `held` of `Swap::<T>` does not fit")
    );
}

fn script(text: &str) -> impl Tree<Keys, Vec<String>> + Snapshot + use<> {
    bt_script::Script::<Keys, Hunters>::parse("hunter.bt", text).unwrap_or_else(|error| panic!("{error}")).instance()
}

fn opens(saved: &impl Snapshot, mut tree: impl Snapshot) -> Result<(), String> {
    let json = serde_json::to_string(&saved.snapshot(NOW)).unwrap();
    tree.restore(&mut serde_json::Deserializer::from_str(&json), NOW).map_err(|error| error.to_string())
}

#[test]
fn spaces_count_in_literals_and_nowhere_else() {
    let check = |test: &str| script(&format!("Check({test})"));
    assert_eq!(opens(&check(r#""go on"=="a""#), check(r#""go on"  ==  "a""#)), Ok(()));
    for (one, other) in [(r#""go on""#, r#""goon""#), (r#""\" a""#, r#""\"a""#), (r##"r#"" a"#"##, r##"r#""a"#"##)] {
        let refusal =
            opens(&check(&format!("'\"' == ' ' || {one} == \"\"")), check(&format!("'\"' == ' ' || {other} == \"\"")));
        assert_eq!(refusal, Err("the snapshot is of another tree".into()), "{one}");
    }
}

#[test]
fn a_script_that_cannot_restore_a_key_names_it() {
    bt! { tree Packer for Keys { let spare: [u8; 3] = [1, 2, 3]; Succeed } }
    let refusal = opens(&Packer::new(), script("let spare: [u8; 3] = [1, 2, 3]; Succeed")).unwrap_err();
    assert!(
        refusal.ends_with("the key `spare`, of type `[u8; 3]`, is of a type that scripts cannot save"),
        "{refusal}"
    );
}

#[derive(Blackboard)]
struct Keys {
    target: Option<u32>,
    /// It makes its type known to scripts.
    slots: [u8; 3],
}

#[derive(Action)]
struct Chase {
    prey: u32,
}

impl Tick<Vec<String>> for Chase {
    fn tick(&mut self, _: &mut Vec<String>) -> Status {
        Status::Running
    }

    fn stop(&mut self, log: &mut Vec<String>) {
        log.push(format!("stop {}", self.prey));
    }
}

bt_script::dictionary! { Hunters { nodes: [Chase] } }

bt! {
    tree Hunter for Keys { ReactiveSequence[NotNull(target), Chase(target.unwrap())] }
    tree Hunt(prey: u32) { Chase(prey) }
    tree Outer for Keys { ReactiveSequence[NotNull(target), Hunt(target.unwrap())] }
}

/// What the hooks hear if the target goes between a save and the next tick, for a compact save and a keyed one.
fn stops<T: Tree<Keys, Vec<String>> + Snapshot>(
    mut old: impl Tree<Keys, Vec<String>> + Snapshot,
    new: impl Fn() -> T,
) -> Vec<String> {
    let mut log = Vec::new();
    old.tick(&mut Keys { target: Some(7), slots: [0; 3] }, &mut log);
    for saved in [serde_json::to_value(old.snapshot(NOW)), serde_json::to_value(old.keyed_snapshot(NOW))] {
        let mut tree = new();
        tree.restore(saved.unwrap(), NOW).unwrap();
        assert_eq!(tree.tick(&mut Keys { target: None, slots: [0; 3] }, &mut log), Status::Failure);
    }
    log
}

#[test]
fn a_restored_action_whose_guard_has_failed_is_stopped() {
    let hunter = || script(&Hunter::new().source().to_string());
    let outer = || script(&Outer::new().source().to_string());
    let logs = [
        stops(Hunter::new(), hunter),
        stops(hunter(), Hunter::new),
        stops(Outer::new(), outer),
        stops(outer(), Outer::new),
    ];
    assert_eq!(logs, [["stop 0", "stop 7"]; 4]);
}

/// None of these can be saved, and with the `serde` feature on they must still compile.
#[test]
fn trees_that_never_save_need_no_serde() {
    #[derive(Clone, Copy)]
    struct Handle;

    #[derive(Blackboard)]
    struct Fuses {
        handle: Option<Handle>,
        name: Option<(&'static str, u8)>,
    }

    #[action]
    fn light(_handle: Handle, _name: (&'static str, u8)) {}

    bt! {
        tree Bomb for Fuses {
            Sequence[
                behavior3::Delay(1s, let held: Option<Handle> = handle)< Let(held, => handle) >,
                light(handle.unwrap(), name.unwrap()),
            ]
        }
    }
    let mut fuses = Fuses { handle: Some(Handle), name: Some(("long", 1)) };
    assert_eq!(Bomb::new().tick(&mut fuses, &mut bt_core::testing::TestContext::new(1)), Status::Success);
}
