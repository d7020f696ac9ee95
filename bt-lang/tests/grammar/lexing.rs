//! Text to tokens and literals.

use bt_lang::expr::Expr;
use bt_lang::literal::{Literal, duration_text};
use bt_lang::token::Span;
use bt_lang::{Errors, lex};

use crate::read;

fn cut(text: &str) -> Vec<String> {
    let mut errors = Errors::default();
    let tokens = lex::lex(text, 1, &mut errors).unwrap().tokens;
    assert!(errors.is_empty() && tokens.iter().all(|token| text[token.span.range()].ends_with(token.text.as_str())));
    tokens.into_iter().map(|token| token.text.to_string()).collect()
}

#[test]
fn text_is_cut_where_rustc_cuts_it() {
    assert_eq!(cut("1..2 1.5s 1e-3 2.max"), ["1", ".", ".", "2", "1.5s", "1e-3", "2", ".", "max"]);
    assert_eq!(cut("'a 'b' r#type 攻击"), ["'a", "'b'", "r#type", "攻击"]);
    assert_eq!(cut(r##""a\"]" r#"b"c"#"##), [r#""a\"]""#, r##"r#"b"c"#"##]);
    assert_eq!(cut("a /* /* ] */ */ b // )\n/// doc"), ["a", "b", " doc"]);
}

#[test]
fn what_is_left_open_is_reported_where_it_starts() {
    assert_eq!(read("Sequence[A, B").1, ["[: this `[` is never closed"]);
    for (text, start) in [("Log(\"hi)", "\""), ("A /* B", "/*"), ("A(]", "(")] {
        let errors = read(text).1;
        assert!(errors.len() == 1 && errors[0].starts_with(start), "{errors:?}");
    }
}

#[test]
fn full_width_punctuation_is_one_error_each() {
    assert_eq!(read("Sequence[A，B]").1, ["，: `，` is full-width or typographic punctuation"]);
}

#[test]
fn durations_print_as_they_parse() {
    for (text, micros) in [("250us", 250), ("500ms", 500_000), ("1.5s", 1_500_000), ("2min", 120_000_000), ("0s", 0)] {
        assert_eq!((Literal::parse(text), duration_text(micros).as_str()), (Ok(Literal::Duration(micros)), text));
    }
    for text in ["5sec", "99999999999999999999h", "0x"] {
        assert!(Literal::parse(text).is_err(), "{text}");
    }
}

#[test]
fn keys_are_the_lone_names_that_nothing_binds() {
    let keys = |text| {
        let expr = Expr::from_text(text, Span::default()).unwrap();
        expr.key_positions().into_iter().map(|at| expr.0[at].text.as_str()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(keys("a.b + f(c) * m::d - MAX + n!(e) + g as f32 + h..i"), "a c e g h i");
    assert_eq!(keys("f(&a as &[u8]) * b as"), "a b");
    assert_eq!(keys("a.iter().any(|x| x > b) || c"), "a b c");
    assert_eq!(keys("match a { Some(x) if x > b => x, None => c }"), "a b c");
    assert_eq!(keys("matches!(a, Some(x) if x > b)"), "a b");
    assert_eq!(keys("Point { x: a, y }.sum::<u8>()"), "a y");
}
