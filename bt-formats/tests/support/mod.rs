//! Shorthands for the tests of AkiBTDSL.

use bt_formats::aki;
use bt_lang::ast::Body;
use bt_lang::manifest::Manifest;
use bt_lang::{Errors, lower, parse, print};

/// Each mistake as `guilty text | message | help`.
pub fn described(text: &str, errors: Errors) -> Vec<String> {
    let described = |error: bt_lang::Error| {
        format!("{} | {} | {}", &text[error.span.range()], error.message, error.help.unwrap_or_default())
    };
    errors.into_sorted().into_iter().map(described).collect()
}

pub fn parsed(text: &str) -> Body {
    let mut errors = Errors::default();
    let body = parse::text(text, 1, &mut errors);
    assert_eq!(described(text, errors), [""; 0]);
    body
}

/// Checks that `script` reads as `tree`, which lowers, prints and is written back without loss.
#[track_caller]
pub fn reads_as(script: &str, manifest: Option<&Manifest>, tree: &str) {
    let mut errors = Errors::default();
    let body = aki::read(script, 1, manifest, &mut errors);
    lower::tree(&body, None, &mut errors);
    let written = aki::write(&body, manifest, &mut errors);
    assert_eq!(described(script, errors), [""; 0]);
    assert_eq!(print::body(&body), print::body(&parsed(tree)));
    assert_eq!(body, parsed(tree));
    assert_eq!(aki::read(&written, 1, manifest, &mut Errors::default()), body, "{written}");
}

#[track_caller]
pub fn refused(script: &str, manifest: Option<&Manifest>, wanted: &str) {
    let mut errors = Errors::default();
    aki::read(script, 1, manifest, &mut errors);
    let found = described(script, errors);
    assert!(found.len() == 1 && found[0].contains(wanted), "{found:?}");
}
