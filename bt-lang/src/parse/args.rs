//! A node's arguments, and the keys and values that declarations share with them.

use super::cursor::Cursor;
use crate::ast::{Arg, Flow, Key, Name, Path};
use crate::expr::Expr;
use crate::literal::{Literal, is_unit};
use crate::token::{self, Kind, Token};
use crate::{Error, Errors};

/// The arguments that could be read, and whether any could not.
pub(super) fn list(mut input: Cursor<'_>, node: &Path, errors: &mut Errors) -> (Vec<Arg>, bool) {
    let mut args = Vec::new();
    let mut broken = false;
    while input.peek().is_some() && !errors.is_full() {
        match errors.keep(argument(&mut input, node)) {
            Some(arg) => args.push(arg),
            None => broken = true,
        }
        if !input.eat(",") {
            input.until(",");
            input.eat(",");
        }
    }
    (args, broken)
}

fn argument(input: &mut Cursor<'_>, node: &Path) -> Result<Arg, Error> {
    if input.eat("let") {
        let key = key(input, ",")?;
        let value = key.value.ok_or_else(|| input.expected("`= value`"))?;
        return Ok(Arg { port: None, flow: Flow::Let(key.name, key.ty), value });
    }
    let after_name = input.rest.split_first().filter(|(first, _)| first.kind == Kind::Ident);
    let port = match after_name.map(|(name, rest)| (name, token::operator(rest))) {
        Some((_, ":" | "=>")) => Some(input.name("a port's name")?),
        Some((name, "=")) if node.text() == "Let" => {
            let value = Expr(Cursor::new(&input.rest[2..], input.last).until(",").to_vec());
            let error = Error::new(input.rest[1].span, "`Let` takes the value, and then the key");
            return Err(error.help(format!("write `Let({value}, => {})`", name.text)));
        }
        Some((name, "=")) => {
            let help =
                format!("write `{0}: value`, `{0} => key` for a port that is written, or `==` to compare", name.text);
            return Err(Error::new(input.rest[1].span, "a port is not given with `=`").help(help));
        }
        _ => None,
    };
    if port.is_some() {
        input.eat(":");
    }
    if token::starts_with(input.rest, "->") {
        let error = Error::new(token::span_of(&input.rest[..2]), "a key that is written follows `=>`, not `->`");
        return Err(error.help("write `=>`"));
    }
    let flow = if input.eat_operator("=>") { Flow::Out } else { Flow::In };
    let value = value(input, ",")?;
    if flow == Flow::Out && !is_writable(&value) {
        let error = Error::new(value.span(), format!("`=>` writes to a key, and `{value}` is not one"));
        return Err(error.help("remove the `=>` to pass a value in"));
    }
    Ok(Arg { port, flow, value })
}

/// `name: Type`, with an optional `= value`, up to `end`.
pub(super) fn key(input: &mut Cursor<'_>, end: &str) -> Result<Key, Error> {
    let name = input.name("a key's name")?;
    if name.as_str().starts_with(char::is_uppercase) || name.text == "cx" {
        let error = Error::new(name.span, format!("`{}` cannot be a key's name", name.text));
        return Err(error.help("a key does not start with a capital, and `cx` is the context"));
    }
    type_and_value(name, input, end)
}

/// What follows `name` in its declaration.
pub(super) fn type_and_value(name: Name, input: &mut Cursor<'_>, end: &str) -> Result<Key, Error> {
    if !input.eat(":") {
        let error = Error::new(name.span, format!("`{}` needs a type", name.text));
        return Err(error.help(format!("write `{}: Type`", name.text)));
    }
    let ty = input.ty(&["=", end])?;
    let value = if input.eat("=") { Some(value(input, end)?) } else { None };
    Ok(Key { name, ty, value, attributes: Vec::new() })
}

/// A place, or one that is still being typed, which an editor can complete only if it reaches rustc.
fn is_writable(value: &Expr) -> bool {
    match value.0.split_last() {
        Some((last, before)) if last.is(".") => Expr(before.to_vec()).is_place(),
        _ => value.is_place(),
    }
}

/// An expression that ends at `end`.
fn value(input: &mut Cursor<'_>, end: &str) -> Result<Expr, Error> {
    let tokens = input.until(end);
    if tokens.is_empty() {
        return Err(input.expected("a value"));
    }
    if let [name @ Token { kind: Kind::Ident, .. }] = tokens {
        return Ok(Expr(vec![name.clone()]));
    }
    if let Some(doc) = tokens.iter().find(|token| token.kind == Kind::Doc) {
        return Err(Error::new(doc.span, "a value takes no doc comment").help("write `//` for a plain comment"));
    }
    for token in tokens.iter().filter(|token| token.text.starts_with(|c: char| c.is_ascii_digit())) {
        Literal::parse(&token.text).map_err(|cause| Error::new(token.span, cause))?;
    }
    let mut at = token::skip(tokens, 0);
    while at < tokens.len() {
        check_gap(&tokens[at - 1], &tokens[at..], end)?;
        at = token::skip(tokens, at);
    }
    Ok(Expr(tokens.to_vec()))
}

/// Finds where one value ends and another starts with no separator between them.
fn check_gap(before: &Token, rest: &[Token], end: &str) -> Result<(), Error> {
    let next = &rest[0];
    if token::starts_with(rest, "=>") {
        let error = Error::new(next.span.to(rest[1].span), "this `=>` follows a value");
        return Err(error.help("write `=> key` as an argument of its own, after a comma"));
    }
    let starts_anew = next.kind == Kind::Literal || next.is_plain_name() || next.is("let") || next.is("const");
    if !before.ends_operand() || !starts_anew {
        return Ok(());
    }
    Err(if before.kind == Kind::Literal && is_unit(&next.text) {
        let help = format!("write `{}{}`", before.text, next.text);
        Error::new(next.span, "a unit follows its number without a space").help(help)
    } else {
        Error::new(next.span, format!("missing `{end}` before `{}`", next.text))
    })
}
