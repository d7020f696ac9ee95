//! The lines of text in a node's box.

use unicode_width::UnicodeWidthChar;

use crate::escape::visible;
use crate::outline::{Kind, Node};

/// In cells of a monospaced font, of which a Chinese character takes two.
const MAX_CELLS: usize = 36;
const MAX_LINES: usize = 6;

pub(crate) struct Label {
    /// The node's own label, if it has one, and its name.
    pub name: Vec<String>,
    pub args: Vec<String>,
}

impl Label {
    pub fn of(node: &Node) -> Self {
        let mut name = node.label.as_ref().map(|label| wrap(&format!("'{label}:"))).unwrap_or_default();
        // `Subtree` says less than which tree it runs, and the box's shape says it anyway.
        if node.role == Kind::Subtree && node.name == "Subtree" {
            name.extend(wrap(&node.args));
            return Self { name, args: Vec::new() };
        }
        name.extend(wrap(&node.name));
        Self { name, args: wrap(&node.args) }
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.name.iter().chain(&self.args).map(String::as_str)
    }
}

fn cells(text: &str) -> usize {
    text.chars().filter_map(UnicodeWidthChar::width).sum()
}

/// An upper estimate of the width of `text` in a monospaced font, in ems.
pub(super) fn ems(text: &str) -> f32 {
    let width = |c: char| match c.width() {
        None | Some(0) => 0.0,
        // Latin, Greek and Cyrillic are in every such font. Other scripts come from a fallback.
        Some(1) if c < '\u{530}' => 0.61,
        Some(1) => 0.9,
        Some(_) if c.is_alphabetic() => 1.05,
        Some(_) => 1.3,
    };
    text.chars().map(width).sum()
}

/// Breaks at spaces where it can. What does not fit in the last line becomes an ellipsis.
fn wrap(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    let mut used = 0;
    for c in visible(text).chars() {
        let width = c.width().unwrap_or(0);
        if used + width > MAX_CELLS {
            if lines.len() + 1 == MAX_LINES {
                line.push('…');
                break;
            }
            let late = |&at: &usize| at > line.len() / 3;
            let space = line.rfind(", ").map(|at| at + 1).filter(late).or_else(|| line.rfind(' ').filter(late));
            let rest = space.map(|at| line.split_off(at + 1)).unwrap_or_default();
            lines.push(line.trim_end().to_owned());
            (used, line) = (cells(&rest), rest);
        }
        line.push(c);
        used += width;
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}
