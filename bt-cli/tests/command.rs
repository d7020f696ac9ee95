//! The `bt` command, run as users run it.

mod support;

use std::fs;

use serde_json::{Value, json};
use support::{Folder, Run};

const DICTIONARY: &str = r#"{"bt_dictionary": 1, "keys": [{"name": "hp", "type": "u32"}], "nodes": [
    {"id": "Heal", "name": "治疗", "doc": "Mends wounds.", "ports": [
        {"id": "amount", "name": "amount", "type": "u32"},
        {"id": "hit_points", "name": "hit_points", "type": "u32", "mode": "written"}]}]}"#;

const TYPE_DICTIONARY: &str = r#"{"internalDictionary": {
    "序列": {"className": "Sequence", "properties": [{"label": "子节点", "name": "children"}]},
    "移动": {"className": "Move", "properties": [{"label": "目标", "name": "target", "compileType": 1}]}}}"#;

const UNTIDY: &str = "Sequence{A,B} // both\n";
const TIDY: &str = "Sequence[A, B] // both\n";

#[test]
fn wrong_use_is_status_2() {
    for args in ["", "check", "chek a.bt", "convert a.bt", "convert --to xml a.bt", "fmt --fast a.bt"] {
        assert_eq!(Folder::with(&[]).run(args).code, 2, "{args}");
    }
}

#[test]
fn check_reports_every_file() {
    let folder =
        Folder::with(&[("good.bt", "Sequence[Any(1), Thing]"), ("a.bt", "\nWait(3)"), ("b.txt", "Int n x A()")]);
    assert_eq!(folder.pipe("check -", "alias Go = Wait; tree T { Go(1s) } Subtree< T >").succeeds(), "");
    folder.run("check a.bt gone.bt good.bt b.txt").fails_with(&["a.bt:2:6", "no unit", "gone.bt: ", "b.txt:1:7"]);
    folder.pipe("check -", "Invert[A, B]").fails_with(&["<stdin>:1:1"]);
    folder.run("convert --to bt main.rs").fails_with(&["cargo check"]);
}

#[test]
fn check_says_what_it_could_not_check() {
    let run = Folder::with(&[]).pipe("check -", "Sequnce[Attack(1), Attack(2), Succeed, #[disabled] Off]");
    let wanted = "nor are these nodes: `Sequnce` (did you mean `Sequence`?), `Attack`\n";
    assert!(
        run.code == 0 && run.err.starts_with("note: without `--dictionary`") && run.err.ends_with(wanted),
        "{run:?}"
    );
    let many: String = (0..20).map(|number| format!("Leaf{number}, ")).collect();
    assert!(Folder::with(&[]).pipe("check -", &format!("Race[{many}]")).err.ends_with(", and 12 more\n"));
}

#[test]
fn check_searches_folders() {
    let folder = Folder::with(&[("ai/a.bt", "Succeed"), ("ai/deep/B.BT", "Wait"), ("src/main.rs", "")]);
    folder.run("check ai").fails_with(&["B.BT:1:1"]);
    folder.run("check src").fails_with(&["src: it holds no .bt file"]);
    fs::write(folder.path("ai/deep/B.BT"), "Wait(1s)").unwrap();
    folder.run("check .").succeeds();
}

#[test]
fn our_other_files_are_named_for_what_they_are() {
    let folder = Folder::with(&[("game.json", DICTIONARY), ("day.json", r#"{"format": "bt-recording"}"#)]);
    folder.run("check game.json").fails_with(&["game.json: this is a dictionary"]);
    folder.run("draw day.json").fails_with(&["day.json: this is a recording; `bt view`"]);
}

#[test]
fn output_goes_to_a_file_but_never_over_the_input() {
    let folder = Folder::with(&[("a.bt", UNTIDY), ("game.json", DICTIONARY), ("bad.bt", "Wait")]);
    for args in ["convert --to bt a.bt", "draw a.bt", "dictionary game.json"] {
        assert_eq!(folder.run(&format!("{args} -o out")).succeeds(), "");
        assert_eq!(folder.text("out"), folder.run(&format!("{args} -o -")).succeeds());
    }
    folder.run("draw a.bt -o ./a.bt").fails_with(&["it is the file that was read"]);
    folder.run("draw bad.bt -o a.bt").fails_with(&["bad.bt:1:1"]);
    assert_eq!(folder.text("a.bt"), UNTIDY);
}

#[test]
fn check_prints_json() {
    let folder = Folder::with(&[("good.bt", "A"), ("a.bt", "Repeat(cuont: 1)< A >")]);
    let report = |run: Run| (run.code, run.err, serde_json::from_str::<Value>(&run.out).unwrap());
    assert_eq!(
        report(folder.run("check --json good.bt")),
        (0, String::new(), json!({"version": 1, "diagnostics": []}))
    );
    let (code, _, found) = report(folder.run("check --json a.bt gone.bt"));
    let message = "`Repeat` has no parameter `cuont`";
    let wanted = json!({"file": "a.bt", "line": 1, "column": 8, "message": message, "help": "did you mean `count`?"});
    assert_eq!((code, &found["diagnostics"][0], &found["diagnostics"][1]["line"]), (1, &wanted, &json!(0)));
}

#[test]
fn our_dictionary_checks_names_and_types() {
    let folder = Folder::with(&[("game.json", DICTIONARY), ("bad.json", "{\"nodes\": 1}"), ("cut.json", "{\n\"a")]);
    folder.pipe("check -d game.json -", "治疗(5, => hp)").succeeds();
    folder.pipe("check -d game.json -", "Sequence[Hael, Heal(true, => hq)]").fails_with(&["`Heal`?", "bool", "`hp`?"]);
    let aki = folder.pipe("convert --to aki -d game.json -", "Invert< Heal(5, => hp) >").succeeds();
    assert_eq!(aki, "Invertor(child:\n    治疗(amount:5,hitPoints=>hp)\n)\n");
    assert_eq!(
        folder.pipe("convert --to bt -d game.json -", &aki).succeeds(),
        "Invert< Heal(amount: 5, hit_points => hp) >\n"
    );
    assert!(
        folder.run("dictionary game.json").succeeds().contains("`治疗(amount: u32, hit_points => u32)`: Mends wounds.")
    );
    folder.run("check -d bad.json a.bt").fails_with(&["bad.json", "not a dictionary"]);
    folder.run("check -d cut.json a.bt").fails_with(&["cut.json", "line 2"]);
}

#[test]
fn a_type_dictionary_renames_and_checks() {
    let folder = Folder::with(&[("unity.json", TYPE_DICTIONARY)]);
    let script = "Object 家 \"Game, Game.House\" Null\n序列 (子节点:[移动(目标=>家)])";
    let tree = folder.pipe("convert --to bt -d unity.json -", script).succeeds();
    assert!(tree.ends_with("let 家: Option<House> = None;\n\naki::Sequence[Move(target: 家)]\n"), "{tree}");
    let wanted = ["no node `Mvoe`", "no property `speed`", "no variable `there`", "takes no children"];
    folder
        .pipe("check -d unity.json -", "序列(子节点:[Mvoe(), 移动(speed:1, 目标=>there, child:移动())])")
        .fails_with(&wanted);
    let reference = folder.run("dictionary unity.json").succeeds();
    assert!(reference.contains("`移动(目标") && !reference.contains("AkiBT "), "{reference}");
}

#[test]
fn convert_goes_there_and_back() {
    let tree = "let rest: f32 = 2.0;\n\nSequence[Find(found => foe), aki::TimeWait(rest)]\n";
    let folder = Folder::with(&[("a.bt", "tree Main { include \"part.bt\" }"), ("part.bt", tree)]);
    let aki = folder.run("convert --to aki a.bt").succeeds();
    assert_eq!(folder.pipe("convert --to bt -", &aki).succeeds(), tree);
    folder.pipe("convert --to aki -", "Race[Once< A >, B]").fails_with(&["express `Race`", "express `Once`"]);
}

#[test]
fn includes_stay_in_their_folder() {
    let folder = Folder::with(&[("common.bt", "Idle"), ("mod/a.bt", "include \"../common.bt\"")]);
    folder.run("convert --to bt mod/a.bt").fails_with(&["outside"]);
    assert_eq!(folder.run("convert --to bt --root . mod/a.bt").succeeds(), "Idle\n");
}

#[test]
fn fmt_rewrites_only_what_it_can() {
    let rust = "fn  f(){ bt!{A[B]}; }";
    let broken = "Sequence{A B}";
    let aki = "Int n 1 A()";
    let files = [("a.bt", UNTIDY), ("b.bt", broken), ("c.bt", aki), ("src/m.rs", rust), ("target/t.bt", UNTIDY)];
    let folder = Folder::with(&files);
    let checked = folder.run("fmt --check a.bt src/m.rs");
    assert_eq!((checked.code, checked.out.as_str(), folder.text("a.bt").as_str()), (1, "a.bt\nsrc/m.rs\n", UNTIDY));
    folder.run("fmt .").fails_with(&["b.bt:1:12", "c.bt: this is not `bt!` text"]);
    assert_eq!(files.map(|(name, _)| folder.text(name)), [TIDY, broken, aki, "fn  f(){ bt!{ A< B > }; }", UNTIDY]);
    assert_eq!(folder.run("fmt --check a.bt src").succeeds(), "");
    assert_eq!(folder.pipe("fmt -", UNTIDY).succeeds(), TIDY);
    assert_eq!(folder.pipe("fmt --rust -", rust).succeeds(), folder.text("src/m.rs"));
}

#[test]
fn fmt_keeps_the_encoding() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let encodings: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = Folder::with(&[]);
        fs::write(folder.path("a.bt"), encode(windows(UNTIDY))).unwrap();
        folder.run("fmt a.bt").succeeds();
        assert_eq!(fs::read(folder.path("a.bt")).unwrap(), encode(windows(TIDY)));
    }
}

#[cfg(unix)]
#[test]
fn fmt_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real/a.bt", UNTIDY), ("locked.bt", UNTIDY)]);
    symlink("real/a.bt", folder.path("link.bt")).unwrap();
    fs::set_permissions(folder.path("real/a.bt"), fs::Permissions::from_mode(0o750)).unwrap();
    fs::set_permissions(folder.path("locked.bt"), fs::Permissions::from_mode(0o444)).unwrap();
    folder.run("fmt locked.bt link.bt").fails_with(&["locked.bt: it is read-only"]);
    assert!(folder.path("link.bt").is_symlink());
    assert_eq!([folder.text("real/a.bt"), folder.text("locked.bt")], [TIDY, UNTIDY]);
    assert_eq!(fs::metadata(folder.path("real/a.bt")).unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(fs::read_dir(folder.path("real")).unwrap().count(), 1);
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let folder = Folder::with(&[("a.bt", "A"), ("b.bt", "Wait")]);
    for (args, code) in [("convert --to bt a.bt", 0), ("completions bash", 0), ("--help", 0), ("check b.bt", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = folder.command(args).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{args}");
    }
}

#[test]
fn completions_name_the_subcommands() {
    assert!(Folder::with(&[]).run("completions fish").succeeds().contains("convert"));
}

#[test]
fn a_files_name_cannot_reorder_a_line() {
    let run = Folder::with(&[]).pipe("check a\u{202e}b.bt", "");
    assert!(run.code == 1 && run.err.contains("a\u{fffd}b.bt"), "{run:?}");
}
