//! The stages of the language, each through its public functions.

mod damaged_input;
mod files;
mod lexing;
mod parsing;
mod reading_on;
mod slips;

use bt_lang::ast::Body;
use bt_lang::{Errors, parse};

/// What could be read of `text`, and each mistake as its guilty text and message.
fn read(text: &str) -> (Body, Vec<String>) {
    let mut errors = Errors::default();
    let body = parse::text(text, 1, &mut errors);
    let show = |error: bt_lang::Error| format!("{}: {}", &text[error.span.range()], error.message);
    (body, errors.into_sorted().into_iter().map(show).collect())
}
