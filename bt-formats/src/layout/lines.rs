//! Measuring lines of text.

use bt_lang::print::INDENT;

/// The spaces and tabs that start the last line of `text`.
pub(super) fn last_indent(text: &str) -> &str {
    let line = last_line(text);
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub(super) fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

/// Columns, with a tab as one level of indentation.
pub(super) fn width(text: &str) -> usize {
    text.chars().map(|c| if c == '\t' { INDENT.len() } else { 1 }).sum()
}
