//! No editor's file panics the loader or the interpreter, and what loads converts to text and back as the same tree.
//!
//! An input that starts with `//` is tree text, which is converted to an editor's files and back.

#![no_main]

use std::path::Path;
use std::time::Duration;

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_formats::{Format, behavior3, detect};
use bt_lang::analysis::{self, Program};
use bt_lang::ast::Body;
use bt_lang::source::{self, Sources};
use bt_lang::{Errors, parse, print};
use bt_script::behavior3::{Value, Values};
use bt_script::{Loader, Script, dictionary};
use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::{Value as Json, json};

#[derive(Blackboard)]
struct Keys {
    hp: f32,
    target: Option<u32>,
    seen: Vec<u8>,
    name: String,
}

#[action]
fn find(radius: f32, among: &[u8], found: &mut Option<u32>) {
    *found = among.first().map(|&id| id.into()).filter(|_| radius > 1.0);
}

dictionary! { Game { includes: [Values], nodes: [find], types: [Value], context: [Clock, RandomBits, Logger] } }

/// Each node's name, children, inputs and outputs, and then its arguments.
const SHAPES: &str = "Sequence 300, Selector 200, Parallel 200, Race 200, IfElse 300, Watchdog 300, Once 100, Not 100, \
    IfElse 200, AlwaysFail 200, go-to 011 max-hp, \
    Repeat 110 count, Loop 210 count, RepeatUntilSuccess 110 maxLoop, Timeout 110 time, Delay 110 delay, \
    Listen 112 event, Assert 100 message, ForEach 112, Filter 112, Wait 010 time random, WaitForCount 000 tick, \
    Check 000 value, Cmp 010 value gt, IsNull 010, NotNull 010, Includes 020, Let 011 value, Clear 001, \
    Calculate 001 value, GetField 021 field, SetField 030 field value, Index 021 index, RandomIndex 012, Push 020, \
    Concat 021, Random 021 min max, Math 021 op, Now 001, Log 010 message, find 021 radius, \
    Not 200, Switch 200, Case 200, AlwaysRunning 100, WaitForEvent 000 event, ListenTree 100 builtin, r#find 021";

const VARIABLES: [&str; 12] = ["a", "b", "", "hp", "target", "seen", "name", "Big", "big", "_", "type", "$x"];

/// Pieces of expressions, of both runtimes.
const WORDS: &str = "a hp target seen name nil 0.3 2 'a' and or not ~= == < ^ // % # - ( ) .x [0] math.floor( && ? : \
    math.max( , ! ~ >> >= || null true 1e40 0x1f .length [ ] + /";

/// Changed bytes are seldom valid JSON, so the same bytes also choose the parts of a file that is.
fn node(choices: &mut Unstructured<'_>, depth: usize) -> Result<Json> {
    let mut shape = choices.choose(&Vec::from_iter(SHAPES.split(", ")))?.split(' ');
    let name = shape.next();
    let counts = Vec::from_iter(shape.next().unwrap_or_default().bytes().map(|digit| digit - b'0'));
    let mut variables = |count| (0..count).map(|_| choices.choose(&VARIABLES).copied()).collect::<Result<Vec<_>>>();
    let mut built = json!({"name": name, "input": variables(counts[1])?, "output": variables(counts[2])?});
    for arg in shape {
        let values =
            json!([2, 0.5, -1, 1e300, "max", "a", "hp > 1 ? a[0] : seen.length", [1, 2], {"a": 1}, true, null]);
        built["args"][arg] = match values.get(choices.int_in_range(0..=15)?) {
            Some(value) => value.clone(),
            None if choices.ratio(2, 3)? => expression(choices)?.into(),
            None => choices.arbitrary::<&str>()?.into(),
        };
    }
    let child = |_| if depth < 4 { node(choices, depth + 1) } else { Ok(json!({"name": "JustSuccess"})) };
    built["children"] = (0..counts[0]).map(child).collect::<Result<_>>()?;
    Ok(built)
}

fn expression(choices: &mut Unstructured<'_>) -> Result<String> {
    let words = Vec::from_iter(WORDS.split(' '));
    let chosen = (0..choices.int_in_range(1..=9)?).map(|_| choices.choose(&words).copied());
    Ok(chosen.collect::<Result<Vec<_>>>()?.join(" "))
}

/// Reads `file`, whose subtrees are among `others`, by their names.
fn read(file: &str, others: &[(String, String)], errors: &mut Errors) -> Body {
    let mut sources = Sources::default();
    let number = sources.add("fuzz.json", file);
    let find = &mut |path: &Path| Ok(others.iter().find(|(name, _)| path == name).ok_or("absent")?.1.clone());
    let (body, remarks) = behavior3::read_with_remarks(number, None, find, &mut sources, errors);
    assert!(remarks.iter().all(|remark| sources.place(remark.span).is_some()));
    body
}

/// Whatever loads is the same tree after it has been an editor's file, or a folder of them.
fn convert(text: &str) {
    let mut errors = Errors::default();
    let tree = parse::text(text, 1, &mut errors);
    let mut folder = behavior3::write_folder(&tree, "fuzz", None, &mut errors);
    folder.push((String::new(), behavior3::write(&tree, "fuzz", None, &mut errors)));
    for (_, file) in &folder {
        let again = read(file, &folder, &mut errors);
        assert!(again == tree && errors.is_empty(), "{text}\n{}\n{errors:?}", print::body(&again));
    }
}

/// After each `---` line comes another file: `1.json`, `2.json` and so on.
fn check(files: &str) {
    let mut files = files.split("\n---\n");
    let file = files.next().unwrap_or_default();
    if let Err(error) = Loader::new().check_text("fuzz.json", file) {
        assert!(!error.to_string().is_empty());
    }
    let others = Vec::from_iter(files.zip(1..).map(|(text, number)| (format!("{number}.json"), text.into())));
    analysis::script(read(file, &others, &mut Errors::default()), "fuzz", &Program::default());

    let Ok(script) = Script::<Keys, Game>::parse("fuzz.json", file) else { return };
    let text = script.to_string();
    assert_eq!(Script::<Keys, Game>::parse("fuzz.bt", &text).expect(&text).to_string(), text);
    convert(&text);

    let mut keys = Keys { hp: 2.5, target: None, seen: vec![1, 2], name: "a".into() };
    let (mut agent, mut cx) = (script.instance(), TestContext::new(1));
    for _ in 0..4 {
        agent.tick(&mut keys, &mut cx);
        cx.advance(Duration::from_secs(1));
    }
    agent.reset(&mut keys, &mut cx);
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match source::decode(bytes) {
        Ok(text) if text.starts_with('{') => check(&text),
        Ok(text) if text.starts_with("//") => {
            if Script::<Keys, Game>::parse("fuzz.bt", &text).is_ok() && detect(&text) == Format::Bt {
                convert(&text);
            }
        }
        _ => node(&mut Unstructured::new(bytes), 0).iter().for_each(|root| check(&json!({"root": root}).to_string())),
    }
});
