//! The value of a variable that has no type.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

/// A JSON-like value: null, a flag, a number, text, a list or an object. Null also stands for an absent variable.
///
/// A clone is cheap, and changing one leaves the others as they were. Equality compares contents. With the `serde`
/// feature it is saved as a flat list of its parts, for snapshots, and not as the JSON that it looks like.
///
/// ```
/// use bt_script::behavior3::Value;
///
/// let enemy: Value = [("hp", Value::from(7.0)), ("tags", ["boss"].into_iter().map(Value::from).collect())].into_iter().collect();
/// assert_eq!(enemy.field("hp").and_then(Value::as_f64), Some(7.0));
/// assert_eq!(enemy.to_string(), r#"{"hp": 7, "tags": ["boss"]}"#);
/// ```
#[derive(Clone, Default, PartialEq)]
pub struct Value {
    pub(super) contents: Contents,
    /// How many values it holds at any depth, with text counted by its length. A script may not grow this freely.
    pub(super) parts: u32,
    pub(super) depth: u32,
}

#[derive(Clone, Default, PartialEq)]
pub(super) enum Contents {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    List(Arc<[Value]>),
    Object(Arc<BTreeMap<Arc<str>, Value>>),
}

impl Value {
    /// Null, or absent.
    pub const NULL: Self = Self::plain(Contents::Null);

    const fn plain(contents: Contents) -> Self {
        Self { contents, parts: 0, depth: 0 }
    }

    /// The parts and the depth of a list or an object that holds `inner`.
    fn measure<'a>(inner: impl Iterator<Item = &'a Self>) -> (u32, u32) {
        inner.fold((0, 1), |(parts, depth), value| {
            (parts.saturating_add(value.parts).saturating_add(1), depth.max(value.depth + 1))
        })
    }

    /// Whether it is null.
    pub fn is_null(&self) -> bool {
        matches!(self.contents, Contents::Null)
    }

    /// Whether it counts as true: all but null, `false`, zero, NaN and empty text.
    pub fn is_truthy(&self) -> bool {
        match &self.contents {
            Contents::Null => false,
            Contents::Bool(flag) => *flag,
            Contents::Number(number) => number.abs() > 0.0,
            Contents::Text(text) => !text.is_empty(),
            Contents::List(_) | Contents::Object(_) => true,
        }
    }

    /// The flag, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Contents::Bool(flag) = self.contents { Some(flag) } else { None }
    }

    /// The number, if it is one.
    pub fn as_f64(&self) -> Option<f64> {
        if let Contents::Number(number) = self.contents { Some(number) } else { None }
    }

    /// The text, if it is text.
    pub fn as_str(&self) -> Option<&str> {
        if let Contents::Text(text) = &self.contents { Some(text) } else { None }
    }

    /// The elements, if it is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Contents::List(items) = &self.contents { Some(items) } else { None }
    }

    /// The field, if it is an object that has it.
    pub fn field(&self, name: &str) -> Option<&Self> {
        if let Contents::Object(fields) = &self.contents { fields.get(name) } else { None }
    }

    /// The fields in the order of their names, or none if it is not an object.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Self)> {
        let fields = if let Contents::Object(fields) = &self.contents { Some(fields.iter()) } else { None };
        fields.into_iter().flatten().map(|(name, value)| (&**name, value))
    }

    pub(super) fn from_json(json: &serde_json::Value) -> Self {
        match json {
            serde_json::Value::Null => Self::NULL,
            serde_json::Value::Bool(flag) => (*flag).into(),
            serde_json::Value::Number(number) => number.as_f64().unwrap_or(f64::NAN).into(),
            serde_json::Value::String(text) => text.as_str().into(),
            serde_json::Value::Array(items) => items.iter().map(Self::from_json).collect(),
            serde_json::Value::Object(fields) => {
                fields.iter().map(|(name, value)| (name.as_str(), Self::from_json(value))).collect()
            }
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::plain(Contents::Bool(flag))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::plain(Contents::Number(number))
    }
}

fn text_parts(text: &str) -> u32 {
    u32::try_from(text.len() / size_of::<Value>()).unwrap_or(u32::MAX)
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self { parts: text_parts(text), ..Self::plain(Contents::Text(text.into())) }
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

/// A list.
impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        let items: Arc<[Self]> = items.into_iter().collect();
        let (parts, depth) = Self::measure(items.iter());
        Self { contents: Contents::List(items), parts, depth }
    }
}

/// An object. A field that is null is left out.
impl<'a> FromIterator<(&'a str, Self)> for Value {
    fn from_iter<I: IntoIterator<Item = (&'a str, Self)>>(fields: I) -> Self {
        let mut fields: BTreeMap<Arc<str>, Self> =
            fields.into_iter().map(|(name, value)| (name.into(), value)).collect();
        fields.retain(|_, value| !value.is_null());
        let (parts, depth) = Self::measure(fields.values());
        let parts = fields.keys().map(|name| text_parts(name)).fold(parts, u32::saturating_add);
        Self { contents: Contents::Object(fields.into()), parts, depth }
    }
}

/// As JSON writes it, but that text by itself has no quotes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_str() {
            Some(text) => f.write_str(text),
            None => fmt::Debug::fmt(self, f),
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.contents {
            Contents::Null => f.write_str("null"),
            Contents::Bool(flag) => fmt::Display::fmt(flag, f),
            Contents::Number(number) => fmt::Display::fmt(number, f),
            Contents::Text(text) => fmt::Debug::fmt(text, f),
            Contents::List(items) => f.debug_list().entries(items.iter()).finish(),
            Contents::Object(fields) => f.debug_map().entries(fields.iter()).finish(),
        }
    }
}
