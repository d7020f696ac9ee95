//! AkiBT's engine-free leaves.

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::Script;
use glam::Vec3;

use crate::{Game, Keys, fails, gives, start, tick};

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
