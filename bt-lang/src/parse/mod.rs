//! The grammar: tokens to [`ast`](crate::ast).
//!
//! The parser reads on after a mistake, and marks what it could not read as broken.

mod args;
mod attributes;
mod constants;
mod cursor;
mod items;
mod labels;
mod nodes;

use crate::ast::Body;
use crate::token::{Span, Token};
use crate::{Errors, lex};

/// Parses a file or a macro's input. `whole` is where to report that something is missing from it.
pub fn tokens(tokens: &[Token], whole: Span, errors: &mut Errors) -> Body {
    items::body(cursor::Cursor::new(tokens, whole), 0, errors)
}

/// Parses the text of file number `file`.
pub fn text(text: &str, file: u32, errors: &mut Errors) -> Body {
    let whole = Span::new(file, 0..0);
    match lex::lex(text, file, errors) {
        Some(lexed) => tokens(&lexed.tokens, whole, errors),
        None => Body { root: Some(nodes::broken(whole)), ..Body::default() },
    }
}
