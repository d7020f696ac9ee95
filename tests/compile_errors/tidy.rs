//! Takes out of a compile error what depends on the checkout's place, and on the line numbers of other files than the case.

use std::path::Path;

pub fn message(rendered: &str, case: &Path) -> String {
    let text = rendered.replace(concat!(env!("CARGO_MANIFEST_DIR"), "/"), "");
    let mut lines = Vec::new();
    let mut is_elsewhere = false;
    for line in text.trim_end().lines().map(str::trim_end) {
        if let Some(place) = place_in(line) {
            is_elsewhere = Path::new(without_position(place)) != case;
            lines.push(if is_elsewhere { without_position(line) } else { line }.to_owned());
        } else if is_elsewhere && is_snippet(line) {
            let digits = margin(line).len();
            lines.push(format!("{:digits$}{}", "", &line[digits..]));
        } else {
            is_elsewhere &= line == "...";
            lines.push(line.to_owned());
        }
    }
    narrow_margin(&lines)
}

/// The `file:line:column` of a line that starts a snippet.
fn place_in(line: &str) -> Option<&str> {
    ["--> ", "::: "].iter().find_map(|arrow| line.trim_start().strip_prefix(arrow))
}

/// Takes `:line:column` off the end.
fn without_position(text: &str) -> &str {
    text.rsplitn(3, ':').last().unwrap()
}

/// The spaces and the line number with which a line starts.
fn margin(line: &str) -> &str {
    &line[..line.find(|character: char| character != ' ' && !character.is_ascii_digit()).unwrap_or(line.len())]
}

fn is_snippet(line: &str) -> bool {
    line[margin(line).len()..].starts_with('|')
}

/// rustc has made the margin wide enough for the line numbers that are now gone.
fn narrow_margin(lines: &[String]) -> String {
    let indent = |line: &str| line.len() - line.trim_start().len();
    // Before the first place comes the headline, whose later lines are not in the margin.
    let (headline, body) = lines.split_at(lines.iter().position(|line| place_in(line).is_some()).unwrap_or(0));
    let has_margin = |line: &&String| line.starts_with(|first: char| first == ' ' || first.is_ascii_digit());
    let spare = body.iter().filter(has_margin).map(|line| indent(line)).min().unwrap_or(0);
    let narrowed = body.iter().map(|line| &line[spare.min(indent(line))..]);
    headline.iter().map(String::as_str).chain(narrowed).map(|line| format!("{line}\n")).collect()
}

#[test]
fn another_files_line_numbers_leave_no_trace() {
    let rendered =
        "error: no\n   --> tests/ui/a.rs:7:1\n    |\n  7 | a\nnote: here\n   --> b.rs:120:5\n    |\n120 | b\n\n";
    assert_eq!(
        message(rendered, Path::new("tests/ui/a.rs")),
        "error: no\n --> tests/ui/a.rs:7:1\n  |\n7 | a\nnote: here\n --> b.rs\n  |\n  | b\n"
    );
}
