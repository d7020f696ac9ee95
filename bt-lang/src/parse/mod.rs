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

use crate::ast::{Body, Node};
use crate::lex::Mended;
use crate::token::{Span, Token};
use crate::{Errors, lex};
pub(crate) use attributes::deadline_unit;
use cursor::Cursor;
use items::Reading;

/// Parses a macro's input, or tokens that needed no mending. `whole` is where to report that something is missing.
///
/// It stops at a declaration that it cannot read, since rustc would report each use of that.
pub fn tokens(tokens: &[Token], whole: Span, errors: &mut Errors) -> Body {
    items::body(Cursor::new(tokens, whole), Reading { nesting: 0, reads_on: false }, errors)
}

/// Parses the text of file number `file`, to its end whatever is wrong in it.
pub fn text(text: &str, file: u32, errors: &mut Errors) -> Body {
    let whole = Span::new(file, 0..0);
    let Some(Mended { lexed, doubts }) = lex::mend(text, file, errors) else {
        return Body { root: Some(Node::broken(whole)), ..Body::default() };
    };
    doubts.iter().for_each(|&doubt| errors.doubt(doubt));
    let mut body = items::body(Cursor::new(&lexed.tokens, whole), Reading { nesting: 0, reads_on: true }, errors);
    // A file that includes this one cannot rely on whether it has a root.
    if doubts.contains(&Span::all_of(file)) {
        body.root.get_or_insert_with(|| Node::broken(whole)).broken = true;
    }
    body
}
