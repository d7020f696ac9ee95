//! The text that a translation had when an `f32` was only widened.
//!
//! A snapshot of version 1 holds a hash of that text, and must still open.

use super::types::DECIMAL;

/// What follows a literal that is compared with an `f32`, and so is rounded as that was.
pub(super) const NARROWED: &str = "_f32 as f64";

/// A translated node's `args`, with `x as f64` for each decimal of `x`, and no literal narrowed.
pub fn without_decimals(args: &str) -> String {
    let call = format!("{DECIMAL}(");
    let mut text = args.to_owned();
    // From the right, so that an inner call goes before the one around it.
    while let Some(start) = text.rfind(&call) {
        let inside = start + call.len();
        let Some((length, has_operator)) = argument(&text[inside..]) else { break };
        let end = inside + length + 1;
        let operand = &text[inside..end - 1];
        let cast = if has_operator { format!("({operand}) as f64") } else { format!("{operand} as f64") };
        let before = text[..start].trim_end();
        let after = text[end..].trim_start();
        let stands_alone = (before.is_empty() || before.ends_with(['(', '[', '{', ',', ':']))
            && (after.is_empty() || after.starts_with([')', ']', '}', ',']));
        text.replace_range(start..end, &if stands_alone { cast } else { format!("({cast})") });
    }
    while let Some(suffix) = text.find(&format!("{NARROWED})")) {
        let Some(open) = text[..suffix].rfind('(') else { break };
        let literal = &text[open + 1..suffix];
        let plain = if literal.starts_with('-') { format!("({literal})") } else { literal.to_owned() };
        text.replace_range(open..suffix + NARROWED.len() + 1, &plain);
    }
    text
}

/// How far `text` runs before its closing parenthesis, and whether it has a space outside brackets.
fn argument(text: &str) -> Option<(usize, bool)> {
    let mut depth = 0;
    let mut has_space = false;
    let mut is_in_string = false;
    let mut letters = text.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => _ = letters.next(),
            '"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            ')' if depth == 0 => return Some((at, has_space)),
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            ' ' => has_space |= depth == 0,
            _ => {}
        }
    }
    None
}
