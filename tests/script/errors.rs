//! Mistakes are found at load, one error each.

use bt_script::{DictionaryFile, Loader, Script};

use crate::game::{Game, Keys, parse};

const MISTAKES: &[(&str, &str, &str)] = &[
    ("Walk(sped)", "the blackboard has no key `sped`", "did you mean `speed`?"),
    ("Wlak(1)", "the dictionary has no node `Wlak`", "did you mean `Walk`?"),
    ("Selctor[Fail]", "the dictionary has no node `Selctor`", "did you mean `Selector`?"),
    ("Walk(hp)", "expected `f32`, found `i32`", "convert it with `as f32`"),
    ("Walk(speed * 2)", "expected `f32`, found `i32`", "write it with a decimal point: `2.0`"),
    ("Check(target.0 > 1)", "`Option<Id>` has no field `0` that scripts can use", "unwrap it first"),
    ("Walk(sped: 1)", "`Walk` has no port `sped`", "did you mean `speed`?"),
    ("Walk", "`Walk` needs its port `speed`", "it is written `Walk(speed: f32, ticks: u8 = 2)`"),
    ("Walk(1, 2, 3)", "`Walk` has no port left for `3`", "it is written"),
    ("Walk(1, speed: 2)", "`Walk` is given `speed` twice", "remove one"),
    ("Walk(1, 300)", "this number does not fit `u8`", ""),
    ("Walk(=> speed)", "`Walk` only reads its port `speed`", "remove the `=>`"),
    ("nearest(seen, target)", "`nearest` writes to its port `found`, which needs `=>`", "write `found => target`"),
    ("nearest(seen, => hp)", "expected `Option<Id>`, found `i32`", ""),
    ("swap(=> trio[0], => trio[1])", "this key is written by `right` while `left` borrows it", "a key of its own"),
    ("Walk(1)[Fail]", "`Walk` takes no children", "Sequence[Walk, ..]"),
    ("UnlessSet(target)", "`UnlessSet` is a decorator, and takes one child", ""),
    ("ReactiveSwitch[Case[Walk(1), Fail]]", "`Walk` is not a condition", "move it"),
    ("Wait(hp)", "expected a `Duration`, or seconds as a float, found `i32`", ""),
    ("Let(Angry, => mood)", "the dictionary has no constant `Angry`", "write `Mood::Angry`"),
    ("Let(\"x\", => name)", "expected `String`, found `str`", "add `.to_string()`"),
    ("Check(pos < pos)", "values of `Pos` cannot be compared", ""),
    ("Check(hp = 1)", "a port is not given with `=`", ""),
    ("Check(1 < hp < 3)", "comparisons cannot be chained", ""),
    ("Check(seen.iter().any(|id| id.0 > 1))", "`|` cannot stand here in a script", "scripts have"),
    ("Check(std::process::exit(1))", "the dictionary has no function `std::process::exit`", "adds it to `functions`"),
    ("Let(pos % 2.0, => pos)", "`%` does not apply to `Pos` and `f64`", "`Pos::rem = |a: Pos, b: f64| a % b`"),
    ("Let(!pos, => pos)", "`!` does not apply to `Pos`", "`Pos::not = |a: Pos| !a`"),
    ("Check(cx.open)", "the dictionary has no `cx.open`", "adds it to `cx`"),
    ("Check(pos.lenght() > 1.0)", "`Pos` has no method `lenght`", "did you mean `length`?"),
    ("Log(\"{pos}\")", "expected a value that has `Display`", ""),
    ("Push(1.5, => numbers)", "expected `i32`, found `f64`", ""),
    ("Index(seen, 0, => hp)", "this node writes `Id`, but the key holds `i32`", ""),
    ("WaitFor::<Mood>(Mood::Calm)", "takes the event to hear by the name `is`", "write `is: Mood::Calm`"),
    ("WaitFor::<Hit>(is: Mood::Calm)", "expected `Hit`, found `Mood`", ""),
    ("Listen::<Hti>< Fail >", "the dictionary has no type `Hti`", "did you mean `Hit`?"),
    ("global alram: bool; Check(alram)", "the global blackboard has no key `alram`", "did you mean `alarm`?"),
    ("global alarm: u8; Fail", "the global `alarm` holds `bool`, not `u8`", ""),
    (
        "Sequence[With(let t: Id = target?)< Fail >, say(\"\", to: t)]",
        "the blackboard has no key `t`",
        "only inside the `With`",
    ),
    ("tree A { Subtree< B > } tree B { Subtree< A > } Subtree< A >", "the tree `A` contains itself, through `B`", ""),
    ("tree Unused(a: u8) { Walk(a) } Fail", "expected `f32`, found `u8`", ""),
    ("Subtree< Nowhere >", "this script has no tree `Nowhere`", "`include`"),
    ("Sequence[Fail，Fail]", "`，` is full-width or typographic punctuation", "write the ASCII `,`"),
    ("Sequence[flag, Fail]", "the dictionary has no node `flag`", "write `Check(flag)`"),
    ("If[Fail, Fail, Fail]", "the dictionary has no node `If`", "did you mean `IfElse`?"),
    ("Excavate", "the dictionary has no node `Excavate`", "adds it to `nodes`"),
    ("nearest(seen, &mut target)", "needs `=>`", "write `found => target`"),
    ("Check(speed > 1)", "expected `f32`, found `i32`", "`1.0`"),
    ("Check(self.flag)", "`self` cannot stand here", "without `self.`"),
    ("", "this tree has no root node", ""),
];

#[test]
fn one_mistake_gives_one_error_with_the_program_or_with_its_manifest() {
    let manifest = DictionaryFile::parse("game.json", &DictionaryFile::of::<Keys, Game>().to_json()).unwrap();
    let offline = Loader::new().dictionary(manifest);
    for (text, message, help) in MISTAKES {
        let error = parse(text).expect_err(text);
        let [found] = error.diagnostics() else { panic!("{text}: {error}") };
        assert!(
            found.message.contains(message) && found.help.as_deref().unwrap_or("").contains(help),
            "{text}: {error}"
        );
        assert_eq!(offline.check_text("test.bt", text), Err(error));
    }
}

#[test]
fn errors_come_together_as_rustc_shows_them() {
    let error = parse("Sequence[\n\tWalk(速度: sped),\n\tTimeout(200)< Wlak >,\n]").unwrap_err();
    let expected = "\
error: the blackboard has no key `sped`
 --> test.bt:2:11
  |
2 |     Walk(速度: sped),
  |                ^^^^
  |
  = help: did you mean `speed`?";
    assert!(error.to_string().starts_with(expected), "{error}");
    assert_eq!(
        error.diagnostics().iter().map(|found| (found.line, found.column)).collect::<Vec<_>>(),
        [(2, 11), (3, 10), (3, 16)]
    );
}

#[test]
fn an_ability_that_is_not_listed_is_refused() {
    bt_script::dictionary! { Bare {} }
    for (text, ability) in [
        ("Wait(1s)", "Clock"),
        ("RandomChoice[Fail]", "RandomBits"),
        ("Log(\"\")", "Logger"),
        ("global a: u8; Fail", "Globals"),
    ] {
        let error = Script::<(), Bare>::parse("test.bt", text).unwrap_err();
        assert!(error.diagnostics()[0].message.contains(&format!("needs `{ability}`")), "{error}");
    }
}

#[test]
fn without_a_manifest_unknown_names_pass_and_known_mistakes_do_not() {
    let check = |text| Loader::new().check_text("test.bt", text);
    check("let at: Vec3 = Vec3::new(1.0, 2.0, 3.0); Sequence[Jump(at.x * height, => landed), Check(a.b(c) > 1 && d[0] == None), Push(1, => e)]").unwrap();
    check("tree OnlyPorts(a: f32) { Wait(a) }").unwrap();
    assert!(check("let a: u8 = 1; Check(a)").is_err());
    assert!(check("Repeat(3)").is_err());
}

#[test]
fn a_scripts_text_cannot_steer_the_terminal() {
    let error = parse("Check(\"\u{1b}[2J\" \"\u{1b}[2J\")").unwrap_err();
    assert!(!error.to_string().contains('\u{1b}'), "{error:?}");
}

#[test]
fn a_scripts_text_cannot_reorder_a_line() {
    let error = Loader::new().check_text("a\u{202e}.bt", "Check(\"\u{200f}\u{9b}\" \"\u{2028}\")").unwrap_err();
    assert!(!error.to_string().contains(['\u{202e}', '\u{200f}', '\u{9b}', '\u{2028}']), "{error:?}");
}
