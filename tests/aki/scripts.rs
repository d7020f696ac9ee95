//! Variables, names and mistakes.

use std::time::Duration;

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{Loader, Script, aki, dictionary};
use glam::Vec3;

use crate::{Door, Game, Keys, fails, gives, is_known, start};

#[test]
fn objects_and_globals() {
    gives("Object door \"Game, Game.Door\" d0000000000000000000000000000000 is_known(doorWay=>door)", start());
    fails("Object door \"Game, Game.Door\" Null is_known(doorWay=>door)");
    fails("is_known(doorWay:null)");
    gives("$Int$ Level 3 SetInt(intValue=>Level,storeResult=>n)", Keys { n: 3, ..start() });
}

#[test]
fn an_objects_class_restricts_its_ports() {
    #[derive(Clone)]
    struct Chest;
    dictionary! { Rooms { nodes: [is_known], types: [Door, Chest] } }

    let load = |class: &str| {
        let text = format!(
            "Object way \"Game.{class}, Game, Version=0.0.0.0, Culture=neutral, PublicKeyToken=null\" Null
            is_known(doorWay=>way)"
        );
        Script::<(), Rooms>::parse("a.aki", &text).map_err(|error| error.to_string())
    };
    assert_eq!(load("Door").unwrap().instance().tick(&mut (), &mut ()), Status::Failure);
    let error = load("Chest").unwrap_err();
    assert!(error.contains("Option<Door>") && error.contains("Option<Chest>"), "{error}");
}

#[test]
fn agents_share_a_variable_between_dollars_and_no_other() {
    #[derive(Blackboard)]
    struct Shared {
        rally_point: Vec3,
    }
    struct World(Shared);
    impl Globals for World {
        type Keys = Shared;
        fn globals(&mut self) -> &mut Shared {
            &mut self.0
        }
    }
    impl RandomBits for World {
        fn random_bits(&mut self) -> u32 {
            0
        }
    }
    dictionary! { Army { includes: [aki::Leaves], types: [Vec3], context: [Globals<Shared>] } }

    for (ty, wanted) in [("$Vector3$", 7.0), ("Vector3", 5.0)] {
        let text = format!(
            "{ty} RallyPoint (0,0,0)
            Vector3Operator(firstVector3=>RallyPoint, secondVector3:(1,0,0), storeResult=>RallyPoint)"
        );
        let script = Script::<(), Army>::parse("a.aki", &text).unwrap();
        let mut world = World(Shared { rally_point: Vec3::X * 5.0 });
        for mut agent in [script.instance(), script.instance()] {
            agent.tick(&mut (), &mut world);
        }
        assert_eq!(world.0.rally_point.x, wanted, "{ty}");
    }
}

#[test]
fn a_node_has_labels_and_defaults_of_its_own() {
    #[derive(Action)]
    #[bt(alias = "加分")]
    struct Reward<'a> {
        #[bt(alias = "数量", default = 1)]
        amount: i32,
        #[bt(alias = "总分")]
        score: &'a mut i32,
    }
    impl<C> Tick<C> for Reward<'_> {
        fn tick(&mut self, _: &mut C) -> Status {
            *self.score += self.amount;
            Status::Success
        }
    }
    dictionary! { Labelled { nodes: [Reward], types: [Vec3] } }

    let text =
        "Int 奖金 100 Sequence(children:[加分(总分=>n), 加分(数量:10, 总分=>n), Reward(amount=>奖金, score=>n)])";
    let mut keys = Keys::default();
    Script::<Keys, Labelled>::parse("a.aki", text).unwrap().instance().tick(&mut keys, &mut ());
    assert_eq!(keys.n, 111);
}

#[test]
fn a_sequence_starts_over_when_a_guard_changes() {
    let text = "Sequence(children:[BoolComparison(bool1=>b,bool2:true), TimeWait(waitTime=>x), DebugLog(logText=>s)])";
    let mut agent = Script::<Keys, Game>::parse("a.aki", text).unwrap().instance();
    let mut keys = start();
    let mut cx = TestContext::new(1);
    let mut after = |millis, b| {
        cx.advance(Duration::from_millis(millis));
        keys.b = b;
        agent.tick(&mut keys, &mut cx)
    };
    let results = [after(0, true), after(1, false), after(0, true), after(2500, true), after(1, true)];
    assert_eq!(results, [Status::Running, Status::Failure, Status::Running, Status::Running, Status::Success]);
}

#[test]
fn a_type_dictionary_names_the_programs_nodes() {
    let json = r#"{"internalDictionary": {
        "序列": {"className": "Sequence", "properties": [{"label": "子节点", "name": "children"}]},
        "取反": {"className": "BoolFlip", "properties": [{"label": "值", "name": "boolToFlip"}]},
        "认得": {"className": "is_known", "properties": [{"label": "门", "name": "doorWay"}, {"label": "则", "name": "child"}]}}}"#;
    let loader = Loader::new().dictionary(aki::read_type_dictionary("unity.json", json).unwrap());
    let text =
        "Object 前门 \"Game, Door\" d0000000000000000000000000000000\n序列 (子节点:[认得(门=>前门, 则:取反(值=>b))])";
    let mut keys = start();
    loader.parse::<Keys, Game>("a.aki", text).unwrap().instance().tick(&mut keys, &mut TestContext::new(1));
    assert!(!keys.b);
    assert!(loader.parse::<Keys, Game>("a.bt", "序列[Succeed]").is_err());
    assert!(aki::read_type_dictionary("ours.json", "{}").unwrap_err().to_string().contains("ours.json"));
}

#[test]
fn mistakes_point_into_the_script() {
    let text = "Float gap 1\nSequence(children:[\n  SetInt(intValue=>gap,storeResult=>m),\n  Nromalize()])";
    let error = Script::<Keys, Game>::parse("a.aki", text).unwrap_err();
    let places: Vec<_> = error.diagnostics().iter().map(|found| (found.line, found.column)).collect();
    assert_eq!(places, [(3, 20), (3, 37), (4, 3)], "{error}");
    assert!(error.to_string().contains("did you mean `Normalize`?"));
}

#[test]
fn a_converted_script_compiles_and_does_the_same() {
    use aki::*;
    use glam::IVec2;

    bt! { tree Converted for Keys { include "tests/aki/converted.bt" } }

    let text = "Vector3 step (1,0,0)
        Parallel(children:[
            Sequence(children:[Vector3Random(storeResult=>step), TimeWait(waitTime:1)]),
            IntComparison(int1=>n, operation:0, child:Vector3Operator(firstVector3=>v, secondVector3=>step, storeResult=>v)),
            IntRandom(range:(0,3), operation:1, randomInt=>n),
            BuildString(values:[c], storeResult=>s),
            ReplaceString(target=>s, replaceFrom:cc, replaceTo:d, storeResult=>s)])";
    let script = Script::<Keys, Game>::parse("a.aki", text).unwrap();
    assert_eq!(script.to_string(), include_str!("converted.bt"));

    let mut loaded = script.instance();
    let mut compiled = Converted::new();
    let [mut one, mut other] = [(); 2].map(|()| (start(), TestContext::new(1)));
    for _ in 0..20 {
        assert_eq!(loaded.tick(&mut one.0, &mut one.1), compiled.tick(&mut other.0, &mut other.1));
        assert_eq!(one, other);
        [&mut one, &mut other].into_iter().for_each(|(_, cx)| cx.advance(Duration::from_millis(400)));
    }
    assert_eq!(one.0.s, "abdddddddddd");
}
