//! Tells a file's format by its content.

use bt_lang::{Errors, parse};

use crate::{aki, behavior3};

/// The formats of a tree file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The text of `bt!`.
    Bt,
    /// AkiBTDSL.
    Aki,
    /// The JSON of behavior3's editor.
    Behavior3,
}

/// The format that `text` is written in. A lone leaf that reads as either language is taken for `bt!` text.
///
/// ```
/// use bt_formats::{Format, detect};
///
/// assert_eq!(detect("Sequence[Walk(speed: 2)]"), Format::Bt);
/// assert_eq!(detect("Sequence(children: [Walk(speed: 2)])"), Format::Aki);
/// assert_eq!(detect(r#"{"root": {"name": "Walk"}}"#), Format::Behavior3);
/// ```
pub fn detect(text: &str) -> Format {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let is_json = |text: &str| text.starts_with(['{', '[']);
    if !is_json(text) && aki::is_aki(text) {
        Format::Aki
    } else if is_json(behavior3::after_comments(text)) && !is_bt(text) {
        Format::Behavior3
    } else {
        Format::Bt
    }
}

/// Rust's comments nest, so a bracket after the first `*/` may still be inside one.
fn is_bt(text: &str) -> bool {
    text.starts_with('/') && {
        let mut errors = Errors::default();
        parse::text(text, 0, &mut errors);
        errors.is_empty()
    }
}
