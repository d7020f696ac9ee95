//! A half-typed file is read to its end, and one slip is still one error.

use bt_lang::module::{Module, Roots};
use bt_lang::token::Kind;
use bt_lang::{Errors, lex, parse, print};

use crate::read;

const FILE: &str = r#"const LOW: u32 = (30 + 1) * 2;
let seen: [u8; 2] = [1, 2];

tree Main {
    Selector[
        IfElse[
            Check(hp < LOW),
            Sequence[Log("low: {hp}"), Heal(5, => hp)],
            Repeat(3)<
                Wait(seen[0].min(2))
            >,
        ],
        Timeout(2s)< Parallel[
            Log("see http://a.b"),
            Walk(
                speed: 2,
            ),
        ] >,
    ]
}

tree Heal(amount: u32, hp: &mut u32) {
    Let(hp + amount, => hp)
}
"#;

/// Each mistake that parsing and lowering find, as its offset and message.
fn mistakes(text: &str) -> Vec<(usize, String)> {
    let mut errors = Errors::default();
    let body = parse::text(text, 1, &mut errors);
    Module::build(body, Roots::Main { name: None, may_be_library: true }, &mut errors);
    errors.into_sorted().into_iter().map(|error| (error.span.range().start, error.message)).collect()
}

fn line_of(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count()
}

#[track_caller]
fn assert_one_error(text: &str, wanted: &[&str]) -> usize {
    let found = mistakes(text);
    assert!(found.len() == 1 && wanted.iter().any(|part| found[0].1.contains(part)), "{text}\n{found:?}");
    assert!(lex::lex(text, 1, &mut Errors::default()).is_none(), "{text}");
    found[0].0
}

#[test]
fn a_missing_closer_is_one_error_on_the_line_of_its_opener() {
    assert_eq!(mistakes(FILE), []);
    let mut open = Vec::new();
    for token in lex::lex(FILE, 1, &mut Errors::default()).unwrap().tokens {
        let place = token.span.range();
        if token.kind == Kind::Open {
            open.push(place.start);
        } else if token.kind == Kind::Close {
            let text = [&FILE[..place.start], &FILE[place.end..]].concat();
            let blamed = assert_one_error(&text, &["is never closed"]);
            assert_eq!(line_of(&text, blamed), line_of(&text, open.pop().unwrap()), "{text}");
            assert_eq!(read(&text).0.trees().count(), 2, "{text}");
        }
    }
}

#[test]
fn a_stray_bracket_or_character_anywhere_is_one_error() {
    for token in lex::lex(FILE, 1, &mut Errors::default()).unwrap().tokens {
        let (before, after) = FILE.split_at(token.span.range().start);
        for stray in ["(", ")", "[", "]", "{", "}", "`"] {
            assert_one_error(&[before, stray, after].concat(), &["is never closed", "closes nothing", "unexpected"]);
        }
    }
}

#[test]
fn a_lone_quote_is_blamed_on_its_own_line() {
    for (quote, _) in FILE.match_indices("\")") {
        let text = [&FILE[..quote], &FILE[quote + 1..]].concat();
        let blamed = assert_one_error(&text, &["this string is never closed"]);
        assert_eq!(line_of(&text, blamed), line_of(&text, quote));
        assert_eq!(read(&text).0.trees().count(), 2);
    }
    assert_eq!(read("S[Log(\"two\nlines\"), A(]").1, ["(: this `(` is never closed"]);
}

#[test]
fn the_lines_show_what_was_meant() {
    for (damaged, meant) in [
        ("S[\n  A(1,\n  B,\n]", "S[A(1), B]"),
        ("S[\n  T[\n    A,\n  B,\n]", "S[T[A], B]"),
        ("S[\n  A],\n  B,\n]", "S[A, B]"),
        ("S[A), B]", "S[A, B]"),
        ("S[A(1], B]", "S[A(1), B]"),
        ("tree A {\n  S[B(\ntree C { D }", "tree A { S[B] } tree C { D }"),
        ("tree A(b: u8 { C }", "tree A(b: u8) { C }"),
    ] {
        let (mut body, errors) = read(damaged);
        // The root of a file that is wholly in doubt is marked, or made up.
        body.root.take_if(|root| root.children.is_empty());
        body.root.iter_mut().for_each(|root| root.broken = false);
        assert_eq!(print::body(&body), print::body(&read(meant).0), "{damaged}");
        assert!(!errors.is_empty());
    }
}

#[test]
fn mistakes_out_of_reach_of_a_guess_are_still_reported() {
    let messages = |text| mistakes(text).into_iter().map(|(_, message)| message).collect::<Vec<_>>();
    let (unit, open) = ("`Wait(5)` has no unit", "this `(` is never closed");
    assert_eq!(messages("S[\n Wait(5),\n A,\n Check(b,\n C,\n Wait(5),\n]"), [unit, open, unit]);
    assert_eq!(messages("tree A {\n S[B\n}\ntree C { Wait(5) }"), ["this `[` is never closed", unit]);
}

#[test]
fn what_follows_a_bad_item_is_read_and_gives_no_echo() {
    for bad in [
        "let a = 1;",
        "let a: u8 = 1",
        "const",
        "let a: u8 = 1 let b: u8 = 1;",
        "pub x",
        "alias A;",
        "/// Doc.\nlet",
        "tree Half",
        "global a: u8",
    ] {
        let text = format!("{bad}\ntree Later {{ Fail }}\nSequence[Wait(1s), Subtree< Later >]");
        let (body, errors) = read(&text);
        assert_eq!((errors.len(), mistakes(&text).len()), (1, 1), "{text}\n{errors:?}");
        assert!(body.trees().any(|tree| tree.name.text == "Later"), "{text}");
        assert_eq!(body.root.unwrap().children.len(), 2, "{text}");
    }
    assert_eq!(read("A B 1 + tree C { D }").0.trees().count(), 1);
}

#[test]
fn mended_brackets_always_pair_up() {
    let pieces = ["(", ")", "[", "]", "{", "}", "\n", "\n ", "\n  ", "a,", "\""];
    let mut dice = crate::damaged_input::Dice(3);
    for _ in 0..20_000 {
        let text: String = (0..dice.below(24)).map(|_| pieces[dice.below(pieces.len())]).collect();
        let mut errors = Errors::default();
        let mended = lex::mend(&text, 1, &mut errors).unwrap();
        let again: String = mended.lexed.tokens.iter().map(|token| format!("{} ", token.text)).collect();
        assert!(lex::lex(&again, 1, &mut Errors::default()).is_some(), "{text:?} became {again:?}");
        assert_eq!(mended.doubts.is_empty(), errors.is_empty(), "{text:?}");
    }
}
