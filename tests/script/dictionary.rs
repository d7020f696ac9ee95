//! The dictionary as a file.

use bt_core::prelude::*;
use bt_script::{DictionaryFile, Loader, Script};

use crate::game::*;

#[test]
fn a_version_1_file_opens_whole() {
    let stored = DictionaryFile::load("tests/stored/dictionary-v1.json").unwrap();
    assert_eq!(stored, DictionaryFile::of::<Keys, Game>());
    assert_eq!(DictionaryFile::parse("again.json", &stored.to_json()).unwrap(), stored);
}

#[test]
fn another_file_is_refused_with_the_reason() {
    let refusal = |json: &str| DictionaryFile::parse("d.json", json).unwrap_err().to_string();
    assert!(refusal(r#"{"bt_dictionary": 2}"#).contains("has version 2"));
    assert!(
        refusal(r#"{"bt_dictionary": 1, "keys": [{"name": "hp", "type": "f23"}]}"#).contains("`hp` has the type `f23`")
    );
    assert!(refusal(r#"{"bt_dictionary": 1, "functions": [{"name": "f", "returns": "f23"}]}"#).contains("`f23`"));
    assert!(refusal(r#"{"bt_dictionary": 1, "nodes": [{"doc": "Walks."}]}"#).contains("node number 1 has no `name`"));
    assert!(refusal("{\"bt_dictionary\": 1,\n\"说\": 0, \"nodes\": 3}").contains("d.json:2:18"));
    assert!(refusal("{}").contains("not a dictionary"));
    assert!(refusal("{\"bt_dictionary\": 1,\n\"nodes\": 3}").contains("d.json:2:10"));
    assert!(
        refusal(r#"{"bt_dictionary": 1, "nodes": [{"id": "Walk", "name": "Wait"}]}"#)
            .contains("another node has that name")
    );
}

#[test]
fn renamed_nodes_and_ports_run() {
    let json = DictionaryFile::of::<Keys, Game>()
        .to_json()
        .replace(r#""name": "say""#, r#""name": "说""#)
        .replace(r#""name": "text""#, r#""name": "内容""#);
    let loader = Loader::new().dictionary(DictionaryFile::parse("d.json", &json).unwrap());
    let mut agent = Agent::new(
        loader.parse::<Keys, Game>("a.bt", "Sequence[说(内容: \"你好\"), say(text: \"hi\")]").unwrap().instance(),
    );
    assert_eq!(agent.tick(), Status::Success);
    assert_eq!(agent.log, ["你好! None", "hi! None"]);
}

#[test]
fn the_reference_shows_ports_defaults_and_docs_as_text() {
    let json = DictionaryFile::of::<Keys, Game>().to_json().replace("Never ends its tick.", "<b>Never</b> [ends](x)");
    let page = DictionaryFile::parse("d.json", &json).unwrap().to_markdown();
    for line in [
        "- `Walk(speed: f32, ticks: u8 = 2)`: Walks for two ticks. `speed`: Metres a tick.",
        "- `nearest(among: [Id], found => Option<Id>)`",
        "- `Spin`: \\<b\\>Never\\</b\\> \\[ends\\](x)",
        "- `Mood`: `Mood::Calm`, `Mood::Angry`",
        "- `Pos::length(&Pos) -> f32`",
        "- `few: heapless::Vec<i32, 3>`",
    ] {
        assert!(page.lines().any(|own| own == line), "no {line:?} in\n{page}");
    }
    assert_eq!(page.matches("Mood::Calm").count(), 1);
}

#[test]
fn a_dictionary_includes_another_and_lists_compiled_trees() {
    bt! { tree Twice(speed: f32) in World<'_, '_> { Parallel[Repeat(2)< Walk(speed, 1) >, WaitFor::<Hit>] } }
    bt_script::dictionary! { Larger { includes: [Game], nodes: [Twice], context: [Clock] } }

    let script = Script::<(), Larger>::parse("a.bt", "Sequence[say(\"go\", to: Id(1)), Twice(Pos::UP.y)]").unwrap();
    let mut agent = agent("Fail");
    let mut tree = script.instance();
    agent.with(|_, _, world| {
        assert_eq!(tree.tick(&mut (), world), Status::Running);
        assert!(tree.send(&Hit { damage: 1 }, &mut (), world));
        assert_eq!(tree.tick(&mut (), world), Status::Success);
    });
    assert_eq!(agent.log, ["go! Some(Id(1))", "start trip 1", "walk 1", "stop", "start trip 2", "walk 1", "stop"]);
}

#[test]
fn a_function_may_borrow_text() {
    bt_script::dictionary! { Texts { functions: [words = |text: &str| text.split(' ').count()] } }

    let script =
        Script::<(), Texts>::parse("a.bt", "Check(words(\"a b\") == 2 && words(&7.to_string()) == 1)").unwrap();
    assert_eq!(script.instance().tick(&mut (), &mut ()), Status::Success);
}

#[test]
fn fields_that_a_later_release_adds_are_passed_over() {
    let json = DictionaryFile::of::<Keys, Game>().to_json().replace(r#""name":"#, r#""added": [1], "name":"#);
    assert_eq!(DictionaryFile::parse("d.json", &json).unwrap(), DictionaryFile::of::<Keys, Game>());
}

#[test]
fn a_node_without_a_name_goes_by_its_id() {
    let whole = DictionaryFile::of::<Keys, Game>();
    let json = whole.to_json().replace(r#""name": "Walk","#, "").replace(r#""id": "speed","#, "");
    assert_eq!(DictionaryFile::parse("d.json", &json).unwrap(), whole);
}

#[test]
fn a_name_or_a_doc_cannot_reorder_a_line_of_the_page() {
    let json = r#"{"bt_dictionary": 1, "nodes": [{"id": "Heal", "name": "He\u202eal", "doc": "Mends\u2066wounds."}]}"#;
    let page = DictionaryFile::parse("d.json", json).unwrap().to_markdown();
    assert!(page.contains("He al") && page.contains("Mends wounds."), "{page}");
}
