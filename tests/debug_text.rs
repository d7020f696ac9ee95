//! `{:?}` of a tree is one line.

use bt_core::prelude::*;
use bt_script::Script;

#[action]
fn say(_line: &str) -> Status {
    Status::Running
}

bt! {
    tree Greeter for () {
        say("one
two")
    }
}

bt_script::dictionary! { Nodes { nodes: [say] } }

fn shown(mut tree: impl Tree<(), ()> + std::fmt::Debug) -> String {
    tree.tick(&mut (), &mut ());
    format!("{tree:?}")
}

fn loaded(name: &str, text: &str) -> String {
    shown(Script::<(), Nodes>::parse(name, text).unwrap().instance())
}

#[test]
fn a_line_break_in_an_argument_is_spelt_out() {
    let expected = r#"Greeter { say("one\ntwo") }"#;
    assert_eq!(shown(Greeter::new()), expected);
    assert_eq!(loaded("Greeter.bt", "say(\"one\ntwo\")"), expected);
    assert_eq!(loaded("a.bt", "say(\"一\u{2028}\u{85}\u{1b}\")"), r#"a { say("一\u{2028}\u{85}\u{1b}") }"#);
}

#[test]
fn so_is_one_in_a_files_name() {
    assert_eq!(loaded("a\r\nb.bt", "Succeed"), r"a\r\nb { idle }");
}

/// Snapshots hash it.
#[test]
fn the_stored_text_is_as_written() {
    let mut args = Vec::new();
    Greeter::new().nodes(&mut |node| args.push(node.args.to_owned()));
    assert_eq!(args, ["\"one\ntwo\""]);
}
