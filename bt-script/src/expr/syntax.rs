//! Parses an expression, within limits.

use std::cell::OnceCell;

use bt_lang::Error;
use bt_lang::ir::{KeyRef, Operand};
use bt_lang::token::{self, Kind, Span, Token};

use crate::limits::{MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_TOKENS};
use crate::types::ty::Ty;

pub(crate) struct Syntax<'a> {
    pub form: Form<'a>,
    pub parts: Vec<Syntax<'a>>,
    pub span: Span,
    /// For a part such as `1` or `None`, the type that its use gives it.
    pub inferred: OnceCell<Ty>,
    height: usize,
}

#[derive(Clone)]
pub(crate) enum Form<'a> {
    Literal(&'a Token),
    Key(KeyRef, &'a Token),
    /// A constant or a variant.
    Path(String),
    Call(String),
    /// The receiver is the first part.
    Method(&'a Token),
    Field(&'a str),
    Index,
    Unary(&'a str),
    Binary(&'a str),
    Cast(&'a Token),
    If,
    Array,
    /// `vec![..]`
    Vec,
}

pub(crate) fn parse(operand: &Operand) -> Result<Syntax<'_>, Error> {
    let tokens = &operand.expr.0;
    if tokens.len() > MAX_EXPRESSION_TOKENS {
        let message = format!("this expression is longer than the limit of {MAX_EXPRESSION_TOKENS} tokens");
        return Err(Error::new(tokens[0].span, message));
    }
    let mut parser = Parser { operand, at: 0, depth: 0 };
    let syntax = parser.expression(0)?;
    if parser.at < tokens.len() { Err(parser.unexpected()) } else { Ok(syntax) }
}

const COMPARISON: u8 = 3;
const UNARY: u8 = 11;

/// The level of a binary operator. Those at level 1 bind loosest.
fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "==" | "!=" | "<" | ">" | "<=" | ">=" => COMPARISON,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "<<" | ">>" => 7,
        "+" | "-" => 8,
        "*" | "/" | "%" => 9,
        "as" => 10,
        _ => return None,
    })
}

struct Parser<'a> {
    operand: &'a Operand,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a [Token] {
        &self.operand.expr.0[self.at..]
    }

    fn last_span(&self) -> Span {
        self.operand.expr.0.get(self.at.saturating_sub(1)).map(|token| token.span).unwrap_or_default()
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().first().is_some_and(|token| token.is(text));
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Result<(), Error> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn next(&mut self, wanted: impl Fn(Kind) -> bool) -> Result<&'a Token, Error> {
        let token = self.rest().first().filter(|token| wanted(token.kind)).ok_or_else(|| self.unexpected())?;
        self.at += 1;
        Ok(token)
    }

    fn unexpected(&self) -> Error {
        let Some(token) = self.rest().first() else {
            return Error::new(self.last_span(), "this expression is not finished");
        };
        let help = match token::operator(self.rest()) {
            "=" => "compare with `==`, and assign with `Let(value, => key)`",
            "self" => "a key stands alone, without `self.`",
            "?" => "`?` stands only at the end of a `With` value",
            _ => "scripts have literals, keys, fields, indexing, operators, `if`, `as`, arrays and listed functions",
        };
        let found: String = token::operator(self.rest()).chars().take(40).collect();
        Error::new(token.span, format!("`{found}` cannot stand here in a script")).help(help)
    }

    fn too_deep(span: Span) -> Error {
        Error::new(span, format!("this expression nests deeper than the limit of {MAX_EXPRESSION_DEPTH}"))
            .help("compute part of it with `Let`")
    }

    fn build(&self, form: Form<'a>, parts: Vec<Syntax<'a>>, start: Span) -> Result<Syntax<'a>, Error> {
        let height = 1 + parts.iter().map(|part| part.height).max().unwrap_or(0);
        if height > MAX_EXPRESSION_DEPTH {
            return Err(Self::too_deep(start));
        }
        Ok(Syntax { form, parts, span: start.to(self.last_span()), inferred: OnceCell::new(), height })
    }

    fn expression(&mut self, tighter_than: u8) -> Result<Syntax<'a>, Error> {
        self.depth += 1;
        if self.depth > MAX_EXPRESSION_DEPTH {
            return Err(Self::too_deep(self.last_span()));
        }
        let mut left = self.unary()?;
        let mut compared = false;
        while let operator = token::operator(self.rest())
            && let Some(level) = precedence(operator)
            && level > tighter_than
            && self.rest()[0].kind != Kind::Literal
        {
            if std::mem::replace(&mut compared, level == COMPARISON) && compared {
                let error = Error::new(self.rest()[0].span, "comparisons cannot be chained");
                return Err(error.help("write `a < b && b < c`"));
            }
            let start = left.span;
            left = if self.eat("as") {
                let ty = self.next(|kind| kind == Kind::Ident)?;
                self.build(Form::Cast(ty), vec![left], start)?
            } else {
                self.at += operator.len();
                let right = self.expression(level)?;
                self.build(Form::Binary(operator), vec![left, right], start)?
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn unary(&mut self) -> Result<Syntax<'a>, Error> {
        let Some(first) = self.rest().first().filter(|token| ["-", "!", "&", "*"].iter().any(|sign| token.is(sign)))
        else {
            let primary = self.primary()?;
            return self.postfix(primary);
        };
        self.at += 1;
        let operand = self.expression(UNARY)?;
        self.build(Form::Unary(&first.text), vec![operand], first.span)
    }

    fn postfix(&mut self, mut value: Syntax<'a>) -> Result<Syntax<'a>, Error> {
        loop {
            let start = value.span;
            if self.eat("[") {
                let index = self.expression(0)?;
                self.expect("]")?;
                value = self.build(Form::Index, vec![value, index], start)?;
            } else if token::operator(self.rest()) == "." && self.eat(".") {
                let name = self.next(|kind| matches!(kind, Kind::Ident | Kind::Literal))?;
                if self.eat("(") {
                    let parts = [value].into_iter().chain(self.list(")")?).collect();
                    value = self.build(Form::Method(name), parts, start)?;
                } else {
                    // `pair.0.1` has the one token `0.1`.
                    for field in name.name().split('.') {
                        value = self.build(Form::Field(field), vec![value], start)?;
                    }
                }
            } else {
                return Ok(value);
            }
        }
    }

    fn list(&mut self, closer: &str) -> Result<Vec<Syntax<'a>>, Error> {
        let mut parts = Vec::new();
        while !self.eat(closer) {
            parts.push(self.expression(0)?);
            if !self.eat(",") {
                self.expect(closer)?;
                break;
            }
        }
        Ok(parts)
    }

    fn primary(&mut self) -> Result<Syntax<'a>, Error> {
        let keys = &self.operand.keys;
        let key = keys.binary_search_by_key(&self.at, |&(at, _)| at).ok().map(|found| keys[found].1);
        let first = self.next(|kind| matches!(kind, Kind::Literal | Kind::Ident | Kind::Open))?;
        let (form, parts) = match (key, first.text.as_str()) {
            (Some(key), _) => (Form::Key(key, first), Vec::new()),
            (_, "true" | "false") => (Form::Literal(first), Vec::new()),
            _ if first.kind == Kind::Literal => (Form::Literal(first), Vec::new()),
            (_, "(") => {
                let inner = self.expression(0)?;
                return self.expect(")").map(|()| inner);
            }
            (_, "[") => (Form::Array, self.list("]")?),
            (_, "if") => (Form::If, self.branches()?),
            (_, "vec") if self.eat("!") => (Form::Vec, self.expect("[").and_then(|()| self.list("]"))?),
            _ if first.is_plain_name() || first.is("crate") => {
                let path = self.path(first)?;
                if self.eat("(") { (Form::Call(path), self.list(")")?) } else { (Form::Path(path), Vec::new()) }
            }
            _ => {
                self.at -= 1;
                return Err(self.unexpected());
            }
        };
        self.build(form, parts, first.span)
    }

    fn path(&mut self, first: &Token) -> Result<String, Error> {
        let mut path = first.name().to_owned();
        while token::starts_with(self.rest(), "::") {
            self.at += 2;
            path = format!("{path}::{}", self.next(|kind| kind == Kind::Ident)?.name());
        }
        Ok(path)
    }

    fn branches(&mut self) -> Result<Vec<Syntax<'a>>, Error> {
        let test = self.expression(0)?;
        let then = self.block()?;
        if !self.eat("else") {
            return Err(Error::new(self.last_span(), "an `if` that gives a value needs an `else`"));
        }
        let chained = self.rest().first().is_some_and(|token| token.is("if"));
        Ok(vec![test, then, if chained { self.expression(UNARY)? } else { self.block()? }])
    }

    fn block(&mut self) -> Result<Syntax<'a>, Error> {
        self.expect("{")?;
        let value = self.expression(0)?;
        self.expect("}").map(|()| value)
    }
}
