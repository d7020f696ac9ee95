//! Encodings and `include`.

use std::path::Path;

use bt_lang::include::Includer;
use bt_lang::source::{Sources, decode};
use bt_lang::{Errors, parse, print};

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let saved = "\u{feff}序列[\r\nA]\r";
    let clean = Ok("序列[\nA]\n".to_string());
    assert_eq!(decode(saved.as_bytes()), clean);
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(decode(&saved.encode_utf16().flat_map(order).collect::<Vec<_>>()), clean);
    }
    assert!(decode(b"A\n\xd0\xf2\xc1\xd0").unwrap_err().starts_with("line 2 is not UTF-8"));
}

/// The text of `main.bt` with `files` spliced in, or the mistakes with their places.
fn splice(text: &str, files: &[(&str, &str)]) -> Result<String, Vec<String>> {
    let mut sources = Sources::default();
    let mut errors = Errors::default();
    let mut body = parse::text(text, sources.add("main.bt", text), &mut errors);
    let mut read = |path: &Path| {
        files.iter().find(|(name, _)| path == Path::new(name)).map(|(_, text)| text.to_string()).ok_or("absent".into())
    };
    Includer::new(&mut sources, &mut read).expand(&mut body, Path::new("main.bt"), &mut errors);
    if errors.is_empty() {
        return Ok(print::body(&body));
    }
    Err(errors
        .into_sorted()
        .iter()
        .map(|error| format!("{}: {}", sources.place(error.span).unwrap(), error.message))
        .collect())
}

#[test]
fn a_path_is_relative_to_the_file_that_names_it() {
    let files = [("ai/a.bt", r#"include "../b.bt""#), ("b.bt", "Attack")];
    assert_eq!(splice(r#"include "ai/a.bt""#, &files), Ok("Attack\n".into()));
}

#[test]
fn a_cycle_is_one_error_at_its_line() {
    let errors = splice(r#"include "a.bt""#, &[("a.bt", "\n include \"./main.bt\"")]);
    assert_eq!(errors, Err(vec!["a.bt:2:10: cannot include `./main.bt`: it includes itself".into()]));
}
