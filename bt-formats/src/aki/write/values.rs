//! The Rust expressions that AkiBTDSL has a value for.

use bt_lang::Error;
use bt_lang::expr::{Expr, split_at_commas};
use bt_lang::literal::Literal;
use bt_lang::token::{self, Kind, Span, Token};

use super::{Writer, inexpressible};
use crate::aki::notes;
use crate::aki::syntax::word_length;

impl Writer<'_> {
    /// `=>variable` for a key or its clone, or `:value`.
    pub(super) fn binding(&self, value: &Expr, ty: &str) -> Result<String, Error> {
        let cloned = value.0.iter().skip(1).map(|token| token.text.as_str()).eq([".", "clone", "(", ")"]);
        let key = Expr(value.0.iter().take(if cloned { 1 } else { 2 }).cloned().collect());
        match key.lone().filter(|_| is_key(&key)) {
            Some(key) => Ok(format!("=>{}", word(self.variables.get(key.name()).unwrap_or(&key.name()), key.span)?)),
            None => Ok(format!(":{}", self.constant(value, ty)?)),
        }
    }

    /// `ty` is empty if it is unknown.
    pub(super) fn constant(&self, value: &Expr, ty: &str) -> Result<String, Error> {
        let refuse = || inexpressible(value.span(), format_args!("the expression `{value}`"));
        if let Some(number) = number(value) {
            return Ok(number);
        }
        if let Some(text) = value.text() {
            return quoted(&text, value.span());
        }
        if let Some(elements) = value.elements() {
            let elements = elements.iter().map(|element| self.constant(element, ""));
            return Ok(format!("[{}]", elements.collect::<Result<Vec<_>, _>>()?.join(",")));
        }
        let (path, args) = call(value).ok_or_else(refuse)?;
        match (path.as_slice(), args.as_deref()) {
            ([flag @ ("true" | "false")], None) => Ok((*flag).into()),
            (["None"], None) => Ok("null".into()),
            (["Some"], Some([inner])) if !ty.is_empty() => self.constant(inner, ""),
            (["String", "new"], Some([])) => Ok("\"\"".into()),
            (["String", "from"], Some([text])) => quoted(&text.text().ok_or_else(refuse)?, text.span()),
            (["Vec2" | "IVec2", "new"], Some(parts @ [_, _]))
            | (["Vec3" | "IVec3", "new"], Some(parts @ [_, _, _])) => {
                let parts: Option<Vec<String>> = parts.iter().map(number).collect();
                Ok(format!("({})", parts.ok_or_else(refuse)?.join(",")))
            }
            ([.., owner, member], None) if self.is_member(owner, member) => Ok((*member).into()),
            ([member], None) if ty.is_empty() && member.starts_with(char::is_uppercase) => Ok((*member).into()),
            _ => Err(refuse()),
        }
    }

    /// Of an unknown type, a name in capitals is taken for a constant, which AkiBT would not know.
    fn is_member(&self, owner: &str, member: &str) -> bool {
        match self.schema.variants(owner) {
            Some(variants) => variants.iter().any(|variant| variant == member),
            None => member.starts_with(char::is_uppercase) && member.contains(char::is_lowercase),
        }
    }
}

pub(super) fn is_key(value: &Expr) -> bool {
    value.lone().is_some_and(|token| !token.is("cx")) && value.is_place()
}

/// An `Object`'s class, if it has one, and its value.
pub(super) fn object(class: &str, noted: Option<&str>, value: &Expr) -> Result<String, Error> {
    let guid = call(value).and_then(|(path, args)| match (path.as_slice(), args.as_deref()) {
        (["None"], None) => Some("Null".into()),
        ([_, "from_guid"], Some([guid])) => call(guid)?.1?.first()?.text(),
        _ => None,
    });
    let span = value.span();
    let guid = word(&guid.ok_or_else(|| inexpressible(span, format_args!("the object `{value}`")))?, span)?;
    Ok(match noted {
        Some(noted) => format!("{} {guid}", quoted(noted, span)?),
        None if class == "Object" => guid,
        None => format!("\"{}{class}\" {guid}", notes::DEFAULT_ASSEMBLY),
    })
}

/// `text` as it is, or in quotes if it is not one word.
pub(super) fn word(text: &str, span: Span) -> Result<String, Error> {
    let plain = !text.is_empty() && word_length(text) == text.len() && !text.starts_with("//");
    if plain { Ok(text.into()) } else { quoted(text, span) }
}

pub(super) fn quoted(text: &str, span: Span) -> Result<String, Error> {
    match text.chars().find(|c| ['"', '\r', '\0'].contains(c)) {
        Some(unfit) => Err(inexpressible(span, format_args!("text with {unfit:?} in it"))),
        None => Ok(format!("\"{text}\"")),
    }
}

/// A number, or a duration in seconds.
fn number(value: &Expr) -> Option<String> {
    let (negative, literal) = value.signed_literal()?;
    let digits = match literal {
        Literal::Int(number, _) => number.to_string(),
        Literal::Float(digits, _) => digits,
        Literal::Duration(micros) => (micros as f64 / 1e6).to_string(),
        Literal::Text(_) | Literal::Char(_) => return None,
    };
    Some(if negative { format!("-{digits}") } else { digits })
}

/// The segments of a path, and the arguments after it if there are any.
fn call(value: &Expr) -> Option<(Vec<&str>, Option<Vec<Expr>>)> {
    let mut path = Vec::new();
    let mut rest: &[Token] = &value.0;
    loop {
        let (name, after) = rest.split_first().filter(|(name, _)| name.kind == Kind::Ident)?;
        path.push(name.name());
        match after {
            [] => return Some((path, None)),
            [open, inside @ .., _] if open.is("(") && token::skip(after, 0) == after.len() => {
                return Some((path, Some(split_at_commas(inside).into_iter().map(|arg| Expr(arg.to_vec())).collect())));
            }
            _ => rest = after.get(2..).filter(|_| token::starts_with(after, "::"))?,
        }
    }
}
