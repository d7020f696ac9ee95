//! The text being written, and the source's comments and blank lines on their way into it.

use std::ops::Range;

use bt_lang::lex::Lexed;
use bt_lang::print::{INDENT, WIDTH};
use bt_lang::token::{self, Kind, Span, Token};

use super::lines::{last_indent, width};

#[derive(Default)]
pub(super) struct Page<'a> {
    source: &'a str,
    tokens: &'a [Token],
    /// The comments that are still to be written.
    comments: &'a [Span],
    margin: String,
    text: String,
    /// Whether a blank line goes before the next line.
    gap: bool,
    /// Whether the next line is the first of its block, which has no blank line before it.
    first: bool,
    /// Whether the last line can take a comment at its end.
    open_ended: bool,
}

impl<'a> Page<'a> {
    pub fn new(source: &'a str, lexed: &'a Lexed, margin: &str) -> Self {
        let Lexed { tokens, comments } = lexed;
        Self { source, tokens, comments, margin: margin.into(), first: true, ..Self::default() }
    }

    pub fn finish(mut self) -> String {
        self.comments_before(self.source.len());
        self.text
    }

    /// The tokens from the one that starts at `position`.
    pub fn tokens_from(&self, position: usize) -> &'a [Token] {
        &self.tokens[self.tokens.partition_point(|token| token.span.range().start < position)..]
    }

    /// The columns that are left of a line.
    pub fn room(&self) -> usize {
        WIDTH.saturating_sub(width(&self.margin))
    }

    pub fn line(&mut self, line: &str) {
        if std::mem::take(&mut self.gap) && !self.first {
            self.text.push('\n');
        }
        self.text.extend([&self.margin, line, "\n"]);
        (self.first, self.open_ended) = (false, true);
    }

    /// Asks for a blank line before the next one.
    pub fn separate(&mut self) {
        self.gap = true;
    }

    /// Starts what stands at `position`: writes the comments before it, and keeps a blank line there.
    pub fn start(&mut self, position: usize) {
        self.comments_before(position);
        self.gap |= self.follows_a_blank_line(position);
    }

    /// Writes a block that ends at `end`, with its last comments, one level deeper.
    pub fn block(&mut self, end: usize, write: impl FnOnce(&mut Self)) {
        self.margin.push_str(INDENT);
        self.first = true;
        write(self);
        self.comments_before(end);
        self.margin.truncate(self.margin.len() - INDENT.len());
        self.gap = false;
    }

    pub fn follows_a_blank_line(&self, position: usize) -> bool {
        self.space_before(position).matches('\n').count() > 1
    }

    pub fn has_comment(&self, range: &Range<usize>) -> bool {
        let next = self.comments.partition_point(|comment| comment.range().start < range.start);
        self.comments.get(next).is_some_and(|comment| comment.range().start < range.end)
    }

    /// Whether `range` must keep its own line breaks: it has comments, or its author broke what no line would hold.
    pub fn keeps_its_lines(&self, range: &Range<usize>, printed: &str) -> bool {
        let code = self.tokens_in(range).skip_while(|token| token.kind == Kind::Doc).collect::<Vec<_>>();
        let too_long = printed.lines().any(|line| !line.starts_with("///") && width(line) > self.room());
        let has_doc = |text: &str| text.contains("#[doc =") && code.iter().any(|token| token.kind == Kind::Doc);
        let has_long_string = code.iter().any(|token| token.text.contains('\n'));
        self.has_comment(range) || has_doc(printed) || has_long_string || (too_long && self.is_broken(range))
    }

    /// Whether `range` has a line break, other than those that the printer too puts after docs and attributes.
    fn is_broken(&self, range: &Range<usize>) -> bool {
        let mut tokens = self.tokens_from(range.start);
        loop {
            let length = match tokens {
                [doc, ..] if doc.kind == Kind::Doc => 1,
                [hash, ..] if hash.is("#") => token::skip(tokens, 1),
                _ => return self.source[token::span_of(tokens).range().start..range.end].contains('\n'),
            };
            if self.source[token::span_of(&tokens[..length]).range()].contains('\n') {
                return true;
            }
            tokens = &tokens[length..];
        }
    }

    /// Writes `range` as `printed` has it, or else as it stands, and then `suffix`.
    pub fn piece(&mut self, range: Range<usize>, printed: &str, suffix: &str) {
        if self.keeps_its_lines(&range, printed) {
            let moved = self.moved(range);
            self.line(&(moved + suffix));
        } else {
            format!("{printed}{suffix}").split('\n').for_each(|line| self.line(line));
        }
    }

    fn tokens_in(&self, range: &Range<usize>) -> impl Iterator<Item = &'a Token> {
        self.tokens_from(range.start).iter().take_while(|token| token.span.range().end <= range.end)
    }

    /// The source in `range`, moved to the margin. Strings and comments keep their insides.
    fn moved(&mut self, range: Range<usize>) -> String {
        let comments;
        (comments, self.comments) =
            self.comments.split_at(self.comments.partition_point(|comment| comment.range().start < range.end));
        let mut parts: Vec<Span> =
            self.tokens_in(&range).map(|token| token.span).chain(comments.iter().copied()).collect();
        parts.sort();
        let old_margin = std::cell::LazyCell::new(|| width(last_indent(&self.source[..range.start])));
        let mut text = String::new();
        let mut at = range.start;
        for part in parts.into_iter().map(Span::range) {
            let space = &self.source[at..part.start];
            match space.rsplit_once('\n') {
                Some((before, indent)) => {
                    let breaks = if before.contains('\n') { "\n\n" } else { "\n" };
                    text.extend([breaks, &self.margin, &" ".repeat(width(indent).saturating_sub(*old_margin))]);
                }
                None => text.push_str(space),
            }
            at = part.end;
            text.push_str(self.source[part].trim_end());
        }
        text
    }

    fn space_before(&self, position: usize) -> &'a str {
        &self.source[self.source[..position].trim_end().len()..position]
    }

    fn comments_before(&mut self, position: usize) {
        while let Some((comment, rest)) = self.comments.split_first().filter(|(next, _)| next.range().start < position)
        {
            let range = comment.range();
            let text = self.source[range.clone()].trim_end();
            let next = self.source[range.end..].trim_start_matches([' ', '\t']);
            let leads = next.starts_with(|c| !"\n,;]>}/".contains(c));
            if self.open_ended && !leads && !self.space_before(range.start).contains('\n') {
                self.text.pop();
                self.text.extend([" ", text, "\n"]);
            } else {
                self.gap |= self.follows_a_blank_line(range.start);
                self.line(text);
            }
            (self.comments, self.open_ended) = (rest, !text.starts_with("//"));
        }
    }
}
