//! What translated trees call on a [`Value`].

use super::value::{Contents, Value};
use crate::types::function::Checked;

/// The most parts and levels of a value that a script makes. A change copies one level, so this bounds its time too.
const MAX_PARTS: u32 = 4_096;
const MAX_DEPTH: u32 = 32;

crate::dictionary! {
    /// Lists [`Value`], which a variable holds when nothing gives it a type. Name it under `includes`,
    /// and `Value` under `types` too if one of your own ports or keys has it.
    ///
    /// The [module](super) has an example.
    pub Values {
        types: [Value],
        functions: [
            Value::from_bool = |flag: bool| Value::from(flag),
            Value::from_number = |number: f64| Value::from(number),
            Value::from_text = |text: String| Value::from(text),
            Value::from_list = |items: &[Value]| bounded(items.iter().cloned().collect()),
            Value::from_json = |text: String| json(&text),
            Value::is_null,
            Value::is_truthy,
            Value::is_list = |value: &Value| value.as_list().is_some(),
            Value::has_fields = |value: &Value| matches!(value.contents, Contents::List(_) | Contents::Object(_)),
            Value::number = |value: &Value| expect(value, "a number", value.as_f64()),
            Value::text = |value: &Value| expect(value, "text", value.as_str().map(String::from)),
            Value::items = |value: &Value| expect(value, "a list", value.as_list().map(<[Value]>::to_vec)),
            Value::one_or_items = |value: &Value| value.as_list().unwrap_or(std::slice::from_ref(value)).to_vec(),
            Value::item_count = |value: &Value| items(value).len(),
            Value::item = item,
            Value::get = get,
            Value::includes = |list: &Value, item: Value| !item.is_null() && items(list).contains(&item),
            Value::pushed = |list: &Value, item: Value| bounded(items(list).iter().cloned().chain([item]).collect()),
            Value::concat = concat,
            Value::with = with,
        ],
        constants: [Value::NULL],
    }
}

fn bounded(value: Value) -> Checked<Value> {
    let fits = value.parts <= MAX_PARTS && value.depth <= MAX_DEPTH;
    Checked(fits.then_some(value).ok_or_else(too_large))
}

fn too_large() -> String {
    format!("this value passes the limit of {MAX_PARTS} parts or {MAX_DEPTH} levels")
}

fn expect<T>(value: &Value, wanted: &str, found: Option<T>) -> Checked<T> {
    let kind = match value.contents {
        Contents::Null => "is not set",
        Contents::Bool(_) => "is a flag",
        Contents::Number(_) => "is a number",
        Contents::Text(_) => "is text",
        Contents::List(_) => "is a list",
        Contents::Object(_) => "is an object",
    };
    Checked(found.ok_or_else(|| format!("expected {wanted}, but the variable {kind}")))
}

fn json(text: &str) -> Checked<Value> {
    match serde_json::from_str(text) {
        Ok(json) => bounded(Value::from_json(&json)),
        Err(error) => Checked(Err(format!("this is not JSON: {error}"))),
    }
}

fn items(value: &Value) -> &[Value] {
    value.as_list().unwrap_or_default()
}

fn position(index: f64) -> Option<usize> {
    (index >= 0.0 && index.fract() == 0.0).then_some(index as usize)
}

fn item(list: &Value, index: f64) -> Value {
    position(index).and_then(|index| items(list).get(index)).cloned().unwrap_or_default()
}

/// As in JavaScript, a number names a field too, and text that is a number an element.
fn field_name(key: &Value) -> Option<String> {
    matches!(key.contents, Contents::Text(_) | Contents::Number(_)).then(|| key.to_string())
}

fn index_of(key: &Value) -> Option<usize> {
    position(key.as_f64().or_else(|| key.as_str()?.parse().ok())?)
}

fn get(owner: &Value, key: Value) -> Value {
    let found = match owner.as_list() {
        Some(items) if key.as_str() == Some("length") => return (items.len() as f64).into(),
        Some(items) => index_of(&key).and_then(|index| items.get(index)),
        None => field_name(&key).and_then(|name| owner.field(&name)),
    };
    found.cloned().unwrap_or_default()
}

fn concat(first: &Value, second: Value) -> Checked<Value> {
    bounded(match (first.as_list(), second.as_list()) {
        (Some(first), Some(second)) => first.iter().chain(second).cloned().collect(),
        _ => Value::NULL,
    })
}

fn with(owner: &Value, key: Value, value: Value) -> Checked<Value> {
    match (owner.as_list(), index_of(&key), field_name(&key)) {
        (Some(_), Some(index), _) if index >= MAX_PARTS as usize => Checked(Err(too_large())),
        (Some(items), Some(index), _) => {
            let mut items = items.to_vec();
            items.resize(items.len().max(index + 1), Value::NULL);
            items[index] = value;
            bounded(items.into_iter().collect())
        }
        (None, _, Some(name)) => {
            bounded(owner.fields().map(|(name, value)| (name, value.clone())).chain([(name.as_str(), value)]).collect())
        }
        _ => expect(&key, "a field's name or an index", None),
    }
}
