//! A file's text as the checker reads it, and positions as the protocol counts them: in lines and UTF-16 units.

use std::ops::Range;

use bt_lang::source;
use lsp_types::{Position, TextEdit};

pub struct Text {
    /// Without byte-order marks, and with `\n` endings.
    pub content: String,
    /// The line ending that the editor has.
    ending: &'static str,
    /// The marks that the editor has before the first line.
    marks: usize,
    line_starts: Vec<usize>,
    /// Where each character that is not ASCII ends, in bytes and in UTF-16 units.
    wide_ends: Vec<(usize, usize)>,
}

impl Text {
    pub fn new(written: &str) -> Self {
        let content = source::normalize(written);
        let ending = if written.contains("\r\n") { "\r\n" } else { "\n" };
        let marks = written.chars().take_while(|&c| c == '\u{feff}').count();
        let line_starts = [0].into_iter().chain(content.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let mut surplus = 0;
        let wide_end = |(at, wide): (usize, char)| {
            surplus += wide.len_utf8() - wide.len_utf16();
            (at + wide.len_utf8(), at + wide.len_utf8() - surplus)
        };
        let wide_ends = content.char_indices().filter(|(_, c)| !c.is_ascii()).map(wide_end).collect();
        Self { content, ending, marks, line_starts, wide_ends }
    }

    /// The byte at `position`. One past the end of its line or of the text stands for that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else { return self.content.len() };
        let line = self.content[start..].split('\n').next().unwrap_or_default();
        let mut units = if position.line == 0 { self.marks } else { 0 };
        let is_reached = |&(_, character): &(usize, char)| {
            units += character.len_utf16();
            units > position.character as usize
        };
        start + line.char_indices().find(is_reached).map_or(line.len(), |(at, _)| at)
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range { start: self.position(bytes.start), end: self.position(bytes.end) }
    }

    pub fn edit(&self, bytes: Range<usize>, new_text: &str) -> TextEdit {
        TextEdit { range: self.range(bytes), new_text: new_text.replace('\n', self.ending) }
    }

    fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.content.len());
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let marks = if line == 0 { self.marks } else { 0 };
        let character = marks + self.units_before(offset) - self.units_before(self.line_starts[line]);
        Position { line: line as u32, character: character as u32 }
    }

    fn units_before(&self, offset: usize) -> usize {
        let earlier = &self.wide_ends[..self.wide_ends.partition_point(|&(end, _)| end <= offset)];
        earlier.last().map_or(offset, |(end, units)| units + offset - end)
    }
}
