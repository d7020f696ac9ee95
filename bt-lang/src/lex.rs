//! Text to tokens, cut where rustc would cut them.

mod brackets;
mod doubt;

use unicode_ident::{is_xid_continue, is_xid_start};

use crate::limits::{MAX_BYTES, MAX_ERRORS};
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

/// Tokens that may have been cut from a text with mistakes.
#[derive(Clone, Debug)]
pub struct Mended {
    /// With strings and brackets closed, and without what has no place.
    pub lexed: Lexed,
    /// The parts that rest on a guess. There are none if the text needed no mending.
    pub doubts: Vec<Span>,
}

/// Cuts `text` into tokens, or gives `None` if that takes a guess.
pub fn lex(text: &str, file: u32, errors: &mut Errors) -> Option<Lexed> {
    mend(text, file, errors).filter(|mended| mended.doubts.is_empty()).map(|mended| mended.lexed)
}

/// Cuts `text` into tokens, and reads on after a stray bracket, quote or character. `None` only past a limit.
pub fn mend(text: &str, file: u32, errors: &mut Errors) -> Option<Mended> {
    if text.len() > MAX_BYTES {
        let message = format!("the text is larger than the limit of {} MiB", MAX_BYTES >> 20);
        errors.push(Error::new(Span::new(file, 0..0), message));
        return None;
    }
    let mut lexer = Lexer::run(text, file, false);
    let mut is_balanced = brackets::are_balanced(&lexer.out.tokens);
    // A lone quote pairs with the next string's, and turns the rest inside out. A string that is meant to span lines
    // would leave two lines with a lone quote.
    if lexer.has_long_string && !(lexer.faults.is_empty() && is_balanced) {
        let by_line = Lexer::run(text, file, true);
        if by_line.unclosed_strings == 1 {
            is_balanced = brackets::are_balanced(&by_line.out.tokens);
            lexer = by_line;
        }
    }
    let Lexer { out: mut lexed, slips, mut faults, .. } = lexer;
    let mut is_past_limit = faults.len() >= MAX_ERRORS;
    let mut guesses: Vec<Span> = faults.iter().map(|fault| fault.span).collect();
    if !is_balanced && !is_past_limit {
        let found = match brackets::unpaired(text, &lexed.tokens) {
            Ok(unpaired) => {
                lexed.tokens = brackets::mend(text, lexed.tokens, &unpaired);
                unpaired.into_iter().map(|unpaired| unpaired.error).collect()
            }
            Err(found) => {
                is_past_limit = true;
                found
            }
        };
        guesses.extend(found.iter().map(|error| error.span));
        // A string or a comment that is left open swallows brackets, which are then not at fault.
        if faults.is_empty() {
            faults = found;
        }
    }
    faults.into_iter().chain(slips).for_each(|error| errors.push(error));
    if is_past_limit {
        return None;
    }
    let doubts: Option<Vec<_>> = guesses.into_iter().map(|guess| doubt::around(guess, text, &lexed.tokens)).collect();
    let doubts = doubts.map_or_else(|| vec![Span::all_of(file)], |doubts| doubts.concat());
    Some(Mended { lexed, doubts })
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
    /// Whether a string that is not raw must end on its line.
    by_line: bool,
    has_long_string: bool,
    unclosed_strings: usize,
    /// Mistakes whose meaning is plain.
    slips: Vec<Error>,
    /// Mistakes after which reading on is a guess.
    faults: Vec<Error>,
    words: RecentWords,
    /// Its brackets are as written.
    out: Lexed,
}

impl<'a> Lexer<'a> {
    fn run(text: &'a str, file: u32, by_line: bool) -> Self {
        let mut lexer = Self {
            text,
            file,
            at: 0,
            by_line,
            has_long_string: false,
            unclosed_strings: 0,
            slips: Vec::new(),
            faults: Vec::new(),
            words: RecentWords::for_source(text.len()),
            out: Lexed::default(),
        };
        while lexer.faults.len() < MAX_ERRORS
            && let Err(fault) = lexer.read_on()
        {
            lexer.faults.push(fault);
        }
        lexer
    }

    /// Reads to the end, or to just after a fault.
    fn read_on(&mut self) -> Result<(), Error> {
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
                self.symbol(first, start)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn rest(&self) -> &'a str {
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
        let is_long = length.is_some_and(|length| raw.is_none() && body[..length].contains('\n'));
        self.has_long_string |= is_long;
        if let Some(length) = length.filter(|_| !(is_long && self.by_line)) {
            self.at = body_start + length;
            return Ok(true);
        }
        // The brackets and the comma that end the line were most likely there before the quote was typed.
        let line = body.split('\n').next().unwrap_or(body);
        self.at = body_start + line.trim_end_matches([')', ']', '>', ',', ';', ' ']).len();
        self.out.tokens.push(Token { kind: Kind::Literal, text: Text::fixed("\"\""), span: self.span(start) });
        self.unclosed_strings += 1;
        Err(Error::new(Span::new(self.file, start..body_start), "this string is never closed"))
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

    fn symbol(&mut self, written: char, start: usize) -> Result<(), Error> {
        let span = self.span(start);
        let meant = ascii_twin(written).unwrap_or(written);
        let text = symbol_text(meant).ok_or_else(|| stray_character(written, span))?;
        let kind = match meant {
            '(' | '[' | '{' => Kind::Open,
            ')' | ']' | '}' => Kind::Close,
            _ => Kind::Punct { joint: self.rest().starts_with(|c| is_punctuation(ascii_twin(c).unwrap_or(c))) },
        };
        // Reading on as if the right key had been pressed keeps one slip to one error.
        if meant != written && self.slips.len() < MAX_ERRORS {
            self.slips.push(stray_character(written, span));
        }
        self.out.tokens.push(Token { kind, text: Text::fixed(text), span });
        Ok(())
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
