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

/// The format that `text` is written in.
pub fn detect(text: &str) -> Format {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if text.starts_with(['{', '[']) { Format::Behavior3 } else { Format::Bt }
}
