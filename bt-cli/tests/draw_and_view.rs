//! `bt draw` and `bt view`, run as users run them.

use std::fs::{self, File};
use std::process::Command;

use bt_core::prelude::*;
use bt_view::{Format, Recorder, draw};
use tempfile::TempDir;

const GUARD: &str = "
tree Guard { include \"rest.bt\" Fallback[Sees(3), Subtree< Patrol >, Subtree< Elsewhere >] }
tree Patrol { Sequence[休息(seconds: 2.0), #[disabled] Dance] }";
const REST: &str = "tree 休息(seconds: f32) { Wait(seconds) }";

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Standard output, or standard error after the status 1. The file `stdin`, if there is one, is piped in.
fn bt(folder: &TempDir, args: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bt"));
    command.args(args.split_whitespace()).current_dir(folder).env("NO_COLOR", "1");
    if let Ok(input) = File::open(folder.path().join("stdin")) {
        command.stdin(input);
    }
    let output = command.output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) if output.stdout.is_empty() => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

#[test]
fn draw_expands_the_subtrees_that_the_file_has() {
    let folder = folder(&[("guard.bt", GUARD), ("rest.bt", REST)]);
    let expected = "\
0   Selector
1   ├─ Sees(3)
2   ├─ Subtree(Patrol)
3   │  └─ Sequence
4   │     └─ 休息(seconds: 2.0)
5   │        └─ Wait(seconds)
6   └─ Subtree(Elsewhere)
";
    assert_eq!(bt(&folder, "draw guard.bt").unwrap(), expected);
    assert_eq!(bt(&folder, "draw guard.bt --tree 休息").unwrap(), "0   Wait(seconds)\n");
    assert_eq!(bt(&folder, "draw rest.bt").unwrap(), "0   Wait(seconds)\n");
    let error = bt(&folder, "draw guard.bt --tree Gaurd").unwrap_err();
    assert!(error.contains("guard.bt: it has no tree `Gaurd`, only `Guard`, `休息`, `Patrol`"), "{error}");
}

#[test]
fn the_tree_that_would_run_is_the_one_drawn_and_exported() {
    let folder = folder(&[("a.bt", "tree Helper { Fail } tree Main { Invert< Subtree< Helper > > }")]);
    assert!(bt(&folder, "draw a.bt").unwrap().starts_with("0   Invert"));
    let exported: serde_json::Value =
        serde_json::from_str(&bt(&folder, "convert --to behavior3 a.bt").unwrap()).unwrap();
    assert_eq!(exported["root"]["name"], "Invert");
}

#[test]
fn a_file_is_drawn_as_its_compiled_tree() {
    bt! {
        tree Hunter for () {
            ReactiveSwitch[Case[Check(1 > 2), Nap(seconds: 1.5)], Repeat(3)< Subtree< Prowl > >]
        }
        tree Nap(seconds: f32) { Wait(seconds) }
        tree Prowl for () { Invert< Fail > }
    }
    let folder = folder(&[("Hunter.bt", &Hunter::new().source().to_string())]);
    for format in [Format::Svg, Format::Dot, Format::Mermaid, Format::Text] {
        let expected = draw(&Hunter::new(), format);
        let format = format!("{format:?}").to_lowercase();
        assert_eq!(bt(&folder, &format!("draw --to {format} Hunter.bt")).unwrap(), expected);
    }
}

#[test]
fn a_dictionary_tells_conditions_from_actions() {
    let dictionary = r#"{"bt_dictionary": 1, "nodes": [{"id": "Sees", "name": "Sees", "kind": "condition"}]}"#;
    let folder = folder(&[("stdin", "Sees"), ("nodes.json", dictionary)]);
    assert!(bt(&folder, "draw --to mermaid -").unwrap().contains(":::action"));
    assert!(bt(&folder, "draw --to mermaid -d nodes.json -").unwrap().contains(":::condition"));
}

#[test]
fn the_blocks_of_a_rust_file_are_drawn() {
    let rust = r#"
#[derive(Clone, Condition)] pub struct Sees;
#[action] fn bite() {}
#[condition] fn is_fed() -> bool { true }
bt! { tree Wolf for Keys { Selector[Sees, is_fed, bite(|x| x + 1), Subtree< Nap >] } }
fn main() { let bare = bt! { let n: u8 = 0; Fail }; bt_core::bt! { tree Nap for Keys { include "nap.bt" } } }"#;
    let folder = folder(&[("Cargo.toml", ""), ("nap.bt", "tree Nap { Wait(1s) }"), ("none.rs", "fn f() {}")]);
    fs::create_dir(folder.path().join("src")).unwrap();
    fs::write(folder.path().join("src/main.rs"), rust).unwrap();
    let chart = bt(&folder, "draw --to mermaid src/main.rs").unwrap();
    let roles: Vec<_> = chart.lines().filter_map(|line| Some(line.split_once(":::")?.1)).collect();
    assert_eq!(roles, ["composite", "condition", "condition", "action", "subtree", "action"]);
    assert_eq!(bt(&folder, "draw --tree Nap src/main.rs").unwrap(), "0   Wait(1s)\n");
    assert!(bt(&folder, "draw none.rs").unwrap_err().contains("it has no `bt!` block"));
    fs::write(folder.path().join("none.rs"), "fn f() {}\nbt! { Wait(3) }").unwrap();
    assert!(bt(&folder, "draw none.rs").unwrap_err().contains("none.rs:2:12"));
}

#[test]
fn draw_refuses_what_has_no_picture() {
    let doubling: String =
        (0..40).map(|n| format!("tree T{n} {{ Race[Subtree< T{0} >, Subtree< T{0} >] }}\n", n + 1)).collect();
    for (text, reason) in [
        ("Sequence[A,\n  Repeat(3)]", "tree.bt:2:3"),
        ("", "no root node"),
        ("tree A { Subtree< B > } tree B { Subtree< A > }", "contains itself, through"),
        ("tree A { Subtree< A > } Subtree< A >", "contains itself"),
        (&doubling, "limit"),
    ] {
        let error = bt(&folder(&[("tree.bt", text)]), "draw tree.bt").unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

/// A recording, and its page.
fn recording() -> (String, String) {
    let mut tree = bt! { Invert< Fail > };
    let mut recorder = Recorder::new(&tree, 10);
    recorder.tick(&mut tree, &mut (), &mut ());
    (recorder.recording().to_json(), recorder.recording().to_html())
}

#[test]
fn view_writes_the_page() {
    let (json, page) = recording();
    // Larger than any tree file may be.
    let padded = json.clone() + &" ".repeat(5 << 20);
    let folder = folder(&[("run.json", &json), ("stdin", &padded)]);
    for (args, name) in [("view run.json", "run.html"), ("view run.json", "run.html"), ("view - -o b.htm", "b.htm")] {
        assert_eq!(bt(&folder, args).unwrap(), format!("{name}\n"));
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), page);
    }
    assert_eq!(bt(&folder, "view -").unwrap(), page);
    assert_eq!(bt(&folder, "view run.json -o -").unwrap(), page);
}

#[test]
fn view_says_what_is_wrong_and_loses_nothing() {
    let json = recording().0;
    let folder = folder(&[("run.json", &json), ("run.html", "mine"), ("cut.json", &json[..60]), ("tree.bt", "Fail")]);
    for (args, reason) in [
        ("view run.json", "run.html: it exists and is not a page"),
        ("view run.json -o run.json", "run.json: it exists and is not a page"),
        ("view run.json -o no/page.html", "no/page.html: "),
        ("view cut.json", "cut.json: the recording is damaged: it is cut off at line 1"),
        ("view tree.bt", "tree.bt: this is not a recording, which is JSON; `bt draw`"),
        ("view absent.json", "absent.json: "),
    ] {
        let error = bt(&folder, args).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
    assert_eq!(
        ["run.html", "run.json"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap()),
        ["mine", &json]
    );
}

#[test]
fn a_rust_file_is_drawn_as_if_every_option_were_set() {
    let text = "bt! { #[cfg(not(a))] tree Work { Invert< #[cfg(feature = \"b\")] Shown, #[cfg(not(c))] Hidden > } }";
    assert_eq!(bt(&folder(&[("main.rs", text)]), "draw main.rs").unwrap(), "0   Invert\n1   └─ Shown\n");
}
