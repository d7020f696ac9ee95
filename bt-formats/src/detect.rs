//! Tells a file's format by its content.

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
    if text.starts_with(['{', '[']) {
        Format::Behavior3
    } else if crate::aki::is_aki(text) {
        Format::Aki
    } else {
        Format::Bt
    }
}
