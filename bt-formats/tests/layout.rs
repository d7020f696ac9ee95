//! The formatter.

use bt_formats::layout;
use bt_lang::{Errors, lex, parse, print};

type Formatter = fn(&str, u32, &mut Errors) -> Option<String>;

/// Formats `text`, and checks that formatting again changes nothing.
#[track_caller]
fn stable(format: Formatter, text: &str) -> String {
    let mut errors = Errors::default();
    let once = format(text, 1, &mut errors).unwrap_or_else(|| panic!("{errors:?} in\n{text}"));
    assert_eq!(format(&once, 1, &mut errors).as_ref(), Some(&once), "from\n{text}");
    once
}

const SAMPLE: &str = r#"
/// Shots.
let shots: u8 = 0; global alarm: Option<Vec<u8>>; alias 序列 = ::ai::Chain::<u8>; include "a.bt";
/// Chases.
#[derive(Clone)] pub(crate) tree Chase<T: Copy>(
/// Who.
prey: T, speed: f32 = 4.0) in World where T: Eq { let n: u8 = 1; Timeout(5s)< MoveTo(speed * -1.5, => at.x) > }
tree Empty {}
ReactiveSwitch[Case[NotNull(target), Sequence[Aim, Fire]], #[disabled] Idle,
/// Waits.
With(let a: u8 = b?)< Sequence[Listen::<Hit>(=> hit)< Log("a // b") >, Check(xs.iter().any(|x| *x < 3 && !y))] >,
Selector[AnActionWithAVeryLongName(first_port: 1), AnActionWithAVeryLongName(first_port: 2), AndOneMore]]
"#;

#[test]
fn it_has_the_printers_layout() {
    let printed = |text| print::body(&parse::text(text, 1, &mut Errors::default()));
    assert_eq!(stable(layout::script, SAMPLE), printed(SAMPLE));
    for length in 70..100 {
        let text = format!("Selector[Invert< Repeat(2)< {} > >, Sequence[{0}, B]]", "A".repeat(length));
        assert_eq!(stable(layout::script, &text), print::body(&parse::text(&text, 1, &mut Errors::default())));
    }
}

#[test]
fn comments_and_blank_lines_stay_where_they_were() {
    let text = "// head\n\n\nlet a:u8=1; // after\nFallback{ // opens\n\n A /* of A */,\n\n\n// of B\n/* too */ B[ // gone\n],\n// last\n} // closes\n// tail";
    let wanted = "// head\n\nlet a: u8 = 1; // after\n\nFallback[ // opens\n    A, /* of A */\n\n    // of B\n    /* too */\n    B, // gone\n    // last\n] // closes\n\n// tail\n";
    assert_eq!(stable(layout::script, text), wanted);
}

#[test]
fn arguments_with_comments_keep_their_lines() {
    let text = "Sequence[\nGo(\n  1, // fast\n  \"two\n lines\",\n),\n]";
    assert_eq!(
        stable(layout::script, text),
        "Sequence[\n    Go(\n      1, // fast\n      \"two\n lines\",\n    ),\n]\n"
    );
}

#[test]
fn a_tree_that_is_one_include_takes_one_line() {
    let line = r#"bt! { pub tree Boss for Keys { include "boss.bt" } }"#;
    assert_eq!(stable(layout::rust, line), line);
    assert_eq!(stable(layout::script, "tree A {\ninclude \"a\";\n}"), "tree A { include \"a\" }\n");
    let commented = "tree A {\n    include \"a\"; // why\n}\n";
    assert_eq!(stable(layout::script, commented), commented);
    assert_eq!(stable(layout::script, &format!("tree A {{ include {:?} }}", "a".repeat(90))).lines().count(), 3);
}

#[test]
fn comments_anywhere_survive() {
    let tokens = lex::lex(SAMPLE, 1, &mut Errors::default()).unwrap().tokens;
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..300 {
        let mut text = String::new();
        let mut at = 0;
        let mut count = 0;
        let rate = random.usize(3..40);
        for token in &tokens {
            let start = token.span.range().start;
            let joined = SAMPLE[..start].ends_with(|c| ":=&".contains(c));
            text.push_str(&SAMPLE[at..start]);
            while !joined && random.usize(..rate) == 0 {
                let filler = [" // ¶\n", " /* ¶ */ ", "\n/* ¶\n  */\n", "\n\n", "\n\t"][random.usize(..5)];
                count += filler.matches('¶').count();
                text.push_str(filler);
            }
            at = start;
        }
        text.push_str(&SAMPLE[at..]);
        assert_eq!(stable(layout::script, &text).matches('¶').count(), count);
    }
}

#[test]
fn only_blocks_change_in_rust() {
    let text = r#"fn  main( ) {
    let a = bt!{Sequence[A,B]} ;
    let b = bt_core::bt!( A< B > );
	let c = bt! {let n:u8=0;A};
    // bt!{ A[ B ] }
    let d = "bt!{ A[ B ] }";
    #[rustfmt::skip]
    bt!{ A[ B ] }
    #[rustfmt::skip]
    bt_core::bt!{ A[ B ] }
    macro_rules! m { ($x:tt) => { bt!{ A[ $x ] } } }
}"#;
    let wanted = text
        .replace("{Sequence[A,B]}", "{ Sequence[A, B] }")
        .replace("( A< B > )", "(A< B >)")
        .replace("{let n:u8=0;A}", "{\n\t    let n: u8 = 0;\n\n\t    A\n\t}");
    assert_eq!(stable(layout::rust, text), wanted);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(stable(layout::rust, &windows(text)), windows(&wanted));
}

#[test]
fn a_mistake_is_placed_in_the_rust_file() {
    let text = "fn f() { bt!{ A }; bt!{ Sequence[A Oops] }; }";
    let mut errors = Errors::default();
    assert_eq!(layout::rust(text, 1, &mut errors), None);
    assert_eq!(&text[errors.into_sorted()[0].span.range()], "Oops");
}

#[test]
fn a_long_attribute_does_not_break_its_node() {
    let attribute = format!("#[allow(never_runs, reason = {:?})]", "a".repeat(100));
    let wanted = format!("{attribute}\n'a: Invert< Fail >\n");
    assert_eq!(stable(layout::script, &format!("{attribute} 'a: Invert< Fail >")), wanted);
    let broken = format!("{}\nFail\n", attribute.replace(", ", ",\n    "));
    assert_eq!(stable(layout::script, &broken), broken);
}
