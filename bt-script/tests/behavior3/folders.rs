//! A text as a folder, with a file for each tree.

use std::path::Path;

use bt_formats::behavior3;
use bt_lang::limits::MAX_BYTES;
use bt_lang::{Errors, parse};
use bt_script::__private::unwrap_manifest;
use bt_script::{DictionaryFile, Loader};
use serde_json::{Value as Json, json};

use crate::conversion::{to_text, without_spellings};
use crate::editors::{EDITORS, setting_of};
use crate::game::{Game, Keys, play};

type Files = Vec<(String, String)>;

const TEXT: &str = r#"
const LOW: u32 = 3;
alias Nap = Rest;

/// Rests.
tree Rest {
    let naps: u32 = 0;
    tree Aux { Log("aux") }
    /// The root of `Rest`.
    Sequence[count(=> naps), Wait(1s), Subtree< Aux >]
}
tree Heal(amount: u32, hp: &mut u32) { 'add: Let(hp + amount, => hp) }
tree REST { Subtree< Rest > }
tree Main {
    Sequence[
        /// First.
        'first: Subtree< Nap >,
        Heal(LOW, => hp),
        Subtree< REST >,
        Log("{hp}"),
    ]
}"#;

fn write(text: &str) -> Files {
    let dictionary = DictionaryFile::of::<Keys, Game>();
    let mut errors = Errors::default();
    let body = parse::text(text, 1, &mut errors);
    let files = behavior3::write_folder(&body, "guard", Some(unwrap_manifest(&dictionary)), &mut errors);
    assert!(errors.is_empty(), "{errors:?}");
    files
}

/// The text that the file `name` loads as.
fn open(files: &Files, name: &str) -> Result<String, String> {
    let read = |path: &Path| {
        let found = files.iter().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, text)| text.clone()).ok_or(std::io::ErrorKind::NotFound.into())
    };
    let script = Loader::new().parse_with::<Keys, Game>(name, &read(Path::new(name)).unwrap(), read);
    script.map(|script| script.to_string()).map_err(|error| error.to_string())
}

fn edited(name: &str, edit: impl FnOnce(&mut Json)) -> Result<String, String> {
    let mut files = write(TEXT);
    let (_, text) = files.iter_mut().find(|(known, _)| known == name).unwrap();
    let mut json = text.parse().unwrap();
    edit(&mut json);
    *text = json.to_string();
    open(&files, "guard.json")
}

#[test]
fn each_tree_has_a_file_and_any_of_them_opens_the_whole() {
    let files = write(TEXT);
    let names = Vec::from_iter(files.iter().map(|(name, _)| name));
    assert_eq!(names, ["guard.json", "Rest.json", "Aux-2.json", "Heal.json", "REST-2.json"]);
    for name in names {
        assert_eq!(open(&files, name).unwrap(), to_text(TEXT, true), "{name}");
    }
    let main: Json = files[0].1.parse().unwrap();
    let calls = main["root"]["children"].as_array().unwrap();
    let links = Vec::from_iter(calls.iter().map(|call| call["children"][0]["path"].as_str()));
    assert_eq!(links, [Some("Rest.json"), Some("Heal.json"), Some("REST-2.json"), None]);
}

#[test]
fn a_folder_comes_back_from_a_save() {
    let setting = setting_of(&DictionaryFile::of::<Keys, Game>());
    for text in [TEXT, crate::conversion::GUARD] {
        let files = write(text);
        for editor in EDITORS {
            assert!(files.iter().all(|(_, file)| editor.accepts(file)));
            let saved = files.iter().map(|(name, file)| (name.clone(), editor.save(file, &setting, &files))).collect();
            assert_eq!(open(&saved, "guard.json").unwrap(), to_text(text, true), "{editor:?}");
        }
    }
}

#[test]
fn the_fields_alone_mean_the_same() {
    let files = write(TEXT).into_iter().map(|(name, file)| (name, without_spellings(&file))).collect();
    assert_eq!(play(&open(&files, "guard.json").unwrap()), ["aux", "aux", "10", "Success at 2"]);
}

#[test]
fn edits_reach_the_tree_that_they_were_made_in() {
    let log = |name, edit: fn(&mut Json)| play(&edited(name, edit).unwrap()).join(" ");
    assert_eq!(
        log("Rest.json", |file| file["root"]["children"][1]["args"]["time"] = 2.into()),
        "aux aux 10 Success at 4"
    );
    let stronger = |file: &mut Json| file["root"]["children"][1]["args"]["bt_type"] = "Heal(50, => hp)".into();
    assert_eq!(log("guard.json", stronger), "aux aux 57 Success at 2");
    let overridden = |file: &mut Json| file["$override"] = json!({"Aux-2-1": {"args": {"message": "new"}}});
    assert_eq!(log("guard.json", overridden), "new new 10 Success at 2");
    let linked = |file: &mut Json| file["root"]["children"][3] = json!({"name": "Sequence", "path": "Rest.json"});
    assert_eq!(log("guard.json", linked), "aux aux aux Success at 3");
}

#[test]
fn what_the_editor_shows_and_would_not_run_is_refused() {
    let relinked = edited("guard.json", |file| file["root"]["children"][1]["children"][0]["path"] = "Rest.json".into());
    assert!(relinked.unwrap_err().contains("it runs the tree `Heal`, but its children show another"));
    let overridden = edited("Rest.json", |file| file["$override"] = json!({"Aux-2-1": {"disabled": true}}));
    assert!(overridden.unwrap_err().contains("overrides a node of the tree `Aux`"));
    let mut files = write(TEXT);
    files.remove(3);
    assert!(open(&files, "Rest.json").unwrap_err().contains("cannot use `Heal.json`"));
}

#[test]
fn a_tree_that_two_includes_declare_has_one_file() {
    let text = r#"tree Nap { Log("nap") } tree Rest { tree Nap { Log("nap") } Subtree< Nap > } Subtree< Rest >"#;
    let mut files = write(text);
    assert_eq!(Vec::from_iter(files.iter().map(|(name, _)| name)), ["guard.json", "Nap.json", "Rest.json"]);
    assert_eq!(open(&files, "guard.json").unwrap(), to_text(text, true));
    files[1].1 = files[1].1.replace(r#""message": "nap""#, r#""message": "doze""#);
    assert_eq!(play(&open(&files, "guard.json").unwrap()), ["doze", "Success at 0"]);
}

#[test]
fn the_declarations_that_share_a_file_count_towards_the_limit() {
    let mut files = write(&format!("{} Subtree< Nap >", r#"tree Nap { Log("nap") } "#.repeat(100)));
    files[1].1 = files[1].1.replace(r#""message": "nap""#, &format!(r#""message": "{}""#, "z".repeat(MAX_BYTES / 50)));
    assert!(open(&files, "guard.json").unwrap_err().contains("with each declaration of it"));
}

#[test]
fn an_alias_of_an_alias_shows_as_its_node() {
    let files = write("alias Nap = Wait; alias Doze = Nap; Doze(1s)");
    assert_eq!(files[0].1.parse::<Json>().unwrap()["root"]["name"], "Wait");
}
