//! What survives a save. Both editors write JSON with a printer of their own, which changes some numbers and text.

use serde_json::{Number, Value as Json, json};

/// JavaScript holds every whole number up to this.
pub(super) const LARGEST_SAFE_INTEGER: u128 = (1 << 53) - 1;

/// Any JSON reader gives back a decimal of this many digits.
const SAFE_DIGITS: usize = 15;

/// Whether a save leaves `json` as it is.
pub(super) fn is_kept(json: &Json) -> bool {
    match json {
        Json::Number(number) => is_kept_number(number),
        Json::String(text) => is_kept_text(text),
        Json::Array(items) => items.iter().all(is_kept),
        _ => true,
    }
}

fn is_kept_number(number: &Number) -> bool {
    match (number.as_i128(), number.as_f64()) {
        (Some(whole), _) => whole.unsigned_abs() <= LARGEST_SAFE_INTEGER,
        (None, float) => float.is_some_and(|float| {
            let text = printed(float);
            text == float.to_string() && text.bytes().filter(u8::is_ascii_digit).count() <= SAFE_DIGITS
        }),
    }
}

/// The printer turns CRLF into LF, and leaves most control characters unescaped, so that the file is no longer JSON.
pub(super) fn is_kept_text(text: &str) -> bool {
    !text.contains(is_lost)
}

fn is_lost(character: char) -> bool {
    character < ' ' && character != '\n' && character != '\t'
}

/// Tree text, with an escape for each character that a save would lose.
pub(super) fn escaped(text: &str) -> String {
    text.chars().map(|c| if is_lost(c) { c.escape_unicode().to_string() } else { c.to_string() }).collect()
}

/// A description that a save leaves as it is. The VS Code editor trims them.
pub(super) fn kept_desc(desc: &str) -> String {
    escaped(desc.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'))
}

/// The printer rounds to ten places, and then strips zeros from the end, even from an exponent.
fn printed(number: f64) -> String {
    let text = if number.abs() < 1e21 { format!("{number:.10}") } else { format!("{number:e}") };
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// `json` after a save.
pub(super) fn saved(json: &Json) -> Json {
    match json {
        Json::Number(number) => json!(printed(number.as_f64().unwrap_or_default()).parse::<f64>().ok()),
        Json::String(text) => text.replace("\r\n", "\n").into(),
        Json::Array(items) => items.iter().map(saved).collect(),
        other => other.clone(),
    }
}

/// `json` as JavaScript sees it, to which 2 and 2.0 are one number. So are 0 and -0, once printed.
pub(super) fn with_floats(json: &Json) -> Json {
    match json {
        Json::Number(number) => json!(number.as_f64().map(|number| number + 0.0)),
        Json::Array(items) => items.iter().map(with_floats).collect(),
        other => other.clone(),
    }
}
