//! Tokens to text, spaced as rustfmt would space them on one line.

use crate::token::{self, Kind, Token};

/// Writes an expression.
pub fn expression(tokens: &[Token]) -> String {
    let mut text = String::new();
    push_expression(&mut text, tokens);
    text
}

/// Writes an expression at the end of `text`.
pub(crate) fn push_expression(text: &mut String, tokens: &[Token]) {
    match tokens {
        [only] if only.kind != Kind::Doc => text.push_str(&only.text),
        _ => write(text, tokens, false),
    }
}

/// Writes a type, generics or an attribute, where `<` is a bracket.
pub fn ty(tokens: &[Token]) -> String {
    let mut text = String::new();
    write(&mut text, tokens, true);
    text
}

fn write(text: &mut String, tokens: &[Token], in_type: bool) {
    let mut angles = 0_usize;
    let mut in_closure = false;
    let mut after_operand = false;
    let mut space_wanted = false;
    let mut previous = "";
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let punctuation = matches!(token.kind, Kind::Punct { .. });
        let angle = (token.is("<") && (in_type || angles > 0 || previous == "::")) || (token.is(">") && angles > 0);
        let word = if punctuation && !angle { token::operator(&tokens[at..]) } else { &token.text };
        let (before, after) = match word {
            _ if token.kind == Kind::Doc => (true, false),
            "<" if angle => (!after_operand && previous != "for", false),
            ">" if angle => (false, true),
            "(" | "[" => (!after_operand && !matches!(previous, "pub" | "fn" | "Self"), false),
            "}" => (previous != "{", true),
            ")" | "]" | "," | ";" | ":" => (false, true),
            "." => (false, false),
            "?" => (!after_operand, after_operand),
            "::" => (!after_operand && !matches!(previous, "crate" | "$crate" | "super" | "Self"), false),
            ".." | "..=" | "!" | "#" | "$" => (!after_operand, false),
            "|" if in_closure => (false, true),
            "-" | "*" | "&" | "&&" | "|" if !after_operand => (true, false),
            _ => (true, true),
        };
        if space_wanted && before || would_merge(previous, word) && !(angle && word == previous) {
            text.push(' ');
        }
        match token.kind {
            Kind::Doc => text.push_str(&format!("#[doc = {word:?}]")),
            _ => text.push_str(word),
        }
        if angle {
            angles = if word == "<" { angles + 1 } else { angles - 1 };
        }
        let closes_closure = word == "|" && in_closure;
        in_closure = if word == "|" { !in_closure && !after_operand } else { in_closure };
        after_operand = !closes_closure && (token.ends_operand() || (angle && word == ">"));
        space_wanted = after;
        previous = word;
        at += if punctuation { word.len() } else { 1 };
    }
}

/// Whether two tokens that stood apart would be read as something else if written together.
fn would_merge(left: &str, right: &str) -> bool {
    let (Some(&last), Some(&first)) = (left.as_bytes().last(), right.as_bytes().first()) else { return false };
    matches!(&[last, first], b".." | b"::" | b"!=" | b"&&" | b"||" | b"->" | b"//" | b"/*")
        || (right == "." && left.len() > 1 && left.bytes().all(|byte| byte.is_ascii_digit()))
}
