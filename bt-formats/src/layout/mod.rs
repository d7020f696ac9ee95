//! The formatter: the layout of [`bt_lang::print`], with every comment kept and every name as it was written.
//!
//! ```
//! let mut errors = bt_lang::Errors::default();
//! let text = bt_formats::layout::script("Fallback{Flee, // first\n Repeat(3)[Attack]}", 1, &mut errors);
//! assert_eq!(text.unwrap(), "Fallback[\n    Flee, // first\n    Repeat(3)< Attack >,\n]\n");
//! ```

mod page;
mod rust;
mod tree;

use bt_lang::lex::{self, Lexed};
use bt_lang::print::{INDENT, WIDTH};
use bt_lang::token::Span;
use bt_lang::{Error, Errors, parse};

pub use rust::rust;

/// Formats the text of a `.bt` file, whose lines end in `\n`. `None` after a mistake in it.
pub fn script(text: &str, file: u32, errors: &mut Errors) -> Option<String> {
    body(text, file, "").map_err(|found| found.into_iter().for_each(|error| errors.push(error))).ok()
}

/// Formats a tree's text with `margin` before each line, and proves that the result says the same.
fn body(text: &str, file: u32, margin: &str) -> Result<String, Vec<Error>> {
    let read = |text| {
        let mut errors = Errors::default();
        let lexed = lex::lex(text, file, &mut errors).unwrap_or_default();
        let body = parse::tokens(&lexed.tokens, Span::new(file, 0..0), &mut errors);
        if errors.is_empty() { Ok((lexed, body)) } else { Err(errors.into_sorted()) }
    };
    let (lexed, body) = read(text)?;
    let formatted = tree::lay_out(text, &lexed, &body, margin);
    match read(&formatted) {
        Ok((new, same)) if same == body && comments(&formatted, &new).eq(comments(text, &lexed)) => Ok(formatted),
        _ => Err(vec![Error::new(
            body.extent.0,
            "this tree would not read the same once formatted, so it is left as it is",
        )]),
    }
}

fn comments<'a>(text: &'a str, lexed: &'a Lexed) -> impl Iterator<Item = &'a str> {
    lexed.comments.iter().map(|comment| text[comment.range()].trim_end())
}

/// The spaces and tabs that start the last line of `text`.
fn last_indent(text: &str) -> &str {
    let line = last_line(text);
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

/// Columns, with a tab as one level of indentation.
fn width(text: &str) -> usize {
    text.chars().map(|c| if c == '\t' { INDENT.len() } else { 1 }).sum()
}
