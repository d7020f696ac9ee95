//! Typed pieces of tree text, and the conversions between them.

use bt_lang::ast::Node;
use bt_lang::literal::duration_text;
use bt_lang::manifest::Manifest;
use serde_json::Value as Json;

use crate::behavior3::decimals::NARROWED;
use crate::behavior3::types::{DECIMAL, UNKNOWN, VALUE, element, is_float, is_integer, is_number, is_text, optional};

/// A translation, or the cause of its failure.
pub(super) type Worded<T = Node> = Result<T, String>;

/// The type of `null`, which fits a `Value` and any `Option`.
const NULL: &str = "null";

/// An expression and its type.
#[derive(Clone)]
pub(super) struct Term {
    pub text: String,
    pub ty: String,
    /// Whether an operator beside it needs no parentheses.
    is_atom: bool,
}

impl Term {
    pub fn atom(text: impl Into<String>, ty: impl Into<String>) -> Self {
        Self { text: text.into(), ty: ty.into(), is_atom: true }
    }

    pub fn compound(text: String, ty: &str) -> Self {
        Self { text, ty: ty.into(), is_atom: false }
    }

    pub fn null() -> Self {
        Self::atom("None", NULL)
    }

    pub fn is_null(&self) -> bool {
        self.ty == NULL
    }

    pub fn float(number: f64) -> Self {
        Self { text: format!("{number:?}"), ty: "f64".into(), is_atom: number.is_sign_positive() }
    }

    pub fn text(text: &str) -> Self {
        Self::atom(format!("{text:?}"), "str")
    }

    /// A constant, in the type that suits it best.
    pub fn json(json: &Json) -> Self {
        match json {
            Json::Null => Self::null(),
            Json::Bool(flag) => Self::atom(flag.to_string(), "bool"),
            Json::Number(number) => Self::float(number.as_f64().unwrap_or_default()),
            Json::String(text) => Self::text(text),
            _ => Self::atom(format!("Value::from_json({:?}.to_string())", json.to_string()), VALUE),
        }
    }

    pub fn tight(&self) -> String {
        if self.is_atom { self.text.clone() } else { format!("({})", self.text) }
    }

    /// Calls a method, or reads a field.
    pub fn dot(&self, member: &str, ty: &str) -> Self {
        Self::atom(format!("{}.{member}", self.tight()), ty)
    }

    /// Its text where Rust takes it by value, which must not move it out of a key.
    pub fn owned(&self) -> String {
        let is_place = self.is_atom && !self.text.ends_with([')', '"']) && !self.text.starts_with(char::is_uppercase);
        let held = optional(&self.ty).unwrap_or(&self.ty);
        let is_copied = is_number(held) || ["bool", UNKNOWN].contains(&held);
        if is_place && !is_copied { format!("{}.clone()", self.text) } else { self.text.clone() }
    }

    /// The value inside an `Option`. A missing variable is a fault, as it throws in behavior3.
    pub fn present(self) -> Self {
        match optional(&self.ty) {
            Some(inner) if is_number(inner) || inner == "bool" => self.dot("unwrap()", inner),
            Some(inner) => self.dot("clone().unwrap()", inner),
            None => self,
        }
    }

    /// The number, if it is a literal.
    pub fn literal(&self) -> Option<f64> {
        self.text.parse::<f64>().ok().filter(|number| self.ty == "f64" && number.is_finite())
    }

    /// behavior3 would hold the 0.3 that an `f32` was set to, and not the 0.30000001192092896 that `as` makes of it.
    pub fn cast(&self, ty: &str) -> Self {
        match (self.ty.as_str(), ty) {
            ("f32", "f64") => Self::atom(format!("{DECIMAL}({})", self.text), ty),
            _ => self.with_as(ty),
        }
    }

    fn with_as(&self, ty: &str) -> Self {
        if self.ty == ty { self.clone() } else { Self::compound(format!("{} as {ty}", self.tight()), ty) }
    }

    /// As an `f64`, the only number of behavior3.
    pub fn number(self) -> Worded<Self> {
        let term = self.present();
        match term.ty.as_str() {
            VALUE => Ok(term.dot("number()", "f64")),
            "bool" => Ok(term.cast("u8").cast("f64")),
            "Duration" | "Timestamp" => Ok(term.dot("as_secs_f64()", "f64")),
            ty if is_number(ty) || ty == UNKNOWN => Ok(term.cast("f64")),
            _ => Err(term.mismatch("a number")),
        }
    }

    /// Whether it counts as true, by JavaScript's rules.
    pub fn truth(self) -> Self {
        let test = |text: String| Self::compound(text, "bool");
        match self.ty.as_str() {
            "bool" | UNKNOWN => Self { ty: "bool".into(), ..self },
            VALUE => self.dot("is_truthy()", "bool"),
            NULL => Self::atom("false", "bool"),
            ty if is_number(ty) => test(format!("f64::abs({}) > 0.0", self.with_as("f64").text)),
            ty if is_text(ty) => test(format!("!{}.is_empty()", self.tight())),
            ty if optional(ty).is_some() => {
                test(format!("{}.is_some() && {}", self.tight(), self.clone().present().truth().tight()))
            }
            _ => Self::atom("true", "bool"),
        }
    }

    /// Whether it is absent.
    pub fn absence(&self) -> Self {
        match self.ty.as_str() {
            VALUE => self.dot("is_null()", "bool"),
            ty if optional(ty).is_some() || ty == UNKNOWN => self.dot("is_none()", "bool"),
            ty => Self::atom((ty == NULL).to_string(), "bool"),
        }
    }

    /// As a `Value`.
    pub fn value(self) -> Worded<Self> {
        let call = |function: &str, term: Self| Ok(Self::atom(format!("Value::{function}({})", term.text), VALUE));
        match self.ty.as_str() {
            VALUE => Ok(self),
            NULL => Ok(Self::atom("Value::NULL", VALUE)),
            "bool" => call("from_bool", self),
            ty if is_number(ty) => call("from_number", self.cast("f64")),
            ty if is_text(ty) => call("from_text", self.dot("to_string()", "String")),
            ty if element(ty) == Some(VALUE) => Ok(Self::atom(format!("Value::from_list(&{})", self.tight()), VALUE)),
            ty if optional(ty).is_some() => {
                let (absent, present) = (self.absence().text, self.present().value()?.text);
                Ok(Self::compound(format!("if {absent} {{ Value::NULL }} else {{ {present} }}"), VALUE))
            }
            _ => Err(self.mismatch("a number, a flag or text, which is all that a variable without a type takes")),
        }
    }

    /// As a value for a key or a port of type `ty`.
    pub fn convert(self, ty: &str) -> Worded<Self> {
        let literal = self.text.parse::<f64>().ok().filter(|_| self.ty == "f64" && self.text.contains('.'));
        match (ty, optional(ty)) {
            _ if self.ty == ty || self.ty == UNKNOWN || ty == UNKNOWN => Ok(self),
            (VALUE, _) => self.value(),
            (_, Some(_)) if self.is_null() => Ok(self),
            (_, Some(inner)) if self.ty == VALUE || optional(&self.ty).is_some() => {
                let (absent, present) = (self.absence().text, self.present().convert(inner)?.owned());
                Ok(Self::compound(format!("if {absent} {{ None }} else {{ Some({present}) }}"), ty))
            }
            (_, Some(inner)) => self.convert(inner),
            _ if optional(&self.ty).is_some() => self.present().convert(ty),
            _ if is_float(ty) && literal.is_some() => Ok(Self { ty: ty.into(), ..self }),
            _ if is_integer(ty) && literal.is_some() => {
                Ok(Self::compound(literal.unwrap_or_default().trunc().to_string(), ty))
            }
            _ if is_number(ty) && is_number(&self.ty) => Ok(self.cast(ty)),
            _ if is_number(ty) => Ok(self.number()?.cast(ty)),
            ("bool", _) if !self.is_null() => Ok(self.truth()),
            ("String" | "str", _) if self.ty == VALUE => Ok(self.dot("text()", "String")),
            ("String", _) if is_text(&self.ty) => Ok(self.dot("to_string()", ty)),
            _ if is_text(ty) && is_text(&self.ty) => Ok(self),
            ("Duration", _) => Ok(Self::atom(format!("Duration::from_secs_f64({})", self.number()?.text), ty)),
            _ if self.ty == VALUE && element(ty) == Some(VALUE) => Ok(self.dot("items()", "Vec<Value>")),
            _ if element(&self.ty).is_some_and(|element| ty == format!("[{element}]")) => Ok(self),
            _ => Err(self.mismatch(&format!("`{ty}`"))),
        }
    }

    /// As [`convert`](Self::convert), for a place where a `T` does not feed an `Option<T>` by itself.
    pub fn exactly(self, ty: &str) -> Worded<Self> {
        let term = self.convert(ty)?;
        let is_bare = optional(ty).is_some() && optional(&term.ty).is_none() && !term.is_null() && term.ty != UNKNOWN;
        Ok(if is_bare { Self::atom(format!("Some({})", term.owned()), ty) } else { term })
    }

    pub fn mismatch(&self, wanted: &str) -> String {
        format!("expected {wanted}, but `{}` is `{}`", self.text, self.ty)
    }
}

/// Two numbers in one type, to be compared.
///
/// The decimal of an `f32` is slow to find, so this does without it where the result is the same.
pub(super) fn compared(left: Term, right: Term) -> Worded<[Term; 2]> {
    let decimal = |number: f64| bt_core::decimal(number as f32);
    let is_exact = |number: f64| f64::from(number as f32) == number && decimal(number) == number;
    let is_narrowed = |term: &Term| term.literal().is_some_and(|number| decimal(number) == number && !is_exact(number));
    let side = |own: &Term, other: &Term| match (own.ty.as_str(), other.literal()) {
        ("f32", Some(number)) if decimal(number) == number => Ok(own.with_as("f64")),
        ("f32", None) if other.ty == "f32" || is_integer(&other.ty) => Ok(own.with_as("f64")),
        _ if other.ty == "f32" && is_narrowed(own) => Ok(Term::compound(format!("{}{NARROWED}", own.text), "f64")),
        _ => own.clone().number(),
    };
    let left = left.present();
    let right = right.present();
    Ok([side(&left, &right)?, side(&right, &left)?])
}

/// Seconds as a duration literal.
pub(super) fn duration(seconds: f64) -> String {
    duration_text((seconds * 1e6).round().min(1e18) as u64)
}

/// `items` as a list of type `ty`.
pub(super) fn list(items: &[String], ty: &str) -> String {
    format!("{}[{}]", if ty.starts_with('[') || ty == UNKNOWN { "" } else { "vec!" }, items.join(", "))
}

/// A JSON constant as a `ty`.
pub(super) fn constant(json: &Json, ty: &str, manifest: Option<&Manifest>) -> Worded<String> {
    let variants = manifest.and_then(|manifest| manifest.ty(ty)).map_or(&[][..], |listed| &listed.variants);
    let variant = |name: Option<&String>| {
        let name = name.ok_or_else(|| format!("{json} is none of the variants of `{ty}`: {}", variants.join(", ")))?;
        Ok(format!("{ty}::{name}"))
    };
    let constants = |items: &[Json], element: &str| {
        let items: Worded<Vec<_>> = items.iter().map(|item| constant(item, element, manifest)).collect();
        items.map(|items| list(&items, ty))
    };
    match (json, optional(ty), element(ty)) {
        (_, Some(inner), _) if !json.is_null() => Ok(format!("Some({})", constant(json, inner, manifest)?)),
        (Json::Array(items), _, Some(element)) => constants(items, element),
        (Json::Array(items), ..) if ty == UNKNOWN => constants(items, UNKNOWN),
        (Json::Number(number), ..) if ty == "Duration" => Ok(duration(number.as_f64().unwrap_or_default())),
        (Json::Number(number), ..) if ty == UNKNOWN || (is_integer(ty) && !number.is_f64()) => Ok(number.to_string()),
        (Json::Number(number), ..) if is_integer(ty) && number.as_f64().is_some_and(|number| number.fract() != 0.0) => {
            Err(format!("expected a whole number, but found {json}"))
        }
        (Json::Number(index), ..) if !variants.is_empty() => {
            variant(index.as_u64().and_then(|at| variants.get(at as usize)))
        }
        (Json::String(name), ..) if !variants.is_empty() => {
            let folded = |name: &str| name.replace('_', "").to_lowercase();
            let exact = variants.iter().find(|known| *known == name);
            variant(exact.or_else(|| variants.iter().find(|known| folded(known) == folded(name))))
        }
        (Json::Array(_) | Json::Object(_), ..) if ty != VALUE && ty != UNKNOWN => {
            Err(format!("expected `{ty}`, but found {json}"))
        }
        _ => Ok(Term::json(json).convert(ty)?.text),
    }
}
