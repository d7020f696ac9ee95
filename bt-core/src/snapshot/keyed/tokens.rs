//! The text of a keyed snapshot is words and strings, with a space or a line break after each.

use core::fmt::{self, Display, Write};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// It is written as its length in bytes, a colon and itself. So it needs no escapes, and can be lent as it stands.
    Text(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    pub rest: &'a str,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let (word, rest) = self.rest.split_at(self.rest.bytes().position(|byte| matches!(byte, b' ' | b'\n' | b':'))?);
        let (token, rest) = match rest.strip_prefix(':') {
            Some(rest) => rest.split_at_checked(word.parse().ok()?).map(|(text, rest)| (Token::Text(text), rest))?,
            None => (Token::Word(word), rest),
        };
        self.rest = rest.strip_prefix([' ', '\n'])?;
        // A record's last token has both.
        self.rest = self.rest.strip_prefix('\n').unwrap_or(self.rest);
        Some(token)
    }
}

impl<'a> Tokens<'a> {
    pub fn word(&mut self) -> Option<&'a str> {
        if let Token::Word(word) = self.next()? { Some(word) } else { None }
    }

    pub fn text(&mut self) -> Option<&'a str> {
        if let Token::Text(text) = self.next()? { Some(text) } else { None }
    }

    /// Passes the next token if it is `word`.
    pub fn eat(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let is_next = ahead.word() == Some(word);
        if is_next {
            *self = ahead;
        }
        is_next
    }

    /// Passes one value, and gives its text.
    pub fn value(&mut self) -> Option<&'a str> {
        let start = self.rest;
        let mut open = 0_usize;
        loop {
            match self.next()? {
                Token::Word("some") => continue,
                Token::Word("[" | "{") => open += 1,
                Token::Word("]" | "}") => open = open.checked_sub(1)?,
                _ => {}
            }
            if open == 0 {
                return Some(&start[..start.len() - self.rest.len()]);
            }
        }
    }
}

/// Displays as a [`Token::Text`].
pub(super) struct Text<T>(pub T);

impl<T: Display> Display for Text<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        struct Length(usize);

        impl Write for Length {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0 += text.len();
                Ok(())
            }
        }

        let mut length = Length(0);
        write!(length, "{}", self.0)?;
        write!(f, "{}:{}", length.0, self.0)
    }
}
