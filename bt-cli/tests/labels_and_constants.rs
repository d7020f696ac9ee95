//! The command, on trees with constants, labels, and both ports and a blackboard.

mod support;

use support::Folder;

const MEDIC: &str = "
const LOW: u32 = 30;
tree Mend(amount: u32) for Keys { 'add: Let(hp + amount, => hp) }
'recover: Sequence[Check(hp < LOW), Mend(LOW / 2)]";

#[test]
fn a_tree_is_checked_and_drawn_with_its_labels() {
    let folder = Folder::with(&[("medic.bt", MEDIC)]);
    assert_eq!(folder.run("check medic.bt").code, 0);
    let picture = folder.run("draw medic.bt --to text").succeeds();
    assert!(picture.contains("'recover: Sequence") && picture.contains("'add: Let(hp + amount, => hp)"), "{picture}");
}

#[test]
fn a_tree_is_formatted_in_place() {
    let folder = Folder::with(&[("nap.bt", "const REST:Duration=2s; 'nap :Wait(REST)")]);
    assert_eq!(folder.run("fmt nap.bt").code, 0);
    assert_eq!(folder.text("nap.bt"), "const REST: Duration = 2s;\n\n'nap: Wait(REST)\n");
}

#[test]
fn a_constant_is_checked_without_a_dictionary() {
    let folder = Folder::with(&[("medic.bt", &MEDIC.replace("30", "true"))]);
    folder.run("check medic.bt").fails_with(&["expected `u32`, found `bool`", "medic.bt:2:18"]);
}

#[test]
fn each_block_of_a_rust_file_has_its_own_constants() {
    let blocks = r#"
        bt! { const LOW: u32 = 1; tree First { Subtree< Second > } }
        bt! { const LOW: u32 = 2; tree Second { 'say: Log("{LOW}") } }"#;
    let picture = Folder::with(&[("main.rs", blocks)]).run("draw main.rs --to text").succeeds();
    assert!(picture.contains("'say: Log"), "{picture}");
}
