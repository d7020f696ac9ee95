//! AkiBTDSL, the script language of the AkiBT behaviour trees.

use bt_lang::ast::Body;
use bt_lang::manifest::Manifest;
use bt_lang::token::Span;
use bt_lang::{Error, Errors};

/// Reads the text of file number `file`. Spans point into that text.
pub fn read(_text: &str, file: u32, _manifest: Option<&Manifest>, errors: &mut Errors) -> Body {
    errors.push(Error::new(Span::new(file, 0..0), "this release does not read AkiBTDSL"));
    Body::default()
}
