//! Errors, lints and their fixes, and the files that they follow.

use serde_json::{Value, json};

use crate::{DICTIONARY, Editor, WITH_DICTIONARY};

/// The text after the fix of the first diagnostic that has `code`.
fn fixed(editor: &mut Editor, text: &str, code: Value) -> String {
    let found = editor.type_in("a.bt", text);
    let diagnostic = found.iter().find(|it| it["code"] == code).unwrap_or_else(|| panic!("{text}: {found:?}"));
    let actions = editor.ask("codeAction", json!({ "range": diagnostic["range"], "context": { "diagnostics": [] } }));
    let action = actions.as_array().unwrap().iter().find(|action| action["diagnostics"][0] == *diagnostic);
    let action = action.unwrap_or_else(|| panic!("{text}: {diagnostic}"));
    editor.edited("a.bt", &action["edit"]["changes"][editor.uri("a.bt")])
}

/// The messages that are next published for `name`.
fn next_messages(editor: &mut Editor, name: &str) -> String {
    let uri = editor.uri(name);
    messages(editor.client.wait_for(|it| it["params"]["uri"] == uri)["params"]["diagnostics"].as_array().unwrap())
}

fn messages(diagnostics: &[Value]) -> String {
    diagnostics.iter().map(|diagnostic| diagnostic["message"].as_str().unwrap()).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_quick_fix_replaces_only_the_misspelt_name() {
    let mut editor = Editor::with(&[WITH_DICTIONARY]);
    for (text, wrong, right) in [
        ("\u{feff}Sequence[Log(\"😀é\"), Atack]", "Atack", "Attack"),
        ("// 树\r\nNot< Attack >", "Not", "Invert"),
        ("Attack(powr: 1)", "powr", "power"),
        ("Check(1 + hoem.east > 0.0)", "hoem", "home"),
        ("Check(home.eats > 0.0)", "eats", "east"),
        ("Check(home.lenght() > 0.0)", "lenght", "length"),
        ("Check(Pos::lenght(home) > 0.0)", "lenght", "length"),
        ("Check(cx.huor > 1)", "huor", "hour"),
        ("Log(\"a\", level: Level::Wran)", "Wran", "Warn"),
        ("Log(\"hoem is {hoem.east}\")", "{hoem", "{home"),
        ("let a: Vec<Poss> = Vec::new(); Fail", "Poss", "Pos"),
        ("Sequence[Attack，Attack]", "，", ","),
    ] {
        assert_eq!(fixed(&mut editor, text, Value::Null), text.replace(wrong, right));
    }
    assert_eq!(fixed(&mut Editor::with(&[]), "Sequnce[Mine]", Value::Null), "Sequence[Mine]");
}

#[test]
fn a_lint_is_a_warning_that_its_fix_allows() {
    let mut editor = Editor::with(&[]);
    for (lint, marked) in [
        ("negative_count", "Sequence[A, ¦'x: Repeat(-1)< B >]"),
        ("never_runs", "Sequence[\r\n    Forever< A >,\r\n    ¦\r\n    /// Doc.\r\n    B,\r\n]"),
        ("never_ends", "Invert< ¦ReactiveSequence[Wait(1s), Wait(1s)] >"),
        ("short_timeout", "Invert< ¦Timeout(1s)< Wait(2s) > >"),
        ("unused_key", "tree T { ¦let a: u8 = 0; A }"),
        ("unused_const", "¦\nconst A: u8 = 0; B"),
        ("unused_tree", "A ¦tree T { B }"),
    ] {
        let text = marked.replace("¦\r\n    ", "").replace("¦\n", "").replace('¦', "");
        let attribute = format!("#[allow({lint})]");
        let wanted = marked.replace("¦\r", &format!("{attribute}\r")).replace("¦\n", &format!("{attribute}\n"));
        let allowed = fixed(&mut editor, &text, lint.into());
        assert_eq!(allowed, wanted.replace('¦', &format!("{attribute} ")));
        assert!(editor.type_in("a.bt", &text).iter().all(|found| found["severity"] == 2));
        assert!(editor.type_in("a.bt", &allowed).iter().all(|found| found["code"] != lint && found["severity"] == 2));
    }
}

#[test]
fn the_nearest_dictionary_is_followed_as_it_comes_breaks_and_changes() {
    let mut editor = Editor::with(&[("ai/b.bt", "")]);
    assert_eq!(messages(&editor.type_in("ai/a.bt", "Flee")), "");
    // As a program does that replaces it in one step, so that no half of it is seen.
    let mut replace = |name: &str, text: &str| {
        editor.save("new", text);
        std::fs::rename(editor.folder.path().join("new"), editor.folder.path().join(name)).unwrap();
        next_messages(&mut editor, "ai/a.bt")
    };
    assert!(replace("bt-dictionary.json", DICTIONARY).starts_with("the dictionary has no node `Flee`"));
    assert!(replace("bt-dictionary.json", "{\n\"bt_").contains("json` is not used: this is not a valid dictionary"));
    assert_eq!(replace("ai/bt-dictionary.json", &DICTIONARY.replace("Attack", "Flee")), "");
}

#[test]
fn options_name_the_dictionary_and_the_root() {
    let files = [("game.json", DICTIONARY), ("b.bt", "Fail"), ("mods/a.bt", "")];
    let mut editor = Editor::with_options(&files, &["-d", "game.json", "--root", "mods"]);
    assert!(messages(&editor.type_in("mods/a.bt", "Flee")).contains("no node `Flee`"));
    editor.type_in("b.bt", "Fail");
    assert!(messages(&editor.type_in("mods/a.bt", "include \"../b.bt\"")).contains("outside the script's root"));
    assert!(messages(&Editor::with_options(&[], &["-d", "gone.json"]).type_in("a.bt", "A")).contains("gone.json"));
}

#[test]
fn an_included_file_is_followed_whether_it_is_open_or_only_saved() {
    let mut editor = Editor::with(&[("lib/b.bt", "include \"c.bt\""), ("lib/c.bt", "\nWait(5)")]);
    let found = editor.type_in("ai/a.bt", "// é\ninclude \"../lib/b.bt\"");
    assert!(messages(&found).starts_with("c.bt:2: `Wait(5)` has no unit"), "{found:?}");
    assert_eq!(editor.covered("ai/a.bt", &found[0]["range"]), "\"../lib/b.bt\"");
    assert_eq!(editor.covered("lib/c.bt", &found[0]["relatedInformation"][0]["location"]["range"]), "5");

    std::fs::remove_file(editor.folder.path().join("lib/c.bt")).unwrap();
    assert!(next_messages(&mut editor, "ai/a.bt").contains("cannot include `c.bt`"));
    let file = json!({ "uri": editor.uri("lib/c.bt"), "version": 0, "languageId": "bt", "text": "Fail" });
    editor.client.notify("textDocument/didOpen", json!({ "textDocument": file }));
    assert_eq!(next_messages(&mut editor, "ai/a.bt"), "");
    editor.client.notify("textDocument/didClose", json!({ "textDocument": file }));
    assert!(next_messages(&mut editor, "ai/a.bt").contains("cannot include `c.bt`"));
}
