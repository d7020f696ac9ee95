//! The `'label:` before a node.

use super::cursor::Cursor;
use crate::Error;
use crate::ast::Name;
use crate::limits::MAX_LABEL_BYTES;
use crate::token::Kind;

/// Takes a label and its colon, if one is next.
pub(super) fn label(input: &mut Cursor<'_>) -> Result<Option<Name>, Error> {
    let Some(token) = input.peek().filter(|token| token.kind == Kind::Lifetime) else { return Ok(None) };
    let label = Name::new(token.text.trim_start_matches('\'').trim_start_matches("r#"), token.span);
    input.take(1);
    if label.text.len() > MAX_LABEL_BYTES {
        return Err(Error::new(label.span, format!("this label is longer than the limit of {MAX_LABEL_BYTES} bytes")));
    }
    if !input.eat(":") {
        let error = Error::new(label.span, "a label is followed by `:`");
        return Err(error.help(format!("write `'{}: Node`", label.text)));
    }
    if input.kind_at(0) == Some(Kind::Lifetime) {
        return Err(Error::new(input.span(), "a node has one label, and this is a second").help("remove one of them"));
    }
    if input.at("#") || input.kind_at(0) == Some(Kind::Doc) {
        let error = Error::new(input.span(), "a label stands directly before its node's name");
        return Err(error.help("move attributes and doc comments before the label"));
    }
    Ok(Some(label))
}
