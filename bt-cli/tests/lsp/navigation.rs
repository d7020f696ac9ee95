//! Go to definition, references and renaming.

use serde_json::{Value, json};

use crate::{Editor, WITH_DICTIONARY, bytes};

/// Each location as its file, and the rest of the line from there.
fn shown(editor: &Editor, locations: &Value) -> Vec<String> {
    let show = |location: &Value| {
        let name = editor.name(location["uri"].as_str().unwrap());
        let text = editor.text(&name);
        format!("{name} {}", text[bytes(&text, &location["range"]).start..].lines().next().unwrap())
    };
    locations.as_array().into_iter().flatten().map(show).collect()
}

#[test]
fn a_definition_is_found_by_the_scopes_of_the_language() {
    let lib = ("lib.bt", "/* 😀 */ const LOW: u32 = 3;\ntree Heal(by: u32) { Fail }");
    let mut editor = Editor::with(&[WITH_DICTIONARY, lib, ("outer.bt", "let mine: u8 = 0;\ninclude \"a.bt\"")]);
    for (marked, wanted) in [
        ("include \"li¦b.bt\"", "lib.bt /* 😀"),
        ("include \"lib.bt\" He¦al(1)", "lib.bt Heal(by"),
        ("include \"lib.bt\" Heal(b¦y: 1)", "lib.bt by: u32"),
        ("include \"lib.bt\" S[Heal(LOW¦", "lib.bt LOW"),
        ("let k: u8 = 0; With(let k: u16 = k)< Check(¦k) >", "a.bt k: u16"),
        ("let k: u8 = 0; With(let k: u16 = ¦k)< Fail >", "a.bt k: u8"),
        ("let k: u8 = 0; tree Main { Check(¦k) }", "a.bt k: u8"),
        ("alias Go = Attack; G¦o", "a.bt Go = "),
        ("Check(ho¦me)", "bt-dictionary.json { \"name\": \"home\""),
        ("h¦p", "bt-dictionary.json { \"id\": \"hp\""),
        ("Check(mi¦ne)", "outer.bt mine"),
    ] {
        editor.type_in("a.bt", marked);
        let found = editor.ask("definition", json!({}));
        assert!(matches!(&shown(&editor, &found)[..], [only] if only.starts_with(wanted)), "{marked}: {found}");
    }
    for marked in ["Wa¦it(1s)", "let k: u8 = 0; tree T { Check(¦k) } Fail", "tree T { Check(¦A) } const A: u8 = 0; B"]
    {
        editor.type_in("a.bt", marked);
        let found = editor.ask("definition", json!({}));
        assert_eq!(shown(&editor, &found), [""; 0], "{marked}");
    }
}

/// Each file that changes, with its new text, or else why none does.
fn renamed(editor: &mut Editor, name: &str, marked: &str, new_name: &str) -> Result<Vec<String>, String> {
    editor.type_in(name, marked);
    let edit = editor.ask("rename", json!({ "newName": new_name }));
    let changes = edit["changes"].as_object().ok_or_else(|| edit.to_string())?;
    Ok(changes.iter().map(|(uri, edits)| editor.edited(&editor.name(uri), edits)).collect())
}

#[test]
fn a_rename_changes_each_use_and_nothing_else() {
    let mut editor = Editor::with(&[]);
    // `§` is the name that changes.
    for (old, new, pattern) in [
        ("k", "钥", r#"let ¦§: u8 = 0; S[Log("😀{§:?} {{k}} \u{6b} k {a[§]}"), #[disabled] A(k: a.k + §, => §), k]"#),
        ("k", "j", "let k: u8 = 0; S[With(let ¦§: u8 = k)< A(§) >, A(k), A(l.any(|k| k))]"),
        ("k", "j", "tree T(¦§: u8) { A(k: §) } alias U = T; S[T(§: k), U(§: 1)]"),
        ("k", "j", "tree A { global ¦§: u8; B(§) } tree C { global §: u8; B(§) } B(k)"),
        ("k", "j", "tree A { B(¦§) } S[B(§), Subtree< A >]"),
        ("N", "MAX", r#"const §: usize = 1; let a: [u8; §] = [0; §]; S[Log("{§}"), A(m::N, ¦§), N]"#),
        ("T", "Rest", "tree § { Fail } alias U = §; S[Subtree< ¦§ >, m::§, A(T)]"),
        ("U", "Go", "alias § = Wait; tree T { ¦§(1s) }"),
    ] {
        let wanted = pattern.replace('§', new).replace('¦', "");
        assert_eq!(renamed(&mut editor, "a.bt", &pattern.replace('§', old), new), Ok(vec![wanted]));
    }
}

#[test]
fn a_rename_reaches_every_file_that_shares_the_name() {
    let files = [
        ("b.bt", "include \"lib/moves.bt\"\r\nSubtree< Rest >"),
        ("lib/moves.bt", "tree Rest { Fail }"),
        ("other.bt", "include \"lib/part.bt\" tree Rest { Fail } let n: u8 = 1;"),
        ("lib/part.bt", "Check(n > 0)"),
    ];
    let mut editor = Editor::with(&files);
    let changed = renamed(&mut editor, "a.bt", "include \"lib/moves.bt\" Re¦st", "Nap").unwrap();
    let wanted = ["include \"lib/moves.bt\" Nap", "include \"lib/moves.bt\"\r\nSubtree< Nap >", "tree Nap { Fail }"];
    assert_eq!(changed, wanted);
    let uses = editor.ask("references", json!({ "context": { "includeDeclaration": false } }));
    assert_eq!(shown(&editor, &uses), ["a.bt Rest", "b.bt Rest >"]);

    let changed = renamed(&mut editor, "a.bt", "let ¦n: u8 = 0; include \"lib/part.bt\"", "m").unwrap();
    assert!(
        changed.len() == 3 && changed[1] == "Check(m > 0)" && changed[2].ends_with("let m: u8 = 1;"),
        "{changed:?}"
    );

    editor.type_in("a.bt", "include \"./l¦ib/moves.bt\"");
    let range = editor.ask("prepareRename", json!({}));
    assert_eq!(editor.covered("a.bt", &range), "moves.bt");
    let steps = editor.ask("rename", json!({ "newName": "走.bt" }))["documentChanges"].take();
    assert_eq!(editor.edited("a.bt", &steps[0]["edits"]), "include \"./lib/走.bt\"");
    assert_eq!(editor.edited("b.bt", &steps[1]["edits"]), "include \"lib/走.bt\"\r\nSubtree< Rest >");
    let (old, new) = (editor.uri("lib/moves.bt"), editor.uri("lib/%E8%B5%B0.bt"));
    assert_eq!(steps[2], json!({ "kind": "rename", "oldUri": old, "newUri": new }));
}

#[test]
fn a_rename_that_would_change_the_meaning_is_refused() {
    let mut editor = Editor::with(&[WITH_DICTIONARY, ("b.bt", "Fail"), ("c.bt", "")]);
    for (marked, new_name, cause) in [
        ("let ¦k: u32 = 0; Check(k < hp)", "hp", "already means something else"),
        ("let ¦k: u8 = 0; let j: u8 = 0; Fail", "j", "declared twice"),
        ("let ¦k: u8 = 0; Fail", "K", "cannot be a key's name"),
        ("let ¦k: u8 = 0; Fail", "a b", "cannot be a name"),
        ("const ¦K: u8 = 0; Fail", "k", "cannot be a constant's name"),
        ("tree ¦T { Fail } Attack", "Attack", "already means something else"),
        ("tree ¦T { Fail }", "Wait", "is a built-in node"),
        ("Check(¦hp > 0)", "life", "belongs to the program"),
        ("global ¦alarm: bool; Fail", "bell", "belongs to the program"),
        ("¦Attack", "Hit", "belongs to the program"),
        ("¦Fail", "No", "is built in"),
        ("let ¦k: u8 = 0; S[1 + k]", "j", "cannot be read in full"),
        ("include \"¦b.bt\"", "c.bt", "there is a file"),
        ("include \"¦b.bt\"", "../d.bt", "cannot be a file's name"),
    ] {
        let refusal = renamed(&mut editor, "a.bt", marked, new_name);
        assert!(refusal.as_ref().is_err_and(|said| said.contains(cause)), "{marked}: {refusal:?}");
    }
}
