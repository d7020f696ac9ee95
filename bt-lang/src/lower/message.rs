//! The `{key}` placeholders in a `Log` message.

use super::scope::Scope;
use crate::expr::Expr;
use crate::ir::{Format, Piece};
use crate::{Error, token};

pub(super) fn pieces(literal: &Expr, scope: &Scope<'_>) -> Result<Vec<Piece>, Error> {
    let message = literal.text().unwrap_or_default();
    let refuse = |what: &str| {
        Error::new(literal.span(), format!("this message has {what}"))
            .help("write `{key}`, `{key.field}`, `{key:?}` or `{key:.2}`, and `{{` or `}}` for a brace")
    };
    let mut pieces = Vec::new();
    let mut text = String::new();
    let mut rest = message.as_str();
    while let Some(at) = rest.find(['{', '}']) {
        let (brace, after) = rest[at..].split_at(1);
        text.push_str(&rest[..at]);
        if let Some(after) = after.strip_prefix(brace) {
            text.push_str(brace);
            rest = after;
            continue;
        }
        let placeholder = after.split_once('}').filter(|_| brace == "{");
        let (inside, after) = placeholder.ok_or_else(|| refuse(&format!("a `{brace}` without its pair")))?;
        let (place, spec) = inside.split_once(':').unwrap_or((inside, ""));
        // As in `format!`, `{type}` shows `r#type`.
        let is_keyword = |word| token::is_keyword(word) && !["self", "Self", "super", "crate", "_"].contains(&word);
        let raw = if place.split(['.', '[']).next().is_some_and(is_keyword) { "r#" } else { "" };
        let place = Expr::from_text(&format!("{raw}{place}"), literal.span());
        let place = place.filter(|place| place.is_place() || scope.is_constant(place));
        let (place, format) =
            place.zip(format(spec)).ok_or_else(|| refuse(&format!("`{{{inside}}}`, which it cannot show")))?;
        pieces.push(Piece::Text(std::mem::take(&mut text)));
        pieces.push(Piece::Value(scope.operand(&place, false)?, format));
        rest = after;
    }
    pieces.push(Piece::Text(text + rest));
    Ok(pieces)
}

fn format(spec: &str) -> Option<Format> {
    let (precision, debug) = spec.strip_suffix('?').map_or((spec, false), |precision| (precision, true));
    let precision = if precision.is_empty() { None } else { Some(precision.strip_prefix('.')?.parse().ok()?) };
    Some(Format { debug, precision })
}
