//! Encodings and includes.

use std::fs;
use std::path::Path;

use bt_core::prelude::*;
use bt_script::Script;

use crate::game::*;

fn load(path: &Path) -> Result<String, String> {
    Script::<Keys, Game>::load(path).map(|script| script.to_string()).map_err(|error| error.to_string())
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let clean = "/// 走\nSequence[\n    // first\n    say(\"你好\n\"),\n    Walk(速度: 1),\n]\n";
    let read = |bytes: &[u8]| {
        fs::write(folder.path().join("a.bt"), bytes).unwrap();
        load(&folder.path().join("a.bt"))
    };
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n").replace("    ", "\t"));
    let utf16 = |unit: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let expected = read(clean.as_bytes()).unwrap();
    for saved in [windows.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes)] {
        assert_eq!(read(saved).unwrap(), expected);
    }
    assert!(read(b"Fail\n// \xc4\xe3\xba\xc3").unwrap_err().contains("line 2 is not UTF-8"));
}

#[test]
fn includes_cannot_loop_or_leave_their_folder() {
    let folder = tempfile::tempdir().unwrap();
    let secret = folder.path().join("secret.bt");
    let root = folder.path().join("mod");
    fs::create_dir_all(root.join("parts")).unwrap();
    fs::write(&secret, "Succeed").unwrap();
    fs::write(root.join("parts/back.bt"), "include \"../main.bt\"").unwrap();
    fs::write(root.join("parts/bad.bt"), "\nWlak(1)").unwrap();
    let mut attempts = vec![
        ("../secret.bt".to_owned(), "outside the script's root folder"),
        ("../missing.bt".to_owned(), "outside the script's root folder"),
        (secret.display().to_string(), "outside the script's root folder"),
        ("parts".to_owned(), "not a plain file"),
        ("parts/back.bt".to_owned(), "it includes itself"),
        ("parts/bad.bt".to_owned(), "bad.bt:2:1"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, root.join("link.bt")).unwrap();
        attempts.push(("link.bt".to_owned(), "outside the script's root folder"));
    }
    for (path, cause) in attempts {
        fs::write(root.join("main.bt"), format!("include {path:?}")).unwrap();
        let error = load(&root.join("main.bt")).unwrap_err();
        assert!(error.contains(cause), "{path}: {error}");
    }
    assert!(parse("include \"Cargo.toml\"").unwrap_err().to_string().contains("no root folder"));
}

#[test]
fn one_file_is_the_same_tree_compiled_loaded_and_reloading() {
    bt! { tree Compiled for Keys in World<'_, '_> { include "tests/script/trees/scout.bt" } }
    bt_script::reloading! { Game: tree Reloading for Keys in World<'_, '_> { include "tests/script/trees/scout.bt" } }

    let story = Agent::new(Compiled::new()).story();
    assert!(story[0].contains("walk 2"), "{}", story[0]);
    assert_eq!(Agent::new(Reloading::new()).story(), story);
    assert_eq!(
        Agent::new(Script::<Keys, Game>::load("tests/script/trees/scout.bt").unwrap().instance()).story(),
        story
    );
}
