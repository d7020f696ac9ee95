//! AkiBTDSL scripts and AkiBT's leaves, through the loader.

use std::time::Duration;

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{Loader, Script, aki, dictionary};
use glam::Vec3;

#[derive(Blackboard, Clone, Debug, Default, PartialEq)]
struct Keys {
    n: i32,
    x: f32,
    b: bool,
    s: String,
    v: Vec3,
}

#[derive(Clone)]
struct Door;

#[condition]
fn is_known(door_way: &Option<Door>) -> bool {
    door_way.is_some()
}

dictionary! {
    Game {
        includes: [aki::Leaves],
        nodes: [is_known],
        types: [Vec3, Door],
        functions: [Door::from_guid = |guid: String| guid.starts_with('d').then_some(Door)],
        context: [Clock, RandomBits, Logger],
    }
}

fn start() -> Keys {
    Keys { n: -7, x: 2.5, b: true, s: "ab".into(), v: Vec3::new(3.0, 0.0, 4.0) }
}

#[track_caller]
fn tick(script: &str) -> (Status, Keys) {
    let script = Script::<Keys, Game>::parse("test.aki", &format!("Int unused 0 {script}")).unwrap();
    let mut keys = start();
    (script.instance().tick(&mut keys, &mut TestContext::new(1)), keys)
}

#[track_caller]
fn gives(script: &str, wanted: Keys) {
    assert_eq!(tick(script), (Status::Success, wanted), "{script}");
}

#[track_caller]
fn fails(script: &str) {
    assert_eq!(tick(script), (Status::Failure, start()), "{script}");
}

#[test]
fn comparisons_by_number() {
    for (operation, wanted) in ["SFF", "SSF", "FSF", "SFS", "FSS", "FFS"].into_iter().enumerate() {
        for (node, port) in [("IntComparison", "int"), ("FloatComparison", "float")] {
            let letter = |left| match tick(&format!("{node}({port}1:{left},{port}2:2,operation:{operation})")).0 {
                Status::Success => 'S',
                _ => 'F',
            };
            assert_eq!(String::from_iter([1, 2, 3].map(letter)), wanted);
        }
    }
    gives("BoolComparison(bool1=>b,bool2:true)", start());
    fails("BoolComparison(bool1=>b,bool2:true,operation:1)");
}

#[test]
fn logic() {
    let results = [0, 1, 2].map(|status| tick(&format!("FixedReturn(returnStatus:{status})")).0);
    assert_eq!(results, [Status::Success, Status::Failure, Status::Running]);
    gives("BoolOperator(bool1=>b,operation:And,storeResult=>b)", Keys { b: false, ..start() });
    gives("BoolOperator(bool1=>b,operation:Or,storeResult=>b)", start());
    gives("BoolFlip(boolToFlip=>b)", Keys { b: false, ..start() });
    gives("SetBool(storeResult=>b)", Keys { b: false, ..start() });
}

#[test]
fn arithmetic() {
    let results = [(-5, 4.5), (-9, 0.5), (-14, 5.0), (-3, 1.25), (-7, 2.0), (2, 2.5), (-1, 0.5)];
    for (operation, (n, x)) in results.into_iter().enumerate() {
        gives(&format!("IntOperator(int1=>n,int2:2,operation:{operation},storeResult=>n)"), Keys { n, ..start() });
        gives(
            &format!("FloatOperator(float1=>x,float2:2,operation:{operation},storeResult=>x)"),
            Keys { x, ..start() },
        );
    }
    gives("IntOperator(int1:2147483647,int2:1,storeResult=>n)", Keys { n: i32::MIN, ..start() });
    fails("IntOperator(int1:1,int2:0,operation:Divide,storeResult=>n)");
    fails("Int least -2147483648 IntAbs(value=>least)");
    gives("IntAbs(value=>n)", Keys { n: 7, ..start() });
    gives("Float2Int(value:-2.9,storeResult=>n)", Keys { n: -2, ..start() });
    gives("Int2Float(value=>n,newValue=>x)", Keys { x: -7.0, ..start() });
    gives("SetInt(intValue:4,storeResult=>n) SetFloat(floatValue:1,storeResult=>x)", Keys { n: 4, x: 1.0, ..start() });
}

#[test]
fn random_draws_cover_their_range() {
    let draws = |script: &str, of: fn(&Keys) -> i32| {
        let mut agent = Script::<Keys, Game>::parse("a.aki", &format!("Int unused 0 {script}")).unwrap().instance();
        let mut cx = TestContext::new(1);
        let draw = |_| {
            let mut keys = start();
            agent.tick(&mut keys, &mut cx);
            of(&keys)
        };
        Vec::from_iter((0..200).map(draw).collect::<std::collections::BTreeSet<_>>())
    };
    assert_eq!(draws("IntRandom(randomInt=>n)", |keys| keys.n), Vec::from_iter(-5..5));
    assert_eq!(draws("IntRandom(range:(3,1),randomInt=>n)", |keys| keys.n), [2, 3]);
    assert_eq!(draws("IntRandom(range:(1,1),operation:1,randomInt=>n)", |keys| keys.n), [-6]);
    assert_eq!(draws("Vector3Random(storeResult=>v)", |keys| keys.v.y.floor() as i32), Vec::from_iter(-5..5));
    assert_eq!(draws("Vector3Random(zRange:(0,2),operation:1,storeResult=>v)", |keys| keys.v.z as i32), [4, 5]);
    assert_eq!(draws("StringRandom(randomStrings:[a,bcd],storeResult=>s)", |keys| keys.s.len() as i32), [1, 3]);
}

#[test]
fn strings() {
    let text = |s: &str| Keys { s: s.into(), ..start() };
    gives("String t 你好 SetString(stringValue=>t,storeResult=>s)", text("你好"));
    gives("SetString(value=>s,storeResult=>s)", start());
    gives("BuildString(values:[c,\"d e\",1],storeResult=>s)", text("abcd e1"));
    gives("ReplaceString(target=>s,replaceFrom:a,replaceTo:xy,storeResult=>s)", text("xyb"));
    gives("FormatString(format:\"{{{1}|{0,3}|{0,-3:x}}}\",parameters:[a,b],storeResult=>s)", text("{b|  a|a  }"));
    for format in ["{1}", "{0", "}", "{x}"] {
        fails(&format!("FormatString(format:\"{format}\",parameters:[a],storeResult=>s)"));
    }
    fails("ReplaceString(target=>s,storeResult=>s)");
    fails("StringRandom(randomStrings:[],storeResult=>s)");
}

#[test]
fn strings_stop_growing() {
    let long = "a".repeat(100_000);
    for node in [
        "ReplaceString(target=>s,replaceFrom:a,replaceTo:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa,storeResult=>s)".into(),
        format!("BuildString(values:[{long}],storeResult=>s)"),
        format!("FormatString(format:\"{}\",parameters:[a],storeResult=>s)", "{0,30000}".repeat(100)),
    ] {
        let (status, keys) = tick(&format!("Repeater(repeatCount:6,child:{node})"));
        assert!(status == Status::Failure && keys.s.len() <= 256 << 10);
    }
}

#[test]
fn vectors() {
    let vector = |x, y, z| Keys { v: Vec3::new(x, y, z), ..start() };
    for (operation, wanted) in
        [vector(4.0, 2.0, 7.0), vector(2.0, -2.0, 1.0), vector(3.0, 0.0, 12.0)].into_iter().enumerate()
    {
        gives(
            &format!("Vector3Operator(operation:{operation},firstVector3=>v,secondVector3:(1,2,3),storeResult=>v)"),
            wanted,
        );
    }
    gives("Vector3GetSqrMagnitude(vector3=>v,result=>x)", Keys { x: 25.0, ..start() });
    gives("Vector3Distance(firstVector3=>v,secondVector3:(3,0,1),storeResult=>x)", Keys { x: 3.0, ..start() });
    gives("Lerp(toVector3=>v,lerpAmount:0.5,storeResult=>v)", vector(1.5, 0.0, 2.0));
    gives("Lerp(toVector3=>v,lerpAmount:9,storeResult=>v)", start());
    gives("Multiply(vector3=>v,multiplyBy:2,storeResult=>v)", vector(6.0, 0.0, 8.0));
    gives("Normalize(vector3=>v,storeResult=>v)", vector(0.6, 0.0, 0.8));
    gives("Normalize(storeResult=>v)", vector(0.0, 0.0, 0.0));
    gives("SetVector3(vector3:(1,2,3),storeResult=>v)", vector(1.0, 2.0, 3.0));
    gives("SetXYZ(vector3=>v,xValue:7,yValue:8,zValue:9)", vector(7.0, 8.0, 9.0));
    gives("SetXYZ(vector3=>v,filter:YZ,xValue:7,yValue:8,zValue:9)", vector(3.0, 8.0, 9.0));
}

#[test]
fn objects_and_globals() {
    gives("Object door \"Game, Game.Door\" d0000000000000000000000000000000 is_known(doorWay=>door)", start());
    fails("Object door \"Game, Game.Door\" Null is_known(doorWay=>door)");
    fails("is_known(doorWay:null)");
    gives("$Int$ Level 3 SetInt(intValue=>Level,storeResult=>n)", Keys { n: 3, ..start() });
}

#[test]
fn a_sequence_starts_over_when_a_guard_changes() {
    let text = "Sequence(children:[BoolComparison(bool1=>b,bool2:true), TimeWait(waitTime=>x), DebugLog(logText=>s)])";
    let mut agent = Script::<Keys, Game>::parse("a.aki", text).unwrap().instance();
    let (mut keys, mut cx) = (start(), TestContext::new(1));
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
    let loader = Loader::new().manifest(aki::type_dictionary("unity.json", json).unwrap());
    let text =
        "Object 前门 \"Game, Door\" d0000000000000000000000000000000\n序列 (子节点:[认得(门=>前门, 则:取反(值=>b))])";
    let mut keys = start();
    loader.parse::<Keys, Game>("a.aki", text).unwrap().instance().tick(&mut keys, &mut TestContext::new(1));
    assert!(!keys.b);
    assert!(loader.parse::<Keys, Game>("a.bt", "序列[Succeed]").is_err());
    assert!(aki::type_dictionary("ours.json", "{}").unwrap_err().to_string().contains("ours.json"));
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

    bt! { tree Converted for Keys { include "tests/aki_converted.bt" } }

    let text = "Vector3 step (1,0,0)
        Parallel(children:[
            Sequence(children:[Vector3Random(storeResult=>step), TimeWait(waitTime:1)]),
            IntComparison(int1=>n, operation:0, child:Vector3Operator(firstVector3=>v, secondVector3=>step, storeResult=>v)),
            IntRandom(range:(0,3), operation:1, randomInt=>n),
            BuildString(values:[c], storeResult=>s),
            ReplaceString(target=>s, replaceFrom:cc, replaceTo:d, storeResult=>s)])";
    let script = Script::<Keys, Game>::parse("a.aki", text).unwrap();
    assert_eq!(script.to_string(), include_str!("aki_converted.bt"));

    let (mut loaded, mut compiled) = (script.instance(), Converted::new());
    let [mut one, mut other] = [(); 2].map(|()| (start(), TestContext::new(1)));
    for _ in 0..20 {
        assert_eq!(loaded.tick(&mut one.0, &mut one.1), compiled.tick(&mut other.0, &mut other.1));
        assert_eq!(one, other);
        [&mut one, &mut other].into_iter().for_each(|(_, cx)| cx.advance(Duration::from_millis(400)));
    }
    assert_eq!(one.0.s, "abdddddddddd");
}
