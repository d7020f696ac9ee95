//! A position in a run of tokens.

use crate::Error;
use crate::ast::Name;
use crate::expr::Expr;
use crate::token::{self, Kind, Span, Token};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub rest: &'a [Token],
    /// The last token taken.
    pub last: Span,
}

impl<'a> Cursor<'a> {
    pub fn new(rest: &'a [Token], before: Span) -> Self {
        Self { rest, last: before }
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.rest.first()
    }

    /// The next token's span, or the last one's at the end.
    pub fn span(&self) -> Span {
        self.peek().map_or(self.last, |token| token.span)
    }

    #[inline]
    pub fn at(&self, text: &str) -> bool {
        self.peek().is_some_and(|token| token.is(text))
    }

    pub fn kind_at(&self, offset: usize) -> Option<Kind> {
        self.rest.get(offset).map(|token| token.kind)
    }

    pub fn take(&mut self, count: usize) -> &'a [Token] {
        let taken;
        (taken, self.rest) = self.rest.split_at(count.min(self.rest.len()));
        self.last = taken.last().map_or(self.last, |token| token.span);
        taken
    }

    /// Takes one token, or a whole bracketed group.
    pub fn skip(&mut self) -> &'a [Token] {
        self.take(token::skip(self.rest, 0))
    }

    /// Takes a word or one punctuation character.
    #[inline]
    pub fn eat(&mut self, text: &str) -> bool {
        self.at(text) && !self.take(1).is_empty()
    }

    pub fn eat_operator(&mut self, operator: &str) -> bool {
        token::starts_with(self.rest, operator) && !self.take(operator.len()).is_empty()
    }

    /// Takes the group that `open` starts, and gives a cursor over its contents.
    #[inline]
    pub fn group(&mut self, open: &str) -> Option<Cursor<'a>> {
        match self.at(open).then(|| self.skip())? {
            [open, inner @ .., _] => Some(Cursor::new(inner, open.span)),
            _ => None,
        }
    }

    /// Takes the `<` that is next, and all up to its `>`.
    pub fn angled(&mut self) -> Result<&'a [Token], Error> {
        let end =
            token::skip_angles(self.rest, 0).ok_or_else(|| Error::new(self.span(), "this `<` is never closed"))?;
        Ok(self.take(end))
    }

    pub fn expected(&self, what: &str) -> Error {
        match self.peek() {
            Some(token) if token.kind == Kind::Doc => {
                let error = Error::new(token.span, format!("expected {what}, found a doc comment"));
                error.help("write `//` for a plain comment")
            }
            Some(token) => {
                let found: String = token::operator(self.rest).chars().take(40).collect();
                Error::new(token.span, format!("expected {what}, found `{found}`"))
            }
            None => Error::new(self.last, format!("expected {what} after this")),
        }
    }

    pub fn name(&mut self, what: &str) -> Result<Name, Error> {
        let token = self.peek().filter(|token| token.is_plain_name()).ok_or_else(|| self.expected(what))?;
        self.take(1);
        Ok(Name::new(&token.text, token.span))
    }

    pub fn docs(&mut self) -> Vec<String> {
        let count = self.rest.iter().take_while(|token| token.kind == Kind::Doc).count();
        self.take(count).iter().map(|token| token.text.to_string()).collect()
    }

    /// Takes doc comments and attributes, and gives the lines of the former and the contents of the latter.
    ///
    /// The lines that follow a `#[doc = ..]` become such attributes too, so that they stay in order.
    pub fn docs_and_attributes(&mut self) -> Result<(Vec<String>, Vec<Expr>), Error> {
        if self.kind_at(0) == Some(Kind::Ident) {
            return Ok((Vec::new(), Vec::new()));
        }
        let mut docs = self.docs();
        let mut attributes = Vec::new();
        let mut follows_doc = false;
        while self.eat("#") {
            let inner = self.group("[").ok_or_else(|| self.expected("`[`"))?.rest;
            follows_doc |= inner.windows(2).any(|pair| pair[0].is("doc") && pair[1].is("="));
            if inner.is_empty() {
                return Err(Error::new(self.last, "this attribute is empty"));
            }
            attributes.push(Expr(inner.to_vec()));
            let place = self.span();
            for line in self.docs() {
                match follows_doc {
                    true => attributes.extend(Expr::from_text(&format!("doc = {line:?}"), place)),
                    false => docs.push(line),
                }
            }
        }
        Ok((docs, attributes))
    }

    /// Takes a type, which ends at any of `stops` outside its angle brackets.
    pub fn ty(&mut self, stops: &[&str]) -> Result<Expr, Error> {
        let mut tokens = Vec::new();
        let mut ahead = *self;
        while ahead.peek().is_some() && !stops.iter().any(|stop| ahead.at(stop)) {
            tokens.extend_from_slice(if ahead.at("<") { ahead.angled()? } else { ahead.skip() });
        }
        *self = ahead;
        if tokens.is_empty() { Err(self.expected("a type")) } else { Ok(Expr(tokens)) }
    }

    /// Takes tokens up to `stop`, outside brackets and turbofish.
    #[inline]
    pub fn until(&mut self, stop: &str) -> &'a [Token] {
        let mut end = 0;
        while self.rest.get(end).is_some_and(|token| !token.is(stop)) {
            end = match self.rest[end].kind {
                Kind::Open => token::skip(self.rest, end),
                _ => crate::expr::turbofish_end(self.rest, end).unwrap_or(end + 1),
            };
        }
        self.take(end)
    }
}
