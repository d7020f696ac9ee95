//! Keeping users' text as text in CommonMark and GFM.
//!
//! Only inline syntax needs escaping: all text is put on one line, behind a code span, where no block can start.

use bt_core::__private::text::is_disruptive;

/// A code span that shows `text`, and that nothing in it can end.
pub(super) fn code(text: &str) -> String {
    let text = text.replace(is_disruptive, " ");
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    // A reader takes one space off each end, if both have one.
    let needs_padding = text.is_empty() || text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']);
    let padding = if needs_padding { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// A doc comment's first paragraph on one line, with no markup but code spans.
pub(super) fn summary(doc: &str) -> String {
    let line = doc.split("\n\n").next().unwrap_or_default().replace(is_disruptive, " ");
    let mut pieces = Vec::new();
    let mut prose_start = 0;
    let is_single = |&at: &usize| !line[..at].ends_with('`') && !line[at + 1..].starts_with('`');
    let backticks: Vec<usize> = line.match_indices('`').map(|(at, _)| at).filter(is_single).collect();
    for &[open, close] in backticks.as_chunks().0 {
        split_off_addresses(&line[prose_start..open], &mut pieces);
        pieces.push(Piece { text: &line[open + 1..close], is_code: true });
        prose_start = close + 1;
    }
    split_off_addresses(&line[prose_start..], &mut pieces);
    pieces.retain(|piece| !piece.text.is_empty());
    // Two spans side by side would run their fences together.
    let runs = pieces.chunk_by(|left, right| left.is_code == right.is_code);
    runs.map(|run| {
        let text: String = run.iter().map(|piece| piece.text).collect();
        if run[0].is_code { code(&text) } else { escaped(&text) }
    })
    .collect()
}

struct Piece<'a> {
    text: &'a str,
    is_code: bool,
}

/// GFM makes a link of a bare address, and finds an email address even after escapes are read. In a code span it does not.
fn split_off_addresses<'a>(prose: &'a str, pieces: &mut Vec<Piece<'a>>) {
    let is_separator = |c: char| !c.is_ascii_graphic();
    for word in prose.split_inclusive(is_separator) {
        let is_address = word.contains("://") || word.contains('@') || word.to_ascii_lowercase().contains("www.");
        let bare = word.trim_end_matches(|c| is_separator(c) || ".,;!?)".contains(c));
        pieces.push(Piece { text: bare, is_code: is_address });
        pieces.push(Piece { text: &word[bare.len()..], is_code: false });
    }
}

fn escaped(prose: &str) -> String {
    let mut escaped = String::new();
    for (at, c) in prose.char_indices() {
        let is_markup = match c {
            // Inside a word it is no emphasis, and names such as `hit_points` are common.
            '_' => {
                !(prose[..at].ends_with(char::is_alphanumeric) && prose[at + 1..].starts_with(char::is_alphanumeric))
            }
            // GitHub reads `$` as the start of a formula.
            _ => r"\`*~<>[]&|$".contains(c),
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(c);
    }
    escaped
}
