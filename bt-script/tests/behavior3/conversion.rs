//! Tree text to the editor's file and back.

use std::path::Path;

use bt_formats::behavior3;
use bt_lang::source::Sources;
use bt_lang::{Errors, ast, catalogue, print};
use bt_script::__private::{read_body, unwrap_manifest};
use bt_script::DictionaryFile;
use serde_json::Value as Json;

use crate::game::{Game, Keys, play};

#[track_caller]
fn convert(
    text: &str,
    typed: bool,
    write: impl Fn(&ast::Body, Option<&bt_lang::manifest::Manifest>, &mut Errors) -> String,
) -> String {
    let manifest = DictionaryFile::of::<Keys, Game>();
    let mut errors = Errors::default();
    let manifest = typed.then(|| unwrap_manifest(&manifest));
    let body =
        read_body(Path::new("a"), text, manifest, &mut |_| Err("absent".into()), &mut Sources::default(), &mut errors);
    let written = write(&body, manifest, &mut errors);
    assert!(errors.is_empty(), "{errors:?} in {text}");
    written
}

#[track_caller]
pub fn to_text(text: &str, typed: bool) -> String {
    convert(text, typed, |body, _, _| print::body(body))
}

#[track_caller]
pub fn to_editor(text: &str, typed: bool) -> String {
    convert(text, typed, |body, manifest, errors| behavior3::write(body, "a", manifest, errors))
}

/// The file as if every node had been edited, so that only its fields say what it means.
pub fn without_spellings(file: &str) -> String {
    let mut file: Json = serde_json::from_str(file).unwrap();
    let mut notes: Json = file["custom"]["bt"].as_str().unwrap().strip_prefix("notes ").unwrap().parse().unwrap();
    notes.as_object_mut().unwrap().remove("spellings").unwrap();
    file["custom"]["bt"] = notes.to_string().into();
    file.to_string()
}

pub const GUARD: &str = r#"
/// Shots fired.
let shots: u32 = 0;
let prey: Option<Enemy> = None;
alias 序列 = Sequence;
tree Rest { Wait(1s) }

/// The root.
///
/// It has two paragraphs.
序列[
    Wait(1000ms), Wait(1s), Wait(duration: 1s), Wait(1.0), Wait(speed),
    #[disabled]
    /// Not yet.
    Selector[Fail, Unknown(1, b: [2, 3], => c)],
    find(speed * 4.0, => prey),
    With(let enemy: Enemy = prey?, let twice: u32 = hp * 2)< Chase(enemy, Gait::FlatOut, cry: "\"ho\"") >,
    Repeat(2, burst: true)< count(=> shots) >,
    Switch[Case[Check(shots > 2 || hp < 3), Fail], Log("{shots} shots", level: Warn)],
    Check(hp / 2 == 3),
    Let(hp + 1, => hp), Let(2, => shots), Push(shots, => scores), Index(scores, 3, => shots),
    ForEach(scores, => shots)< Log("{shots}") >,
    ForceSuccess< Timeout(1500ms)< WaitFor::<u32>(=> hp) > >,
    Parallel(need: 1)[Subtree< Rest >, Cooldown(2s, after: Any)< Fail >],
    RepeatUntilFailure(3)< IsNull(prey) >,
    Log("done"),
]"#;

#[test]
fn text_comes_back_unchanged() {
    let library = "tree First(pause: f32) { let n: u8 = 0; Wait(pause) }\ntree Second { First(1) }";
    let examples = catalogue::rows().map(|row| row.example);
    for text in examples.chain([GUARD, library, "Sequence[r#Wait(1), Watchdog, a::B::<u8>(=> x)]"]) {
        for typed in [true, false] {
            assert_eq!(to_text(&to_editor(text, typed), typed), to_text(text, typed));
        }
    }
}

#[test]
fn the_editors_fields_alone_mean_the_same() {
    let expected = play(GUARD);
    assert_eq!(expected, ["chase 7 FlatOut \"ho\"", "2 shots", "3", "8", "5", "2", "done", "Success at 9"]);
    for typed in [true, false] {
        assert_eq!(play(&without_spellings(&to_editor(GUARD, typed))), expected);
    }
}

#[test]
fn an_edit_in_the_editor_changes_only_its_node() {
    let file = to_editor("Sequence[Wait(500ms), Check(hp > 3), find(2.0, => boss), Repeat(3)< Fail >]", true);
    let mut file: Json = serde_json::from_str(&file).unwrap();
    let children = &mut file["root"]["children"];
    assert_eq!(children[1]["args"]["value"], "hp > 3");
    children[0]["input"] = [""].into();
    children[2]["args"]["radius"] = 8.into();
    children[3]["args"]["count"] = "hp".into();
    let expected = "Sequence[Wait(500ms), Check(hp > 3), find(radius: 8.0, found => boss), Repeat(count: hp)< Fail >]";
    assert_eq!(to_text(&file.to_string(), true), to_text(expected, true));
}
