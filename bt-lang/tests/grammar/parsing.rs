//! Recovery from mistakes, limits, and the printer.

use bt_lang::limits::{MAX_DEPTH, MAX_ERRORS};
use bt_lang::module::{Module, Roots};
use bt_lang::{Errors, catalogue, cfg, print};

use crate::read;

/// The root's children, with `?` for each that could not be read, and the number of mistakes.
fn children(text: &str) -> (String, usize) {
    let (body, errors) = read(text);
    let names = body
        .root
        .unwrap()
        .children
        .into_iter()
        .map(|child| if child.broken { "?".into() } else { child.path.text().into_owned() });
    (names.collect::<Vec<_>>().join(" "), errors.len())
}

#[test]
fn one_mistake_is_one_error_and_the_siblings_are_still_read() {
    for (text, read) in [
        ("S[A B, C]", "A B C"),
        ("S[A; B]", "A B"),
        ("S[A< B, C]", "A C"),
        ("S[A, 12, C]", "A ? C"),
        ("S[A(x = 1), C]", "? C"),
        ("S[A< B >(1), C]", "? C"),
        ("S[A >, C]", "? C"),
        ("S[A(2 s), C]", "? C"),
        ("S[A(/// Speed.\n2), C]", "? C"),
    ] {
        assert_eq!(children(text), (read.into(), 1), "{text}");
    }
}

#[test]
fn a_broken_header_leaves_the_next_tree_readable() {
    let (body, errors) = read("tree A(x) { B } tree C { D }");
    assert_eq!((body.trees().count(), errors), (2, vec!["x: `x` needs a type".into()]));
}

#[test]
fn limits_are_errors() {
    let nested = |levels| format!("{}A{}", "Invert<".repeat(levels - 1), ">".repeat(levels - 1));
    assert_eq!(read(&nested(MAX_DEPTH)).1, [""; 0]);
    for text in [nested(MAX_DEPTH + 1), nested(20_000), "[".repeat(100_000)] {
        let errors = read(&text).1;
        assert!(errors.len() == 1 && errors[0].contains("limit"), "{errors:?}");
    }
    assert_eq!(read(&format!("S[{}]", "1, ".repeat(1000))).1.len(), MAX_ERRORS);
}

#[test]
fn printing_then_parsing_changes_nothing() {
    let declarations = r#"
        /// Doc.
        #[derive(Clone)]
        pub(crate) tree A<T: Copy, const N: usize> for Keys<'_, T> in Cx<'_> where T: Eq {
            let x: Vec<Vec<u8>> = Vec::new(); global y: bool; alias 序列 = Sequence; include "a \"b\".bt";
            序列[
                /// Doc.
                #[disabled] a::B::<Vec<u8>>(1, -x, c: !y && x[0] <= -2, => x.0, d => y){ r#Wait },
                With(let z: u8 = x?)[Check(x.iter().any(|e| *e > 1 - -1) || a < b >> 2)],
            ]
        }
        tree B(/** b */ a: &mut u8, b: f32 = 1.0) { Succeed }"#;
    for text in catalogue::rows().map(|row| row.example).chain([declarations]) {
        let (body, errors) = read(text);
        assert_eq!(errors, [""; 0], "{text}");
        let printed = print::body(&body);
        assert_eq!(read(&printed), (body, vec![]), "{printed}");
    }
}

#[test]
fn a_deadline_unit_may_stand_in_a_cfg_attr() {
    for (is_on, unit) in [(true, Some(1000)), (false, None)] {
        let (mut body, _) = read("#[cfg_attr(small, bt(deadline_unit = 1ms))] tree Nap { Wait(1s) }");
        let mut errors = Errors::default();
        cfg::configure(&mut body, &mut |_| is_on, &mut errors);
        assert!(errors.is_empty());
        assert_eq!(body.trees().next().unwrap().deadline_unit, unit);
    }
}

#[test]
fn trees_that_a_constant_in_a_message_tells_apart_are_not_one() {
    let is_accepted = |second: u8| {
        let owner =
            |name, at| format!(r#"tree {name} {{ const AT: usize = {at}; tree Tell {{ Log("{{seen[AT]}}") }} Fail }}"#);
        let (body, _) = read(&format!("{} {} Fail", owner("One", 0), owner("Other", second)));
        let mut errors = Errors::default();
        Module::build(body, Roots::Main { name: None, may_be_library: false }, &mut errors);
        errors.is_empty()
    };
    assert!(is_accepted(0));
    assert!(!is_accepted(1));
}
