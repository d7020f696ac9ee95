//! Other systems' dictionaries, and the folder for behavior3's editor.

mod support;

use support::Folder;

const TREES: &str = "tree Rest {\n    Wait(1s)\n}\n\nSequence[Subtree< Rest >, Walk]\n";

#[test]
fn a_folder_is_written_and_read_back() {
    let folder = Folder::with(&[("guard.bt", TREES)]);
    let text = folder.run("convert --to bt guard.bt").succeeds();
    for _ in 0..2 {
        assert_eq!(folder.run("convert --to behavior3 --folder out guard.bt").succeeds(), "");
    }
    for path in ["out", "out/guard.json", "out/Rest.json"] {
        assert_eq!(folder.run(&format!("convert --to bt {path}")).succeeds(), text);
    }
    assert!(folder.run("convert --to behavior3 guard.bt").err.contains("`--folder` writes a file for each"));
    folder.run("convert --to behavior3 --folder out out").fails_with(&["the file that was read"]);
    folder.run("convert --to bt --folder out guard.bt").fails_with(&["only `--to behavior3`"]);
    folder.run("convert --to bt .").fails_with(&["`--folder` did not write"]);
}

#[test]
fn a_file_of_the_users_in_that_folder_is_left_alone() {
    let folder = Folder::with(&[("guard.bt", TREES), ("out/Rest.json", "mine")]);
    folder.run("convert --to behavior3 --folder out guard.bt").fails_with(&["Rest.json", "it is in the way"]);
    assert!(folder.text("out/Rest.json") == "mine" && !folder.path("out/guard.json").exists());
}

#[test]
fn a_setting_file_in_an_object_gives_the_game_its_node() {
    let setting =
        r#"{"nodes": [{"name": "Clear", "type": "action", "args": [{"name": "radius", "type": "integer"}]}]}"#;
    let folder = Folder::with(&[("s", setting), ("a.json", r#"{"root": {"name": "Clear", "args": {"radius": 5}}}"#)]);
    assert_eq!(folder.run("convert --to bt -d s a.json").succeeds(), "Clear(radius: 5)\n");
    folder.run("check a.json").fails_with(&["a setting file"]);
}

#[test]
fn check_warns_of_a_meaning_that_is_not_luas() {
    let run = Folder::with(&[("a.json", r#"{"root": {"name": "Check", "args": {"value": "n ^ 2 > 9"}}}"#)])
        .run("check a.json");
    assert!(run.code == 0 && run.err.contains("lua_meaning") && run.err.contains("a.json:1:19"), "{run:?}");
}

#[test]
fn the_first_type_dictionary_checks_only_names() {
    let types = r#"{"Chain": {"class": "Sequence", "ns": "Kurisu.AkiBT"}, "Near": {"class": "IsNear", "ns": "Game"},
        "Dice": {"class": "Random", "ns": "Game"}, "SharedInt": {"class": "SharedInt", "ns": "Kurisu.AkiBT"}}"#;
    let script = "Chain(children:[Near(evaluateOnRunning:true, child:Dice(sides:6))])";
    let folder = Folder::with(&[("types.json", types), ("a.aki", script), ("b.aki", "Chain(children:[SharedInt()])")]);
    let text = folder.run("convert --to bt -d types.json a.aki").succeeds();
    assert!(text.contains("aki::Conditional(evaluateOnRunning: true)[IsNear, r#Random(sides: 6)]"), "{text}");
    folder.run("check -d types.json b.aki").fails_with(&["no node `SharedInt`"]);
    folder.pipe("check -", "Sequence(children:[Random(sides:6)])").fails_with(&["a TypeDictionary"]);
}
