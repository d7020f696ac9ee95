//! The keys and constants that an expression or a message names.

use bt_lang::expr::Expr;
use bt_lang::token::{self, Kind, Span, Token};
use bt_lang::{Errors, lex};

use crate::lsp::cursor::ends_with;

/// The names in `expr` that may be constants: those with a capital that are no part of a path, a field or a call.
pub fn capitalised(expr: &Expr) -> impl Iterator<Item = &Token> {
    let tokens = &expr.0;
    let is_lone = |&at: &usize| {
        let follows = |operator: &str| ends_with(&tokens[..at], operator);
        tokens[at].kind == Kind::Ident
            && tokens[at].name().starts_with(char::is_uppercase)
            && !follows("::")
            && (!follows(".") || follows(".."))
            && !matches!(token::operator(&tokens[at + 1..]), "::" | "(" | ":")
    };
    (0..tokens.len()).filter(is_lone).map(|at| &tokens[at])
}

/// What stands between each pair of braces in the literal `message`, with each token at its own place in the file.
pub fn placeholders(message: &Token) -> Vec<Expr> {
    let written = message.text.as_str();
    let has_escapes = written.starts_with('"');
    let mut found = Vec::new();
    let mut at = 0;
    while let Some(distance) = written[at..].find(['{', '\\']) {
        at += distance;
        let rest = &written[at..];
        at += match rest.as_bytes() {
            [b'\\', b'u', b'{', ..] if has_escapes => 3,
            [b'\\', b'\\', ..] | [b'{', b'{', ..] => 2,
            [b'{', ..] => {
                let inside = rest[1..].split([':', '}', '{', '"']).next().unwrap_or_default();
                found.push(placed(inside, message.span, at + 1));
                1 + inside.len()
            }
            _ => 1,
        };
    }
    found
}

/// The tokens of `text`, which starts `offset` bytes into `literal`.
fn placed(text: &str, literal: Span, offset: usize) -> Expr {
    let start = literal.range().start + offset;
    let mut tokens = lex::lex(text, literal.file, &mut Errors::default()).unwrap_or_default().tokens;
    for token in &mut tokens {
        let within = token.span.range();
        token.span = Span::new(literal.file, start + within.start..start + within.end);
    }
    // As in `format!`, `{type}` shows `r#type`.
    if let Some(first) = tokens.first_mut().filter(|first| first.kind == Kind::Ident && !first.is_plain_name()) {
        first.text = format!("r#{}", first.text).as_str().into();
    }
    Expr(tokens)
}
