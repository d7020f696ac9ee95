//! Values, which become Rust expressions of their port's type.

use bt_lang::ast::{Arg, Flow, Name, Path};
use bt_lang::expr::Expr;
use bt_lang::literal::duration_text;
use bt_lang::token::Span;
use bt_lang::{Error, did_you_mean, quoted_list};

use super::Reader;
use crate::aki::syntax::{Value, Word};
use crate::rust::{self, is_integer};

/// Some thirty years. Up to here, seconds as a float are exact to the microsecond.
const MAX_SECONDS: f64 = 1e9;

pub(super) fn tokens(text: &str, span: Span) -> Result<Expr, Error> {
    Expr::from_text(text, span).ok_or_else(|| Error::new(span, "this cannot be written as a Rust value"))
}

/// `name: true`.
pub(super) fn set_flag(name: &str, span: Span) -> Result<Arg, Error> {
    Ok(Arg { port: Some(Name::new(name, span)), flow: Flow::In, value: tokens("true", span)? })
}

/// The path of the program's node `class`, which the script calls `at`.
pub(super) fn node_path(class: &str, at: &Word<'_>) -> Result<Path, Error> {
    rust::node_path(class).map(|path| Path::new(&path, at.span)).ok_or_else(|| match class == at.text {
        true => at.unfit("a node"),
        false => Error::new(at.span, format!("the dictionary's class for this node, {class:?}, is not a name")),
    })
}

impl Reader<'_> {
    /// `value` for a port or a key of type `ty`. For a type that says nothing here, its looks decide.
    pub(super) fn value(&self, value: &Value<'_>, ty: &str) -> Result<Expr, Error> {
        match value {
            Value::Variable(name) => self.key(name),
            _ => tokens(&self.constant(value, ty)?, value.span()),
        }
    }

    fn constant(&self, value: &Value<'_>, ty: &str) -> Result<String, Error> {
        let inside = |wrapper: &str| ty.strip_prefix(wrapper)?.strip_suffix('>');
        let required = inside("Option<").unwrap_or(ty);
        match value {
            Value::Word(word) if required != ty && is_null(word) => Ok("None".into()),
            Value::Word(word) => self.word(word, last_segment(required)),
            Value::Tuple(parts, span) => vector(parts, last_segment(required), *span),
            Value::List(_, span) if vector_shape(required).is_some() || is_scalar(required) => {
                Err(Error::new(*span, format!("expected `{required}`, found a list")))
            }
            Value::List(elements, _) => {
                let sliced = ty.strip_prefix('[').and_then(|rest| rest.rsplit_once(']')).map(|(element, _)| element);
                let element = sliced.map(|element| element.split(';').next().unwrap_or(element)).or(inside("Vec<"));
                let elements = elements.iter().map(|value| self.constant(value, element.unwrap_or_default()));
                Ok(format!("[{}]", elements.collect::<Result<Vec<_>, _>>()?.join(", ")))
            }
            Value::Node(syntax) => Err(Error::new(syntax.name.span, "a node stands only in `child` or `children`")
                .help("if this property is another name for one of them, give the TypeDictionary that says so")),
            Value::Variable(name) => Err(Error::new(name.span, "expected a value")),
        }
    }

    fn word(&self, word: &Word<'_>, ty: &str) -> Result<String, Error> {
        match ty {
            "str" => Ok(format!("{:?}", word.text)),
            "String" if word.text.is_empty() => Ok("String::new()".into()),
            "String" => Ok(format!("String::from({:?})", word.text)),
            "bool" => flag(word).map(|flag| flag.to_string()),
            "f32" | "f64" => float(word, ty),
            "Duration" => seconds(word),
            _ if is_integer(ty) => integer(word, ty).map(|number| number.to_string()),
            _ if vector_shape(ty).is_some() => Err(mismatch(word, "a vector, such as `(1,2,3)`")),
            _ => self.schema.variants(ty).map_or_else(|| Ok(by_looks(word)), |variants| variant(word, ty, variants)),
        }
    }
}

fn last_segment(ty: &str) -> &str {
    ty.rsplit("::").next().unwrap_or(ty)
}

fn is_scalar(ty: &str) -> bool {
    is_integer(ty) || ["f32", "f64", "bool", "str", "String", "Duration"].contains(&ty)
}

pub(super) fn is_null(word: &Word<'_>) -> bool {
    !word.quoted && word.text.eq_ignore_ascii_case("null")
}

fn mismatch(word: &Word<'_>, wanted: &str) -> Error {
    word.refuse(format!("expected {wanted}, found `{}`", word.shown()))
}

pub(super) fn flag(word: &Word<'_>) -> Result<bool, Error> {
    word.text.to_ascii_lowercase().parse().map_err(|_| mismatch(word, "`true` or `false`"))
}

pub(super) fn integer(word: &Word<'_>, ty: &str) -> Result<i128, Error> {
    let number: i128 = word.text.parse().map_err(|_| mismatch(word, "a whole number"))?;
    if ty == "i32" && i32::try_from(number).is_err() {
        return Err(Error::new(word.span, format!("`{number}` does not fit in 32 bits")));
    }
    Ok(number)
}

fn number(word: &Word<'_>) -> Result<f64, Error> {
    word.text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| mismatch(word, "a number"))
}

fn float(word: &Word<'_>, ty: &str) -> Result<String, Error> {
    let number = number(word)?;
    if ty == "f32" && (number as f32).is_infinite() {
        return Err(Error::new(word.span, format!("`{}` is too large for a float", word.shown())));
    }
    Ok(format!("{number:?}"))
}

fn seconds(word: &Word<'_>) -> Result<String, Error> {
    match number(word)? {
        seconds if seconds > MAX_SECONDS => Err(Error::new(word.span, "a time is at most a billion seconds")),
        seconds => Ok(duration_text((seconds * 1e6).round() as u64)),
    }
}

fn variant(word: &Word<'_>, ty: &str, variants: &[String]) -> Result<String, Error> {
    let by_number = word.text.parse().ok().and_then(|index: usize| variants.get(index));
    let found = by_number.or_else(|| variants.iter().find(|variant| *variant == word.text));
    if let Some(name) = found.and_then(|variant| rust::identifier(variant)) {
        return Ok(format!("{ty}::{name}"));
    }
    let names = || variants.iter().map(String::as_str);
    let listed = || format!("write one of {}, or its number from 0", quoted_list(names().take(20)));
    let error = Error::new(word.span, format!("`{}` is not a member of `{ty}`", word.shown()));
    Err(error.help(did_you_mean(word.text, names()).unwrap_or_else(listed)))
}

/// The number of components and their type.
fn vector_shape(ty: &str) -> Option<(usize, &'static str)> {
    match ty {
        "Vec2" => Some((2, "f32")),
        "Vec3" => Some((3, "f32")),
        "IVec2" => Some((2, "i32")),
        "IVec3" => Some((3, "i32")),
        _ => None,
    }
}

fn vector(parts: &[Word<'_>], ty: &str, span: Span) -> Result<String, Error> {
    let (ty, (length, component)) = match vector_shape(ty) {
        Some(shape) => (ty, shape),
        None if parts.len() == 2 => ("Vec2", (2, "f32")),
        None => ("Vec3", (3, "f32")),
    };
    let read = |word| match component {
        "i32" => integer(word, component).map(|number| number.to_string()),
        _ => float(word, component),
    };
    let parts = parts.iter().map(read).collect::<Result<Vec<_>, _>>()?;
    if parts.len() != length {
        let error = Error::new(span, format!("expected {length} numbers, found {}", parts.len()));
        return Err(error.help("commas separate the numbers, and a fraction is written with a point"));
    }
    Ok(format!("{ty}::new({})", parts.join(", ")))
}

/// A word of unknown type. One that may be an enum's member stays a name, so that it is written back unquoted.
fn by_looks(word: &Word<'_>) -> String {
    let member = || rust::identifier(word.text).filter(|name| name.is_ascii() && name.starts_with(char::is_uppercase));
    let unquoted = (integer(word, "").map(|number| number.to_string()).ok())
        .or_else(|| float(word, "f64").ok())
        .or_else(|| flag(word).ok().map(|flag| flag.to_string()))
        .or_else(|| is_null(word).then(|| "None".into()))
        .or_else(|| member().filter(|name| name != "None"));
    unquoted.filter(|_| !word.quoted).unwrap_or_else(|| format!("{:?}", word.text))
}
