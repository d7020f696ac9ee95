//! Keeping users' names and values as text, whatever they are written into.

use std::fmt::Write;

use bt_core::__private::text::Visible;

/// Spells out the characters that would steer a terminal, reorder a line or break an XML file.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = Visible(String::with_capacity(text.len()));
    shown.write_str(text).expect("a string takes any text");
    shown.0
}

/// For an element's content or a quoted attribute, in XML or HTML.
pub(crate) fn markup(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// For a quoted Graphviz string, where entities count too.
pub(crate) fn dot(text: &str) -> String {
    visible(text).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}

/// For a quoted Mermaid label. HTML, Markdown, formulas, icons and directives all count there, so
/// only punctuation that is known to be harmless stays as it is.
pub(crate) fn mermaid(text: &str) -> String {
    let text = visible(text);
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let before = &text[..at];
        let after = &text[at + c.len_utf8()..];
        let between = |test: fn(char) -> bool| before.ends_with(test) && after.starts_with(test);
        let harmless = match c {
            // Mermaid finds `direction TB` anywhere on a line.
            _ if c.is_whitespace() => c == ' ' && !before.ends_with("direction"),
            '_' => between(char::is_alphanumeric),
            '.' => between(char::is_numeric),
            '(' | ',' | '!' | '?' | '/' => true,
            // `1)` starts a list.
            ')' => !before.chars().all(char::is_numeric),
            _ => c.is_alphanumeric() || !c.is_ascii(),
        };
        if harmless {
            escaped.push(c);
        } else {
            escaped += &format!("#{};", u32::from(c));
        }
        // Formulas, `\n`, icons and Mermaid's own stand-ins for entities are found even after
        // entities are read. Only a zero-width space breaks them up.
        if matches!(c, '$' | '\\' | 'ﬂ' | '¶') || (c == ':' && after.starts_with("fa-")) {
            escaped += "#8203;";
        }
    }
    escaped
}
