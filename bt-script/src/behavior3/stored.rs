//! A [`Value`] in a snapshot: a flat list of its parts, which any format holds and no input can nest.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::value::{Contents, Value};

/// The deepest value that is read back.
const MAX_DEPTH: usize = 128;

#[derive(Serialize, Deserialize)]
enum Part {
    Null,
    Bool(bool),
    /// Its bits, as JSON has no infinity.
    Number(u64),
    Text(String),
    /// The number of elements, which follow.
    List(usize),
    /// The names of the fields, whose values follow.
    Object(Vec<String>),
}

fn flatten(value: &Value, parts: &mut Vec<Part>) {
    parts.push(match &value.contents {
        Contents::Null => Part::Null,
        Contents::Bool(flag) => Part::Bool(*flag),
        Contents::Number(number) => Part::Number(number.to_bits()),
        Contents::Text(text) => Part::Text(text.to_string()),
        Contents::List(items) => Part::List(items.len()),
        Contents::Object(fields) => Part::Object(fields.keys().map(ToString::to_string).collect()),
    });
    let inner = value.as_list().into_iter().flatten().chain(value.fields().map(|(_, field)| field));
    inner.for_each(|inner| flatten(inner, parts));
}

fn rebuild(parts: &mut std::vec::IntoIter<Part>, depth: usize) -> Option<Value> {
    match parts.next().filter(|_| depth <= MAX_DEPTH)? {
        Part::Null => Some(Value::NULL),
        Part::Bool(flag) => Some(flag.into()),
        Part::Number(bits) => Some(f64::from_bits(bits).into()),
        Part::Text(text) => Some(text.as_str().into()),
        Part::List(length) => (0..length).map(|_| rebuild(parts, depth + 1)).collect(),
        Part::Object(names) => names.iter().map(|name| Some((name.as_str(), rebuild(parts, depth + 1)?))).collect(),
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut parts = Vec::new();
        flatten(self, &mut parts);
        parts.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut parts = Vec::deserialize(from)?.into_iter();
        rebuild(&mut parts, 0).filter(|_| parts.len() == 0).ok_or_else(|| D::Error::custom("a `Value` is damaged"))
    }
}
