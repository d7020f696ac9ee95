//! Completion, hover, the outline and formatting.

use serde_json::{Value, json};

use crate::{Editor, WITH_DICTIONARY};

fn items(editor: &mut Editor, marked: &str) -> Vec<Value> {
    editor.type_in("a.bt", marked);
    serde_json::from_value(editor.ask("completion", json!({}))).unwrap()
}

#[test]
fn completion_offers_what_fits_the_place_even_in_a_half_typed_file() {
    let mut editor = Editor::with(&[WITH_DICTIONARY, ("lib/moves.bt", "const FAR: u8 = 9; tree Rest { Fail }")]);
    for (marked, offered, withheld) in [
        ("¦", "tree Sequence Attack", "home"),
        ("Sequence[Att¦", "Attack Fallback aki::Sequence", "let home"),
        ("Sequence[\n  Wait(1s,\n  ¦\n]", "Attack", "home"),
        ("Sequence[\n  Log(\"a),\n  ¦,\n  Log(\"b\"),\n]", "Attack", "home"),
        ("Sequence[Fail), Invert< ¦ >]", "Attack", "tree"),
        ("let a = 1;\nlet b: u8 = 1\nlet c: u8 = 1;\nSequence[Check(¦", "c hp cx Mood::Calm", "Attack"),
        ("let a: u8 = 1\nSequence[¦]", "Attack", "hp"),
        ("Sequence[aki::¦]", "Sequence", "Attack aki::Sequence"),
        ("Attack(¦)", "power: dealt_=> hp", "Wait"),
        ("Attack(power: 1, ¦)", "dealt_=>", "power:"),
        ("Attack(dealt => ¦)", "hp", "true"),
        ("alias Again = Repeat; Again(¦)< Fail >", "count: burst:", "power:"),
        ("Listen::<Pos>(¦)< Fail >", "is: key_=>", ""),
        ("Log(\"\", level: ¦)", "Warn", "hp"),
        ("Log(\"a {¦}\")", "hp", "true"),
        ("Log(\"a {home.¦\")", "east", "hp"),
        ("Check(path[hp + 1].¦)", "east length", "hp"),
        ("Check(cx.¦", "hour agent", "at"),
        ("Check(cx.agent.at.¦)", "east", "hour"),
        ("Check(a == Mood::¦)", "Calm", "hp"),
        ("With(let spot: Pos = home)< Check(spot.¦) >", "east", ""),
        ("Sequence[With(let spot: Pos = home)< Fail >, Check(¦)]", "home", "spot"),
        ("include \"lib/moves.bt\"\nSubtree< ¦ >", "Rest", "Attack"),
        ("include \"lib/moves.bt\"\ntree A(x: u8) { Check(¦\n}\ntree B(y: u8) { Fail }", "x FAR", "y"),
        ("tree Heal(amount: u8, to: &mut u8) { Fail }\nHeal(¦", "amount: to_=>", "amount"),
        ("include \"¦\"", "lib/", "a.bt bt-dictionary.json"),
        ("include \"lib/mo¦", "moves.bt", ""),
        ("let a: ¦", "Pos u8", "Attack"),
        ("tree A(b: u8 = 1, c: ¦) { Fail }", "Pos", "true"),
        ("global ¦", "alarm", "hp"),
        ("#[allow(¦)] Fail", "never_runs", "hp"),
        ("Fail // ¦", "", "Attack"),
        ("Wait(1¦)", "", "hp"),
    ] {
        let items = items(&mut editor, marked);
        let labels: Vec<String> = items.iter().map(|it| it["label"].as_str().unwrap().replace(" =>", "_=>")).collect();
        let has = |label: &str| labels.iter().any(|own| own == label);
        // The dictionary has a node `hp` too.
        let is_withheld = |label| !has(label) || (label == "hp" && has("Attack"));
        assert!(offered.split_whitespace().all(has), "{marked}: {labels:?}");
        assert!(withheld.split_whitespace().all(is_withheld), "{marked}: {labels:?}");
    }
}

#[test]
fn a_completion_replaces_the_word_at_the_cursor() {
    let mut editor = Editor::with(&[WITH_DICTIONARY]);
    for (marked, label, wanted) in [
        ("S[Log(\"😀\"), At¦tk]", "Attack", "S[Log(\"😀\"), Attack]"),
        ("\u{feff}Attack(¦)", "power:", "\u{feff}Attack(power: )"),
        ("Attack(\r\npo¦: 1)", "power", "Attack(\r\npower: 1)"),
    ] {
        let item = items(&mut editor, marked).into_iter().find(|item| item["label"] == label).unwrap();
        assert_eq!(editor.edited("a.bt", &json!([item["textEdit"]])), wanted);
    }
}

#[test]
fn hover_describes_each_kind_of_name() {
    let mut editor = Editor::with(&[WITH_DICTIONARY]);
    for (marked, word, kind, wanted) in [
        ("Fall¦back[Fail]", "Fallback", "markdown", "`Selector[..]`"),
        ("Repeat(bu¦rst: true)< Fail >", "burst", "plaintext", "burst: true or false"),
        ("¦Attack", "Attack", "plaintext", "Action Attack(power: u32 = 1, dealt => u32 = default)\n\nHits ![once](x)."),
        ("Attack(pow¦er: 2)", "power", "plaintext", "power: u32 = 1\n\nHow hard."),
        ("Check(h¦p > 0)", "hp", "plaintext", "hp: u32"),
        ("Check(home.ea¦st > 0.0)", "east", "plaintext", "east: f32"),
        ("Check(cx.ho¦ur > 0)", "hour", "plaintext", "cx.hour: u8"),
        ("/// Mine.\nlet hp: u8 = 2; Log(\"é{h¦p}\")", "hp", "plaintext", "let hp: u8 = 2\n\nMine."),
        ("tree 治(a: u8) { Fail } S[¦治(1)", "治", "plaintext", "tree 治(a: u8)"),
    ] {
        editor.type_in("a.bt", marked);
        let hover = editor.ask("hover", json!({}));
        assert!(hover["contents"]["value"].as_str().is_some_and(|text| text.starts_with(wanted)), "{marked}: {hover}");
        assert!(hover["contents"]["kind"] == kind && editor.covered("a.bt", &hover["range"]) == word, "{hover}");
    }
    editor.type_in("a.bt", "Unkn¦own");
    assert_eq!(editor.ask("hover", json!({})), Value::Null);
}

#[test]
fn the_outline_has_declarations_roots_and_labels() {
    fn names(symbols: &Value) -> String {
        let name = |symbol: &Value| format!("{}{}", symbol["name"].as_str().unwrap(), names(&symbol["children"]));
        let names: Vec<String> = symbols.as_array().into_iter().flatten().map(name).collect();
        if names.is_empty() { String::new() } else { format!("({})", names.join(" ")) }
    }
    let mut editor = Editor::with(&[]);
    editor.type_in(
        "a.bt",
        "include \"b.bt\"\nconst A: u8 = 1;\ntree T {\n  let k: u8 = 0;\n  S['x: S['y: B], C(\n}\nRoot",
    );
    assert_eq!(names(&editor.ask("documentSymbol", json!({}))), "(b.bt A T(k S('x 'y)) Root)");
}

#[test]
fn formatting_keeps_the_mark_and_the_endings_and_spares_a_file_with_a_mistake() {
    let mut editor = Editor::with(&[]);
    let options = json!({ "options": { "tabSize": 2, "insertSpaces": true } });
    editor.type_in("a.bt", "\u{feff}序列{A, // 😀\r\nB}");
    let edits = editor.ask("formatting", options.clone());
    assert_eq!(editor.edited("a.bt", &edits), "\u{feff}序列[\r\n    A, // 😀\r\n    B,\r\n]\r\n");
    editor.type_in("a.bt", "S[A,   B(]");
    assert_eq!(editor.ask("formatting", options), Value::Null);
}
