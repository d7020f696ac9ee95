//! A tree comes back the same from a save in either editor.

use std::path::Path;

use bt_formats::behavior3;
use bt_lang::manifest::Manifest;
use bt_lang::source::Sources;
use bt_lang::{Errors, catalogue, parse, print};
use bt_script::__private::{read_body, unwrap_manifest};
use bt_script::behavior3::read_setting;
use bt_script::{DictionaryFile, Script};
use serde_json::Value as Json;

use crate::conversion::{GUARD, to_editor, without_spellings};
use crate::definitions::Kinds;
use crate::editors::{EDITORS, Editor, setting_of};
use crate::game::{Game, Keys, play};

const DEFAULTS: &str = "let n: u32 = 0; Sequence[
    Horn(=> n), Horn(2, => n), Horn(blasts: 2, sounded => n), Horn(hp, => n), Horn(hp + 1, => n), Horn(blasts: hp * 2, => n),
    Horn(gait: Gait::Walk, => n), Horn(gait: Gait::FlatOut, pause: 1500ms, sounded => n), Horn(pause: 2s, => n),
]";

const VALUES: &str = "let x: f64 = 0.0; let big: i64 = 0; Sequence[
    Let(1e30, => x), Let(1000.0, => x), Let(1e-12, => x), Let(0.0, => x), Let(-1e-12, => x), Let(1e15, => x), Let(1e21, => x),
    Let(1234567.1, => x), Let(0.30000000000000004, => x), Let(0.3, => x), Let(9007199254740993, => big),
    find(1e30, => boss), find(1e3, => boss), Includes([1e30, 2.0], x), Wait(1000001us),
    ///   Indented, with \u{1}, and a space at the end of
    ///
    /// it.\u{20}
    Log(\"a\\u{1}b\"), Log(\"a\\r\\nb\"), Log(\"a\\nb\"), Log(\"raw \u{7} {x}\"), Assert(\"\\0\")< Succeed >,
    ForceSuccess< With(let enemy: Enemy = boss?)< Chase(enemy, cry: \"\\u{1b}[0m\") > >,
]";

fn write(text: &str, manifest: Option<&Manifest>) -> String {
    let mut errors = Errors::default();
    let file = behavior3::write(&parse::text(text, 1, &mut errors), "a", manifest, &mut errors);
    assert!(errors.is_empty(), "{errors:?}");
    file
}

#[track_caller]
fn read(file: &str, manifest: Option<&Manifest>) -> String {
    let mut errors = Errors::default();
    let mut absent = |_: &Path| Err("absent".into());
    let body = read_body(Path::new("a"), file, manifest, &mut absent, &mut Sources::default(), &mut errors);
    assert!(errors.is_empty(), "{errors:?} in {file}");
    print::body(&body)
}

#[test]
fn text_comes_back_from_a_save() {
    let dictionary = DictionaryFile::of::<Keys, Game>();
    let setting = setting_of(&dictionary);
    let manifest = Some(unwrap_manifest(&dictionary));
    let examples = catalogue::rows().map(|row| (row.example, false));
    for (text, typed) in examples.chain([(GUARD, true), (GUARD, false), (VALUES, true), (VALUES, false)]) {
        let file = write(text, manifest.filter(|_| typed));
        for editor in EDITORS {
            assert!(editor.accepts(&file), "{editor:?}");
            assert_eq!(read(&editor.save(&file, &setting, &[]), manifest), read(text, None), "{editor:?}");
        }
    }
}

#[test]
fn the_fields_alone_keep_their_values() {
    let setting = setting_of(&DictionaryFile::of::<Keys, Game>());
    let text = "let x: f64 = 0.0; Sequence[
        Let(1e30, => x), Check(x > 1e29), Let(1e-12, => x), Check(x > 0.0), find(1e30, => boss), Log(\"a\\u{1}\\r\\nb\"),
    ]";
    for editor in EDITORS {
        let saved = editor.save(&without_spellings(&to_editor(text, true)), &setting, &[]);
        assert_eq!(play(&saved), ["a\u{1}\r\nb", "Success at 0"]);
    }
}

#[test]
fn a_default_that_the_editor_fills_in_changes_nothing() {
    let dictionary = DictionaryFile::of::<Keys, Kinds>();
    let setting = setting_of(&dictionary);
    let from_setting = read_setting("s", &setting.to_string()).unwrap();
    let manifest = Some(unwrap_manifest(&dictionary));
    for editor in EDITORS {
        let saved = editor.save(&write(DEFAULTS, manifest), &setting, &[]);
        assert!(saved.matches("\"blasts\": 2").count() > 5, "{saved}");
        for reader in [manifest, Some(unwrap_manifest(&from_setting)), None] {
            assert_eq!(read(&saved, reader), read(DEFAULTS, None));
        }
        // Whether each node has been edited since, or the writer did not know the defaults, no port is given twice.
        for file in [without_spellings(&write(DEFAULTS, manifest)), write(DEFAULTS, None)] {
            Script::<Keys, Kinds>::parse("a.json", &editor.save(&file, &setting, &[])).unwrap();
        }
    }
}

#[test]
fn an_edit_beside_a_default_counts() {
    let dictionary = DictionaryFile::of::<Keys, Kinds>();
    let manifest = Some(unwrap_manifest(&dictionary));
    let file = write("let n: u32 = 0; Horn(hp + 1, => n)", manifest);
    let mut file: Json = Editor::Desktop.save(&file, &setting_of(&dictionary), &[]).parse().unwrap();
    file["root"]["args"]["gait"] = "Walk".into();
    assert!(read(&file.to_string(), manifest).ends_with("Horn(blasts: hp + 1, gait: Gait::Walk, sounded => n)\n"));
}

#[test]
fn a_file_of_each_version_opens_before_and_after_a_save() {
    let text = "let rounds: u32 = 0; tree Rest(pause: f32) { Wait(pause) }
        'main: Sequence[Horn(hp + 1, => rounds), Horn(=> rounds), Let(1e30, => speed), Let(1e-12, => speed), Rest(0.5)]";
    let dictionary = DictionaryFile::of::<Keys, Kinds>();
    for stored in [include_str!("stored-v1.json"), include_str!("stored-v2.json")] {
        for file in [stored, &Editor::VsCode.save(stored, &setting_of(&dictionary), &[])] {
            assert_eq!(read(file, Some(unwrap_manifest(&dictionary))), read(text, None));
        }
    }
}
