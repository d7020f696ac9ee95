//! AkiBTDSL, read and written.

mod support;

use bt_formats::aki::{self, TypeDictionary};
use bt_formats::{Format, detect};
use bt_lang::manifest::{Field, Kind, Manifest, Mode, Node, Port};
use bt_lang::{Errors, limits};
use support::{described, parsed, reads_as, refused};

#[test]
fn variables_of_every_type() {
    reads_as(
        r#"Int n +3  Float d 1  Float e -2.5E-3  Bool b True  String s 你好，世界  String t "a\b c"  String u ""
        Vector2 p (1, .5)  Vector3 q (0,0,-1)  Vector2Int r (1,2)  Vector3Int w (1,2,3)  $Float$ shared "4"  Idle()"#,
        None,
        r#"let n: i32 = 3; let d: f32 = 1.0; let e: f32 = -0.0025; let b: bool = true;
        let s: String = String::from("你好，世界"); let t: String = String::from("a\\b c"); let u: String = String::new();
        let p: Vec2 = Vec2::new(1.0, 0.5); let q: Vec3 = Vec3::new(0.0, 0.0, -1.0); let r: IVec2 = IVec2::new(1, 2);
        let w: IVec3 = IVec3::new(1, 2, 3); global shared: f32 = 4.0; Idle"#,
    );
}

#[test]
fn objects_keep_their_class_and_asset() {
    reads_as(
        r#"Object any Null
        Object body "Game.Rig+Body, Game, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null" Null
        $Object$ door "Assembly-CSharp, Door" 0123456789abcdef0123456789abcdef
        Idle()"#,
        None,
        r#"let any: Option<Object> = None;
        /// AkiBT class: Game.Rig+Body, Game, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null
        let body: Option<Body> = None;
        global door: Option<Door> = Door::from_guid(String::from("0123456789abcdef0123456789abcdef"));
        Idle"#,
    );
}

#[test]
fn names_that_rust_would_refuse() {
    reads_as(
        "$Int$ HitPoints 1 Int Ammo 2 Int ammo 3 Int type 4 Int cx 5 Int 血量 6
        Game.Ai.Aim(a=>HitPoints, b=>Ammo, c=>ammo, in=>type, d=>cx, 值=>血量, child: Wait(for: 1))",
        None,
        "/// AkiBT name: HitPoints\n global hit_points: i32 = 1;
        /// AkiBT name: Ammo\n let ammo_1: i32 = 2; let ammo: i32 = 3; let r#type: i32 = 4;
        /// AkiBT name: cx\n let _cx: i32 = 5; let 血量: i32 = 6;
        Game::Ai::Aim(a: hit_points, b: ammo_1, c: ammo, r#in: r#type, d: _cx, 值: 血量)< r#Wait(r#for: 1) >",
    );
}

#[test]
fn core_nodes() {
    for (script, tree) in [
        ("Sequence(children:[A(),B()])", "aki::Sequence[A, B]"),
        ("Sequence(children:[A(),],abortOnConditionChanged:False)", "Sequence[A]"),
        ("Selector(abortOnConditionChanged:true,children:[A()])", "aki::Selector[A]"),
        ("Selector(abortOnConditionChanged:false,children:[A()])", "Selector[A]"),
        ("Parallel(children:[Sequence(),Selector(children:[]),Subtree()])", "ReactiveParallel[Succeed, Fail, Succeed]"),
        ("Random(children:[A(),B()])", "RandomChoice[A, B]"),
        ("WeightedRandom(weights:[1,2,3],children:[A(),B()])", "RandomChoice(weights: [1.0, 2.0])[A, B]"),
        ("WeightedRandom(weights:[1],children:[A(),B()])", "RandomChoice(weights: [1.0, 0.0])[A, B]"),
        ("Rotator(children:[A()])", "Rotate[A]"),
        ("Rotator(resetOnAbort:true,children:[A()])", "aki::Rotator(resetOnAbort: true)[A]"),
        ("Invertor(child:WaitSuccess(child:ReturnSuccess(child:A())))", "Invert<UntilSuccess<aki::ReturnSuccess<A>>>"),
        ("Repeater(repeatCount:3,child:A())", "Repeat(3, burst: true)< A >"),
        ("Repeater(repeatCount:-1,child:A())", "Repeat(0, burst: true)< A >"),
        ("Subtree(subtree:Flee)", "Subtree< Flee >"),
        ("TimeWait(waitTime:1.5)", "aki::TimeWait(1.5s)"),
        ("TimeWait(waitTime=>pause)", "aki::TimeWait(pause)"),
        ("DebugLog(logText:\"{a}\nb\")", "Log(\"{{a}}\\nb\")"),
        ("DebugLog(logText=>said)", "Log(\"{said}\")"),
        ("A() B()", "aki::Sequence[A, B]"),
    ] {
        reads_as(script, None, tree);
    }
}

#[test]
fn a_condition_with_a_child_guards_it() {
    let test = "IntComparison(int1: hp, operation: Comparison::GreaterThan)";
    reads_as("IntComparison(int1=>hp,operation:5,child:A())", None, &format!("aki::Conditional[{test}, A]"));
    reads_as("IntComparison(int1=>hp,operation:GreaterThan,evaluateOnRunning:true,child:null)", None, test);
    reads_as("Sees(child:A(),evaluateOnRunning:true)", None, "aki::Conditional(evaluateOnRunning: true)[Sees, A]");
}

#[test]
fn engine_free_leaves_need_no_dictionary() {
    reads_as(
        "IntRandom(range:(1,7),operation:1,randomInt=>die)",
        None,
        "IntRandom(range: IVec2::new(1, 7), operation: Placement::Relatively, random_int => die)",
    );
    reads_as("FormatString(format=>s,storeResult=>s)", None, "FormatString(format: s.clone(), store_result => s)");
    reads_as("SetString(value:10,storeResult:unused)", None, "SetString(string_value: \"10\")");
}

#[test]
fn unknown_nodes_go_by_their_looks() {
    reads_as(
        "Go(a:1,b:1e3,c:TRUE,d:null,e:Fast,f:slowly,g:\"7\",h:(1,2),i:[1,x],to=>goal,storeResult=>done)",
        None,
        "Go(a: 1, b: 1000.0, c: true, d: None, e: Fast, f: \"slowly\", g: \"7\", h: Vec2::new(1.0, 2.0), i: [1, \"x\"],
            to: goal, storeResult => done)",
    );
    reads_as("Mix(children:[A()])", None, "/// AkiBT composite\nMix[A]");
    reads_as("/// bt writes Find.found /// Find(found=>foe)", None, "Find(found => foe)");
    reads_as("/// bt reads Show.result /// Show(result=>sum)", None, "Show(result: sum)");
}

#[test]
fn comments_become_docs() {
    reads_as(
        "///\n one \"line\n\n two: a///b\n///\nInt n 1 /// root /// A(/// dropped /// x:1) /// last ///",
        None,
        "/// one \"line\n/// two: a///b\nlet n: i32 = 1;\n/// root\n/// last\nA(x: 1)",
    );
}

fn game() -> Manifest {
    let port =
        |id: &str, mode, ty: &str| Port { id: id.into(), name: id.into(), mode, ty: ty.into(), ..Port::default() };
    let node =
        |id: &str, name: &str, kind, ports| Node { id: id.into(), name: name.into(), kind, ports, ..Node::default() };
    let seek = vec![
        port("top_speed", Mode::Copied, "f32"),
        port("ally", Mode::Copied, "Option<Unit>"),
        port("cry", Mode::Lent, "Option<String>"),
        port("give_up", Mode::Copied, "Duration"),
        Port { name: "目标".into(), ..port("foe", Mode::Written, "Option<Unit>") },
    ];
    let nodes = vec![node("Seek", "寻找", Kind::Action, seek), node("Random", "Random", Kind::Condition, Vec::new())];
    let globals = Some(vec![Field { name: "top_speed".into(), ty: "f32".into() }]);
    Manifest { nodes, globals, ..Manifest::default() }
}

#[test]
fn a_dictionary_gives_names_types_and_directions() {
    reads_as(
        "$Float$ topSpeed 2 Random(child: 寻找(topSpeed=>topSpeed, ally:null, cry:ha, giveUp:0.5, 目标=>prey))",
        Some(&game()),
        "/// AkiBT name: topSpeed\nglobal top_speed: f32 = 2.0;
        aki::Conditional[r#Random, Seek(top_speed: top_speed, ally: None, cry: Some(String::from(\"ha\")), give_up: 500ms, foe => prey)]",
    );
    let text = aki::write(&parsed("alias Hunt = Seek; Hunt(2, => prey)"), Some(&game()), &mut Errors::default());
    assert_eq!(text, "寻找(topSpeed:2,目标=>prey)\n");
}

const VERSION_1: &str = r#"{"internalDictionary": {
    "Root": {"className": "Root", "ns": "K", "asm": "K", "compileType": 0, "properties": null},
    "SharedInt": {"className": "SharedInt", "compileType": 1, "properties": null},
    "序列": {"className": "Sequence", "properties": [{"label": "子节点", "name": "children", "compileType": 0}]},
    "取反": {"className": "BoolFlip", "properties": [{"label": "值", "name": "boolToFlip", "compileType": 1}]},
    "移动": {"className": "Move", "properties": [
        {"label": "目标", "name": "target", "compileType": 1, "enumIndex": 0},
        {"label": "gait", "name": "gait", "compileType": 2, "enumIndex": 0}]}},
    "enumInfos": [{"options": ["Walk", "Run"]}]}"#;

const VERSION_2: &str = r#"{"NodeInfos": {
    "SharedInt": {"className": "SharedInt", "isVariable": true, "properties": null},
    "Game.Near": {"className": "Near", "isVariable": false, "properties": [
        {"label": "evaluateOnRunning", "name": "evaluateOnRunning", "fieldType": 2},
        {"label": "则", "name": "child", "fieldType": 11},
        {"label": "Cell size", "name": "cell", "fieldType": 4},
        {"label": "reach", "name": "reach", "fieldType": 1}]}}}"#;

#[test]
fn type_dictionaries_of_both_versions() {
    let manifest = |json| TypeDictionary::parse(json).unwrap().unwrap().manifest();
    assert_eq!(manifest(VERSION_1).nodes.len(), 3);
    reads_as(
        "序列 (子节点:[移动(目标=>家, gait:1), 取反(值=>到了)])",
        Some(&manifest(VERSION_1)),
        "aki::Sequence[Move(target: 家, gait: MoveGait::Run), BoolFlip(bool_to_flip => 到了)]",
    );
    reads_as(
        "Game.Near(\"Cell size\":(1,2), reach:3, 则:A())",
        Some(&manifest(VERSION_2)),
        "aki::Conditional[Game::Near(cell: IVec2::new(1, 2), reach: 3.0), A]",
    );
    let spaced = manifest(r#"{"NodeInfos": {"走": {"className": "Walk on"}}}"#);
    refused("走()", Some(&spaced), "class for this node, \"Walk on\", is not a name");
    assert!(TypeDictionary::parse(r#"{"version": 1, "nodes": []}"#).is_none());
    let damaged = TypeDictionary::parse("{\"NodeInfos\": {\n\"A\": {}}}").unwrap().unwrap_err();
    assert!(damaged.contains("className") && damaged.contains("line 2"), "{damaged}");
}

#[test]
fn a_type_dictionary_adds_names_to_ours() {
    let mut manifest = aki::leaves().clone();
    aki::adopt_names(&mut manifest, &TypeDictionary::parse(VERSION_1).unwrap().unwrap().manifest());
    reads_as("序列(子节点:[取反(值=>b)])", Some(&manifest), "aki::Sequence[BoolFlip(bool_to_flip => b)]");
}

#[test]
fn mistakes_name_their_place_and_cause() {
    for (script, wanted) in [
        ("Flaot x 1", "Flaot | `Flaot` is not a variable's type, and no `(` follows it | did you mean `Float`?"),
        ("Float x\nA()", "x | the variable `x` needs a value"),
        ("Float x", "expected a value, but the text ends"),
        ("Int x 1.5 A()", "1.5 | expected a whole number"),
        ("Int x 3000000000 A()", "does not fit in 32 bits"),
        ("Float x 1e39 A()", "too large"),
        ("Vector3 x (1,5,2,0) A()", "expected 3 numbers, found 4"),
        ("/// note\nA()", "/// | this comment is never closed"),
        ("// note\nA()", "not a comment"),
        ("A(x:\"open)", "\" | this string is never closed"),
        ("A(children:[B()", "[ | this `[` is never closed"),
        ("A(x:1 y:2)", "y | expected `,` or `)`"),
        ("A(x:1,x:2)", "given twice"),
        ("A(x:1，y:2)", "， | `，` is full-width"),
        ("Sequence（children:[])", "（ | `（` is full-width"),
        ("Vector2 v (1，2) A()", "， | `，` is full-width"),
        ("Sequence(childern:[A()])", "did you mean `children`?"),
        ("Sequence(children:[A])", "A | expected a node, such as `A()`"),
        ("Invertor()", "`Invertor` needs `child`"),
        ("A(x:B())", "B | a node stands only in `child` or `children`"),
        ("序列(子节点:[走()])", "give the TypeDictionary"),
        ("IntOperator(operation:Subtrct)", "did you mean `Subtract`?"),
        ("IntOperator(operation:7)", "`7` is not a member of `Arithmetic`"),
        ("Subtree(subtree:0123456789abcdef0123456789abcdef)", "an asset cannot be loaded"),
    ] {
        refused(script, None, wanted);
    }
    let script = "Int a x Sequence(children:[TimeWait(waitTime:y), SetBool(boolValue:z)])";
    let mut errors = Errors::default();
    aki::read(script, 1, None, &mut errors);
    assert_eq!(described(script, errors).len(), 3);
}

#[test]
fn limits_hold_on_a_small_stack() {
    let nested = |levels: usize| format!("{}A(){}", "Mix(children:[".repeat(levels - 1), "])".repeat(levels - 1));
    let checks = move || {
        let mut errors = Errors::default();
        let deepest = aki::read(&nested(limits::MAX_DEPTH), 1, None, &mut errors);
        assert_eq!(aki::read(&aki::write(&deepest, None, &mut errors), 1, None, &mut errors), deepest);
        assert!(errors.is_empty());
        refused(&nested(limits::MAX_DEPTH + 1), None, "limit of 100");
        refused(&"A(child:".repeat(100_000), None, "limit of 256");
        refused(&format!("A(x:{}", "[".repeat(100_000)), None, "limit of 256");
        refused(&"A()".repeat(limits::MAX_NODES + 1), None, "limit of 50000");
        refused(&" ".repeat(limits::MAX_BYTES + 1), None, "4 MiB");
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(checks).unwrap().join().unwrap();
}

#[test]
fn what_aki_lacks_is_named() {
    for (tree, wanted) in [
        ("Timeout(1s)< A >", "`Timeout`"),
        ("Repeat(3)< A >", "`Repeat(3)`"),
        ("Wait(1s)", "`aki::TimeWait` is the nearest"),
        ("A(3)", "`3` without its port's name"),
        ("A(x: hp + 1)", "the expression `hp + 1`"),
        ("A(x => foe.hp)", "the expression `foe.hp`"),
        ("A(x: Vec3::ZERO)", "the expression `Vec3::ZERO`"),
        ("A(x: \"\\\"\")", "text with '\"' in it"),
        ("let n: u8 = 0; A", "a variable of type `u8`"),
        ("global n: i32; A", "the global `n` without a value"),
        ("Sequence[A, #[disabled] B]", "`#[disabled]`"),
        ("tree T { A } B", "a second tree, `T`"),
        ("r#Parallel", "a node of your own called `Parallel`"),
        ("Log(\"hp {hp}\")", "mixes text and keys"),
        ("aki::Conditional[Invert< B >, A]", "whose test"),
        ("Sequence[A(x: k), A(x => k)]", "both reads and writes `x`"),
    ] {
        let mut errors = Errors::default();
        aki::write(&parsed(tree), None, &mut errors);
        let found = described(tree, errors);
        assert!(found.len() == 1 && found[0].contains(wanted), "{tree}: {found:?}");
    }
}

fn random_tree(random: &mut fastrand::Rng, depth: usize) -> String {
    const LEAVES: [&str; 10] = [
        "Idle",
        "Succeed",
        "Fail",
        "Find(radius: 2.5, found => foe)",
        "Say(text: \"a, (b) => c\", result: n)",
        "aki::TimeWait(250ms)",
        "Log(\"{n}\")",
        "IntOperator(int1: n, int2: -1, operation: Arithmetic::Max, store_result => n)",
        "r#Delay(modes: [Fast, Slow], at: Vec3::new(1.0, 2.0, 3.0))",
        "Subtree< combat::Flee >",
    ];
    const ONE: [&str; 5] = ["Invert", "UntilSuccess", "aki::ReturnSuccess", "Repeat(2, burst: true)", "Patience(n: 1)"];
    const TWO: [&str; 9] = [
        "Sequence",
        "Selector",
        "aki::Sequence",
        "aki::Selector",
        "ReactiveParallel",
        "Rotate",
        "aki::Rotator(resetOnAbort: true)",
        "RandomChoice(weights: [1.0, 0.5])",
        "Backwards",
    ];
    let kind = if depth == 0 { 0 } else { random.usize(0..5) };
    let pick = random.usize(..);
    let mut child = || random_tree(random, depth - 1);
    match kind {
        0 => LEAVES[pick % LEAVES.len()].into(),
        1 => format!("{}< {} >", ONE[pick % ONE.len()], child()),
        2 => format!("aki::Conditional[Sees(foe: foe), {}]", child()),
        _ => format!("{}[{}, {}]", TWO[pick % TWO.len()], child(), child()),
    }
}

#[test]
fn writing_then_reading_gives_the_same_tree() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..300 {
        let text = format!("/// Counts.\nlet n: i32 = 0;\n/// The root.\n{}", random_tree(&mut random, 4));
        let mut errors = Errors::default();
        let script = aki::write(&parsed(&text), None, &mut errors);
        assert_eq!(described(&text, errors), [""; 0]);
        assert_eq!((detect(&text), detect(&script)), (Format::Bt, Format::Aki));
        reads_as(&script, None, &text);
    }
}

#[test]
fn formats_are_told_by_content() {
    for aki in [
        "Int n 1 A()",
        "TimeWait(waitTime:10)",
        "Repeater(child:A())",
        "序列 (子节点:[走()])",
        "///\nA note\n///\nA(x:1)",
        "///\n[draft]\n///\nA(x:1)",
        "Float d 1\nSequence(children:[",
        "Sequence（children：[A(x:1)",
    ] {
        assert_eq!(detect(aki), Format::Aki, "{aki}");
    }
    for bt in [
        "",
        "A(x: 1)",
        "/// A note\n///\nA(x: 1)",
        "Spawn(children: [1, 2], at: Some(a::b))",
        "Random(min: 1, max: 2, => n)",
        "/*\nFloat d 1\n*/ Sequence[Log(\"child: A(x: 1)\")]",
        "/* /* old */ [A, B] */ A",
        "Sequence[A(x: Vec3::new()) B]",
        "/// One\n/// Two\nSequence[A,",
    ] {
        assert_eq!(detect(bt), Format::Bt, "{bt}");
    }
    for start in ["\u{feff} ", "// A guard.\n", "/* One */ /* Two */", "/// A guard.\n\n// Two\n"] {
        assert_eq!(detect(&format!("{start}{{\"root\": {{}}}}")), Format::Behavior3, "{start}");
    }
}

#[test]
fn a_name_that_would_reorder_a_line_is_refused_and_spelled_out() {
    refused("Int a\u{202e}b 1 Idle()", None, r"`a\u{202e}b` cannot be the name of a variable");
}

#[test]
fn a_condition_with_a_list_of_one_child_is_not_written_as_a_conditional() {
    reads_as("IntComparison(int1:1,children:[Find()])", None, "IntComparison(int1: 1)< Find >");
}
