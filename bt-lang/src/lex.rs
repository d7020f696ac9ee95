//! Text to tokens, cut where rustc would cut them.

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::limits::{MAX_BRACKETS, MAX_BYTES};
use crate::text::RecentWords;
use crate::token::{Kind, Span, Text, Token};
use crate::{Error, Errors};

/// The text of a bracket or of a punctuation character.
fn symbol_text(character: char) -> Option<&'static str> {
    macro_rules! one_of {
        ($($symbol:literal)*) => { match character { $($symbol => Some(concat!($symbol)),)* _ => None } };
    }
    one_of!('(' ')' '[' ']' '{' '}' '+' '-' '*' '/' '%' '^' '!' '&' '|' '=' '<' '>' '@' '.' ',' ';' ':' '#' '$' '?' '~')
}

fn is_punctuation(character: char) -> bool {
    !matches!(character, '(' | ')' | '[' | ']' | '{' | '}') && symbol_text(character).is_some()
}

/// A file's tokens, and the comments between them.
#[derive(Clone, Debug, Default)]
pub struct Lexed {
    /// The tokens, with balanced brackets.
    pub tokens: Vec<Token>,
    /// Plain comments, in order. Doc comments are tokens.
    pub comments: Vec<Span>,
}

/// Cuts `text` into tokens, or gives `None` after a mistake that leaves the rest unreadable.
pub fn lex(text: &str, file: u32, errors: &mut Errors) -> Option<Lexed> {
    if text.len() > MAX_BYTES {
        let message = format!("the text is larger than the limit of {} MiB", MAX_BYTES >> 20);
        errors.push(Error::new(Span::new(file, 0..0), message));
        return None;
    }
    let words = RecentWords::for_source(text.len());
    let mut lexer = Lexer { text, file, at: 0, open: Vec::new(), words, out: Lexed::default() };
    let result = lexer.run(errors);
    errors.keep(result).map(|()| lexer.out)
}

/// The ASCII character that a full-width or typographic one was typed for.
pub fn ascii_twin(character: char) -> Option<char> {
    match character {
        '\0'..='\x7f' => None,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0),
        '、' => Some(','),
        '。' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        '《' | '〈' => Some('<'),
        '》' | '〉' => Some('>'),
        '“' | '”' | '「' | '」' => Some('"'),
        '‘' | '’' => Some('\''),
        '−' | '–' | '—' => Some('-'),
        _ => None,
    }
}

/// The error for a character that has no place in a tree.
pub fn stray_character(character: char, span: Span) -> Error {
    let Some(twin) = ascii_twin(character) else {
        let code = character as u32;
        return Error::new(span, format!("unexpected character `{}` (U+{code:04X})", character.escape_debug()));
    };
    let error = Error::new(span, format!("`{character}` is full-width or typographic punctuation"));
    error.help(format!("write the ASCII `{twin}`; switch the keyboard to half-width punctuation"))
}

struct Lexer<'a> {
    text: &'a str,
    file: u32,
    at: usize,
    /// Indices of the brackets not yet closed.
    open: Vec<usize>,
    words: RecentWords,
    out: Lexed,
}

impl Lexer<'_> {
    fn run(&mut self, errors: &mut Errors) -> Result<(), Error> {
        while let Some(first) = self.rest().chars().next() {
            let start = self.at;
            if first == ' ' || first == '\n' {
                self.at += self.rest().bytes().take_while(|&byte| byte == b' ' || byte == b'\n').count();
            } else if first.is_whitespace() || first == '\u{feff}' {
                self.at += first.len_utf8();
            } else if first == '/' && self.rest().starts_with("//") {
                self.line_comment();
            } else if first == '/' && self.rest().starts_with("/*") {
                self.block_comment()?;
            } else if matches!(first, '"' | 'b' | 'c' | 'r') && self.string()? {
                self.push(Kind::Literal, start);
            } else if first == '_' || is_xid_start(first) {
                self.name()?;
            } else if first.is_ascii_digit() {
                self.number();
            } else if first == '\'' {
                self.lifetime_or_character()?;
            } else {
                self.at += first.len_utf8();
                self.symbol(first, start, errors)?;
            }
        }
        match self.open.last().map(|&index| &self.out.tokens[index]) {
            Some(open) => Err(Error::new(open.span, format!("this `{}` is never closed", open.text))),
            None => Ok(()),
        }
    }

    #[inline(always)]
    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn span(&self, start: usize) -> Span {
        Span::new(self.file, start..self.at)
    }

    fn push(&mut self, kind: Kind, start: usize) {
        let text = self.words.share(&self.text[start..self.at]);
        self.out.tokens.push(Token { kind, text, span: self.span(start) });
    }

    fn eat_while(&mut self, wanted: impl Fn(char) -> bool) {
        self.at += self.rest().find(|c| !wanted(c)).unwrap_or(self.rest().len());
    }

    fn line_comment(&mut self) {
        let start = self.at;
        self.eat_while(|c| c != '\n');
        let span = self.span(start);
        match self.text[start..self.at].strip_prefix("///").filter(|doc| !doc.starts_with('/')) {
            Some(doc) => self.out.tokens.push(Token { kind: Kind::Doc, text: doc.trim_end().into(), span }),
            None => self.out.comments.push(span),
        }
    }

    fn block_comment(&mut self) -> Result<(), Error> {
        let start = self.at;
        let mut depth = 0_usize;
        loop {
            match &self.text.as_bytes()[self.at..] {
                [b'/', b'*', ..] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/', ..] => (depth, self.at) = (depth - 1, self.at + 2),
                [_, ..] => self.at += 1,
                [] => return Err(Error::new(Span::new(self.file, start..start + 2), "this comment is never closed")),
            }
            if depth == 0 {
                self.out.comments.push(self.span(start));
                return Ok(());
            }
        }
    }

    /// Passes over a string literal of any kind, if one starts here.
    fn string(&mut self) -> Result<bool, Error> {
        let start = self.at;
        let after_prefix = self.rest().strip_prefix(['b', 'c']).unwrap_or(self.rest());
        let raw = after_prefix.strip_prefix('r');
        let quoted = raw.map_or(after_prefix, |raw| raw.trim_start_matches('#'));
        let Some(body) = quoted.strip_prefix('"') else { return Ok(false) };
        let length = match raw {
            Some(raw) => {
                let closer = format!("\"{}", &raw[..raw.len() - quoted.len()]);
                body.find(&closer).map(|at| at + closer.len())
            }
            None => closing_quote(body, b'"'),
        };
        let body_start = self.text.len() - body.len();
        let unclosed = || Error::new(Span::new(self.file, start..body_start), "this string is never closed");
        self.at = body_start + length.ok_or_else(unclosed)?;
        Ok(true)
    }

    fn name(&mut self) -> Result<(), Error> {
        let start = self.at;
        if self.rest().strip_prefix("r#").is_some_and(|name| name.starts_with(|c| c == '_' || is_xid_start(c))) {
            self.at += 2;
        }
        // Most names are ASCII, which needs no decoding.
        self.at += self.rest().bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        if self.text.as_bytes().get(self.at).is_some_and(|byte| !byte.is_ascii()) {
            self.eat_while(is_xid_continue);
        }
        if let name @ ("r#_" | "r#self" | "r#Self" | "r#super" | "r#crate") = &self.text[start..self.at] {
            return Err(Error::new(self.span(start), format!("`{name}` cannot be a name")));
        }
        self.push(Kind::Ident, start);
        Ok(())
    }

    fn number(&mut self) {
        let start = self.at;
        self.eat_while(is_xid_continue);
        let whole = self.text[start..self.at].bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
        let fraction = self.rest().strip_prefix('.');
        if whole && fraction.is_some_and(|rest| !rest.starts_with(|c| c == '.' || c == '_' || is_xid_start(c))) {
            self.at += 1;
            self.eat_while(is_xid_continue);
        }
        let digits = &self.text[start..self.at];
        let exponent = self.rest().strip_prefix(['+', '-']);
        if digits.ends_with(['e', 'E'])
            && !digits.starts_with("0x")
            && exponent.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        {
            self.at += 1;
            self.eat_while(is_xid_continue);
        }
        self.push(Kind::Literal, start);
    }

    fn lifetime_or_character(&mut self) -> Result<(), Error> {
        let start = self.at;
        self.at += 1;
        let mut ahead = self.rest().chars();
        let first = ahead.next();
        let second = ahead.next();
        let stray = Error::new(self.span(start), "unexpected `'`").help("text goes in double quotes");
        if first == Some('\\') || second == Some('\'') {
            self.at += closing_quote(self.rest(), b'\'').ok_or(stray)?;
            self.push(Kind::Literal, start);
        } else if first.is_some_and(|c| c == '_' || is_xid_start(c)) {
            self.eat_while(is_xid_continue);
            self.push(Kind::Lifetime, start);
        } else {
            return Err(stray);
        }
        Ok(())
    }

    fn symbol(&mut self, written: char, start: usize, errors: &mut Errors) -> Result<(), Error> {
        let span = self.span(start);
        let meant = ascii_twin(written).unwrap_or(written);
        let text = symbol_text(meant).ok_or_else(|| stray_character(written, span))?;
        let kind = match meant {
            '(' | '[' | '{' => Kind::Open,
            ')' | ']' | '}' => Kind::Close,
            _ => Kind::Punct { joint: self.rest().starts_with(|c| is_punctuation(ascii_twin(c).unwrap_or(c))) },
        };
        // Reading on as if the right key had been pressed keeps one slip to one error.
        if meant != written {
            errors.push(stray_character(written, span));
        }
        match kind {
            Kind::Open if self.open.len() == MAX_BRACKETS => {
                return Err(Error::new(span, format!("brackets nest deeper than the limit of {MAX_BRACKETS}")));
            }
            Kind::Open => self.open.push(self.out.tokens.len()),
            Kind::Close => self.close(meant, span)?,
            _ => {}
        }
        self.out.tokens.push(Token { kind, text: Text::fixed(text), span });
        Ok(())
    }

    fn close(&mut self, closer: char, span: Span) -> Result<(), Error> {
        let Some(open) = self.open.pop().map(|index| &self.out.tokens[index]) else {
            return Err(Error::new(span, format!("this `{closer}` closes nothing")));
        };
        match (open.text.as_str(), closer) {
            ("(", ')') | ("[", ']') | ("{", '}') => Ok(()),
            (opener, _) => Err(Error::new(open.span, format!("this `{opener}` is closed by a `{closer}`"))),
        }
    }
}

/// The length of `body` up to and including its first `quote` that is not escaped.
fn closing_quote(body: &str, quote: u8) -> Option<usize> {
    let mut escaped = false;
    let closes = |byte| {
        let found = byte == quote && !escaped;
        escaped = byte == b'\\' && !escaped;
        found
    };
    body.bytes().position(closes).map(|at| at + 1)
}
