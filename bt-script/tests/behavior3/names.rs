//! Whatever the editor lets a game define, and call it.

use bt_core::prelude::*;
use bt_formats::behavior3;
use bt_lang::source::Sources;
use bt_lang::{Errors, print};
use bt_script::__private::unwrap_manifest;
use bt_script::behavior3::read_setting;
use bt_script::{Loader, Script, dictionary};
use serde_json::{Value as Json, json};

use crate::conversion::to_text;
use crate::game::{Game, Keys, calculate, file, leaf, node, run};

/// The last line of the text of a tree of one node, which has been checked against the setting file.
fn converted(setting: Json, root: Json) -> String {
    let dictionary = read_setting("s", &setting.to_string()).unwrap();
    let file = json!({"root": root}).to_string();
    Loader::new().dictionary(dictionary.clone()).check_text("a.json", &file).unwrap();
    let mut sources = Sources::default();
    let file = sources.add("a.json", file);
    let manifest = Some(unwrap_manifest(&dictionary));
    let body = behavior3::read(file, manifest, &mut |_| Err("absent".into()), &mut sources, &mut Errors::default());
    print::body(&body).lines().last().unwrap().into()
}

fn args(list: &[(&str, &str)]) -> Json {
    list.iter().map(|(name, ty)| json!({"name": name, "type": ty})).collect()
}

#[test]
fn a_setting_file_says_whose_node_a_name_is() {
    let bounds = args(&["value", "gt", "ge", "eq", "le", "lt"].map(|name| (name, "int?")));
    let cases = [
        (json!({"name": "Clear", "type": "Action", "output": ["key"]}), leaf("Clear", "> a"), "Let(Value::NULL, => a)"),
        (json!({"name": "Clear", "type": "Action", "input": ["who"]}), leaf("Clear", "a"), "Clear(who: a)"),
        (json!({"name": "Clear", "type": "Action", "output": ["a", "b?"]}), leaf("Clear", "> a"), "Clear(a => a)"),
        (
            json!({"name": "Cmp", "type": "Condition", "input": ["v"], "args": bounds}),
            node("Cmp", json!({"gt": 1}), "a", &[]),
            "Check(a.number() > 1.0)",
        ),
        (
            json!({"name": "Cmp", "type": "Condition", "input": ["v"], "args": args(&[("eq", "float"), ("how", "string?")])}),
            node("Cmp", json!({"eq": 0.5}), "a", &[]),
            "Cmp(v: a, eq: 0.5)",
        ),
        (
            json!({"name": "Loop", "type": "Decorator"}),
            node("Loop", json!({}), "", &[leaf("JustFailure", "")]),
            "Loop< Fail >",
        ),
        (json!({"name": "Not", "type": "Condition"}), leaf("Not", ""), "Not"),
        (
            json!({"name": "Wait", "type": "Action", "args": args(&[("ms", "int")])}),
            node("Wait", json!({"ms": 5}), "", &[]),
            "r#Wait(ms: 5)",
        ),
    ];
    for (definition, root, text) in cases {
        assert_eq!(converted(json!([definition]), root), text);
    }
}

#[test]
fn the_lua_runtimes_node_does_not_stand_in_for_one_that_the_program_lacks() {
    let setting = json!([{"name": "Cmp", "type": "Condition", "input": ["v"], "args": args(&[("eq", "int")])}]);
    let loader = Loader::new().dictionary(read_setting("s", &setting.to_string()).unwrap());
    let error = loader.parse::<Keys, Game>("a.json", &file(&[node("Cmp", json!({"eq": 7}), "hp", &[])])).unwrap_err();
    assert!(error.to_string().contains("the dictionary has no node `Cmp`"), "{error}");
}

#[test]
fn without_one_the_error_says_that_it_may_help() {
    let help = |step| {
        let error = Script::<Keys, Game>::parse("a.json", &file(&[step])).unwrap_err();
        error.diagnostics()[0].help.clone().unwrap_or_default()
    };
    for name in ["Clear", "Cmp", "Loop", "Wait"] {
        assert!(help(node(name, json!({"radius": 5}), "", &[])).contains("a setting file"), "{name}");
    }
    assert_eq!(help(calculate("x", "1 +")), "");
}

#[test]
fn a_setting_file_reads_as_the_editor_reads_it() {
    let types = [("a", "integer"), ("b", "boolean"), ("c", "float32?"), ("d", "strings?[]"), ("e", "vector")];
    let walk = json!({"name": "Walk", "type": "ACTIONS", "input": {}, "args": args(&types)});
    let given = node("Walk", json!({"a": 1, "c": "", "d": ["x"], "e": [1]}), "", &[]);
    let text = r#"Walk(a: 1, b: false, d: ["x".to_string()], e: Value::from_json("[1]".to_string()))"#;
    assert_eq!(converted(json!({"nodes": [{"type": "Composite"}, walk]}), given), text);
}

#[test]
fn nodes_and_arguments_have_any_name() {
    let names =
        ["Move to", "hp<50", "3D", "去（家）", "self", "tree", "let", "true", "a::", "?", "Sequence ", "_", "a b"];
    for name in names {
        let root = node(name, json!({name: 1}), "", &[]);
        let text = converted(json!([{"name": name, "type": "Action", "args": args(&[(name, "int")])}]), root.clone());
        let file = json!({"root": root}).to_string();
        assert_eq!(to_text(&file, false).trim(), text, "{name}");
        Loader::new().check_text("a.bt", &text).unwrap();
    }
    let twins = json!([{"name": "Go home", "type": "Action"}, {"name": "GoHome", "type": "Action"}]);
    assert_eq!(converted(twins, leaf("Go home", "")), "GoHome2");
    let both = Loader::new().check_text("a.json", &file(&[leaf("go home", ""), leaf("go-home", "")]));
    assert!(both.unwrap_err().to_string().contains("would both be the node `GoHome`"));
}

#[test]
fn such_a_name_finds_the_programs_node_and_port() {
    #[derive(Condition)]
    struct IsHurt {
        max_hp: u32,
        badly: bool,
    }
    impl<C> Check<C> for IsHurt {
        fn check(&mut self, _: &mut C) -> bool {
            self.max_hp == 9 && !self.badly
        }
    }
    dictionary! { Own { nodes: [IsHurt] } }

    let script = Script::<(), Own>::parse("a.json", &file(&[node("is hurt?", json!({"max hp": 9}), "", &[])])).unwrap();
    assert_eq!(script.instance().tick(&mut (), &mut ()), Status::Success);
}

#[test]
fn each_variable_of_the_editor_is_a_key_of_its_own() {
    let names =
        ["Target", "target", "TARGET", "$a", "_a", "_", "$", "self", "Self", "crate", "cx", "type", "Type", "Hp", "hp"];
    let sets = names.iter().zip(1..).map(|(name, n)| json!({"name": "Let", "args": {"value": n}, "output": [name]}));
    let shows = names.map(|name| json!({"name": "Log", "args": {"message": name}, "input": [name]}));
    let steps = Vec::from_iter(sets.chain(shows));
    let expected = Vec::from_iter(names.iter().zip(1..).map(|(name, number)| format!("{name} {number}, ")));
    assert_eq!(run(&steps), expected.concat() + "Success at 0");
}
