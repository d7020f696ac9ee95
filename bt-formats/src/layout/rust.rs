//! The `bt!` blocks of a Rust file, which rustfmt passes over.

use std::ops::Range;

use bt_lang::print::{INDENT, WIDTH};
use bt_lang::token::{self, Kind, Span, Token};
use bt_lang::{Error, Errors, lex};

use super::lines::{last_indent, last_line, width};
use super::script::body;

/// Formats each `bt!` block of a Rust file, and changes no byte outside them. `None` after a mistake in one.
///
/// A block that holds a macro's `$` variables, or directly follows `#[rustfmt::skip]`, stays as it is.
pub fn rust(text: &str, file: u32, errors: &mut Errors) -> Option<String> {
    if !text.match_indices("bt").any(|(at, _)| text[at + 2..].trim_start().starts_with('!')) {
        return Some(text.into());
    }
    let tokens = lex::lex(text, file, errors)?.tokens;
    let crlf = text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
    let mut formatted = String::new();
    let mut copied_to = 0;
    let mut is_sound = true;
    for inside in blocks(&tokens).into_iter().filter(|inside| !is_skipped(&tokens[..inside.start])) {
        let inside = tokens[inside.start - 1].span.range().end..tokens[inside.end].span.range().start;
        formatted.push_str(&text[copied_to..inside.start]);
        match block(&text[inside.clone()], file, &formatted) {
            Ok(block) if crlf => formatted.push_str(&block.replace("\r\n", "\n").replace('\n', "\r\n")),
            Ok(block) => formatted.push_str(&block),
            Err(found) => {
                is_sound = false;
                for error in found {
                    let Range { start, end } = error.span.range();
                    errors.push(Error { span: Span::new(file, inside.start + start..inside.start + end), ..error });
                }
            }
        }
        copied_to = inside.end;
    }
    is_sound.then(|| formatted + &text[copied_to..])
}

/// The indices of the tokens between the brackets of each `bt!` block, unless it holds a macro's `$` variables.
pub fn blocks(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut blocks = Vec::new();
    let mut at = 0;
    while let Some([name, bang, open]) = tokens.get(at..at + 3) {
        if !(name.is("bt") && bang.is("!") && open.kind == Kind::Open) {
            at += 1;
            continue;
        }
        let end = token::skip(tokens, at + 2);
        if !tokens[at..end].iter().any(|token| token.is("$")) {
            blocks.push(at + 3..end - 1);
        }
        at = end;
    }
    blocks
}

/// Whether the block whose opening bracket ends `before` directly follows `#[rustfmt::skip]`.
fn is_skipped(before: &[Token]) -> bool {
    const SKIP: [&str; 7] = ["#", "[", "rustfmt", ":", ":", "skip", "]"];
    let is_in_path = |token: &&Token| token.is_plain_name() || token.is("crate") || token.is(":");
    let before_path = before.iter().rev().skip(["!", "{"].len()).skip_while(is_in_path);
    before_path.map(|token| &token.text).take(SKIP.len()).eq(SKIP.iter().rev())
}

/// The inside of a block whose opening bracket ends `before`. A block on one line stays there if it fits.
fn block(inside: &str, file: u32, before: &str) -> Result<String, Vec<Error>> {
    let indent = last_indent(before);
    // The first pass places mistakes in the text as it stands; the layout needs plain line endings.
    let margin = format!("{indent}{INDENT}");
    let mut lines = body(inside, file, &margin)?;
    if inside.contains("\r\n") {
        lines = body(&inside.replace("\r\n", "\n"), file, &margin)?;
    }
    let line = lines.trim();
    let pad = if before.ends_with('{') { " " } else { "" };
    let fits = width(last_line(before)) + width(line) + 2 * pad.len() < WIDTH;
    Ok(if line.is_empty() {
        String::new()
    } else if fits && !inside.contains('\n') && !line.contains('\n') {
        format!("{pad}{line}{pad}")
    } else {
        format!("\n{lines}{indent}")
    })
}
