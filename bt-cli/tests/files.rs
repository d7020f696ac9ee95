//! Which files the command reads, passes over and writes.

mod support;

use std::fs::{self, File};

use serde_json::{Value, json};
use support::Folder;

const SETTING: &str = r#"[{"name": "Walk", "type": "Action", "desc": ""}]"#;
const GOOD_JSON: &str = r#"{"name": "good", "root": {"id": 1, "name": "Walk"}}"#;
const BAD_JSON: &str = r#"{"name": "bad", "root": {"id": 1, "name": "Invert", "children": []}}"#;
const REFUSAL: &str = "it is the file that was read";

#[test]
fn output_replaces_nothing_that_was_read() {
    let files = [
        ("nodes.json", SETTING),
        ("a.bt", "include \"parts/b.bt\""),
        ("parts/b.bt", "include \"c.bt\""),
        ("parts/c.bt", "Walk"),
        (
            "main.json",
            r#"{"name": "m", "import": ["vars.json"], "root": {"id": 1, "name": "Walk", "path": "sub.json"}}"#,
        ),
        ("sub.json", GOOD_JSON),
        ("vars.json", GOOD_JSON),
        ("main.rs", "bt! { include \"parts/c.bt\" }"),
    ];
    let folder = Folder::with(&files);
    for args in [
        "convert --to behavior3 -d nodes.json a.bt -o nodes.json",
        "convert --to bt a.bt -o parts/b.bt",
        "convert --to bt a.bt -o parts/../parts/./c.bt",
        "convert --to bt main.json -o sub.json",
        "convert --to bt main.json -o vars.json",
        "draw -d nodes.json a.bt -o nodes.json",
        "draw a.bt -o parts/c.bt",
        "draw main.rs -o main.rs",
        "draw main.rs --root . -o parts/c.bt",
        "draw main.rs --root . -d nodes.json -o nodes.json",
        "dictionary nodes.json -o nodes.json",
    ] {
        folder.run(args).fails_with(&[REFUSAL]);
    }
    folder.pipe("draw --root parts - -o parts/c.bt", "include \"c.bt\"").fails_with(&[REFUSAL]);
    let stdin = File::open(folder.path("parts/c.bt")).unwrap();
    let redirected = folder.command("draw - -o parts/c.bt").stdin(stdin).output().unwrap();
    assert!(String::from_utf8_lossy(&redirected.stderr).contains("read as <stdin>"), "{redirected:?}");
    for (name, text) in files {
        assert_eq!(folder.text(name), text);
    }
}

#[cfg(unix)]
#[test]
fn a_link_does_not_disguise_an_input() {
    use std::os::unix::fs::symlink;
    let folder = Folder::with(&[("ai/a.bt", "include \"b.bt\""), ("ai/b.bt", "Fail")]);
    symlink("ai/b.bt", folder.path("soft")).unwrap();
    symlink("ai", folder.path("linked")).unwrap();
    fs::hard_link(folder.path("ai/b.bt"), folder.path("hard")).unwrap();
    for output in ["soft", "linked/b.bt", "hard"] {
        folder.run(&format!("draw ai/a.bt -o {output}")).fails_with(&[REFUSAL, "ai/b.bt"]);
        assert_eq!(folder.text(output), "Fail");
    }
}

/// Only root can make another user's file. For anyone else, the files here are their own.
#[cfg(unix)]
#[test]
fn fmt_keeps_the_owner_group_and_mode() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    let folder = Folder::with(&[("a.bt", "Sequence{A,   B}"), ("b.bt", "Sequence{A,   B}")]);
    let identity = |name| fs::metadata(folder.path(name)).map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let is_root = identity("a.bt").0 == 0;
    for (name, mode) in [("a.bt", 0o640), ("b.bt", 0o666), (".", 0o777)] {
        if is_root {
            chown(folder.path(name), Some(1234), Some(4321)).unwrap();
        }
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    let before = ["a.bt", "b.bt"].map(identity);
    folder.run("fmt a.bt").succeeds();

    // Another user may be unable to reach the build folder. A copy made by this process could be busy when it is run.
    assert!(Command::new("cp").arg(env!("CARGO_BIN_EXE_bt")).arg(folder.path("bt")).status().unwrap().success());
    fs::set_permissions(folder.path("bt"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut colleague = Command::new(folder.path("bt"));
    if is_root {
        colleague.uid(1235).gid(1235);
    }
    assert!(colleague.arg("fmt").arg(folder.path("b.bt")).status().unwrap().success());

    assert_eq!(["a.bt", "b.bt"].map(identity), before);
    assert_eq!(["a.bt", "b.bt"].map(|name| folder.text(name)), ["Sequence[A, B]\n"; 2]);
}

fn passed_over(folder: &Folder, paths: &str) -> Value {
    let report: Value = folder.run(&format!("check --json {paths}")).out.replace(r"\\", "/").parse().unwrap();
    report["passed_over"].clone()
}

#[test]
fn check_names_the_trees_that_it_passes_over() {
    let trees = [
        (".hidden/a.bt", "Wait"),
        ("bad.json", BAD_JSON),
        ("classic.b3", r#"{"root": "1", "nodes": {"1": {"id": "1", "name": "Wait"}}}"#),
        ("cut.json", &GOOD_JSON[..40]),
        ("deep/cut.txt", "// A guard.\nSequence(children:[Walk()"),
        ("deep/unity.txt", "Int n x A()"),
        ("empty.aki", ""),
        ("old.bt.bak", "Invert[A, B]"),
        ("target/a.bt", "Wait"),
    ];
    let others = [
        ("good.bt", "Succeed"),
        ("nodes.json", SETTING),
        ("lint.json", r#"{"root": true, "name": "x"}"#),
        ("LICENSE.txt", "The terms.\nObject form means any other form."),
        ("VERSION", "one"),
        ("log.jsonl", "{\"tree\": {\"root\": {}}}\n{}"),
        ("icon.png", "\u{89}PNG\0\0"),
        ("main.rs", "bt! { Wait }"),
        (".git/a.bt", "Wait"),
        ("game/target/CACHEDIR.TAG", ""),
        ("game/target/a.bt", "Wait"),
    ];
    let folder = Folder::with(&[&trees[..], &others].concat());
    assert_eq!(passed_over(&folder, "."), json!(trees.map(|(name, _)| format!("./{name}"))));

    let plain = folder.run("check .");
    let all = folder.run("check --all .");
    assert_eq!((plain.code, all.code), (0, 1));
    for said in [&plain.err, &all.err].map(|said| said.replace('\\', "/")) {
        assert!(trees.iter().all(|(name, _)| said.contains(&format!("./{name}"))), "{said}");
        assert!(others.iter().all(|(name, _)| !said.contains(&format!("./{name}"))), "{said}");
    }
    assert!(plain.err.contains("`--all`") && !all.err.contains("passed over"));
}

#[test]
fn a_folder_of_other_formats_passes_only_if_they_are_checked() {
    let folder = Folder::with(&[("nodes.json", SETTING), ("mods/a.json", GOOD_JSON), ("none/notes.txt", "")]);
    let utf16: Vec<u8> = format!("\u{feff}{GOOD_JSON}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(folder.path("mods/b.json"), utf16).unwrap();
    folder.run("check mods").fails_with(&["it holds no .bt file", "a.json", "b.json"]);
    assert_eq!(passed_over(&folder, "mods mods/a.json"), json!(["mods/b.json"]));
    folder.run("check --all -d nodes.json mods").succeeds();
    folder.run("check --all none").fails_with(&["it holds no tree file"]);
}

#[cfg(unix)]
#[test]
fn check_follows_links_only_when_asked_and_each_once() {
    use std::os::unix::fs::symlink;
    let folder = Folder::with(&[("mods/good.bt", "Succeed"), ("one.bt", "Wait"), ("more/two.bt", "Wait")]);
    for (target, link) in [("../one.bt", "mods/one.bt"), ("../more", "mods/more"), ("../mods", "more/back")] {
        symlink(target, folder.path(link)).unwrap();
    }
    assert_eq!(passed_over(&folder, "mods"), json!(["mods/more", "mods/one.bt"]));
    let report: Value = folder.run("check --json --all mods").out.parse().unwrap();
    let files: Vec<&Value> = report["diagnostics"].as_array().unwrap().iter().map(|found| &found["file"]).collect();
    assert_eq!(files, ["mods/one.bt", "mods/more/two.bt"]);
}
