//! The text of one tree file or block.

use bt_lang::lex::{self, Lexed};
use bt_lang::token::Span;
use bt_lang::{Error, Errors, parse};

use super::tree;

/// Formats the text of a `.bt` file, whose lines end in `\n`. `None` after a mistake in it.
pub fn script(text: &str, file: u32, errors: &mut Errors) -> Option<String> {
    body(text, file, "").map_err(|found| found.into_iter().for_each(|error| errors.push(error))).ok()
}

/// Formats a tree's text with `margin` before each line, and proves that the result says the same.
pub(super) fn body(text: &str, file: u32, margin: &str) -> Result<String, Vec<Error>> {
    let read = |text| {
        let mut errors = Errors::default();
        let lexed = lex::lex(text, file, &mut errors).unwrap_or_default();
        let body = parse::tokens(&lexed.tokens, Span::new(file, 0..0), &mut errors);
        if errors.is_empty() { Ok((lexed, body)) } else { Err(errors.into_sorted()) }
    };
    let (lexed, body) = read(text)?;
    let formatted = tree::lay_out(text, &lexed, &body, margin);
    let refusal = "this tree would not read the same once formatted, so it is left as it is";
    match read(&formatted) {
        Ok((new, same)) if same == body && comments(&formatted, &new).eq(comments(text, &lexed)) => Ok(formatted),
        _ => Err(vec![Error::new(body.extent.0, refusal)]),
    }
}

fn comments<'a>(text: &'a str, lexed: &'a Lexed) -> impl Iterator<Item = &'a str> {
    lexed.comments.iter().map(|comment| text[comment.range()].trim_end())
}
