//! Questions about Rust types, which a manifest holds as text.

use bt_lang::manifest::{Manifest, Mode, Port};

pub(super) use crate::rust::is_integer;

/// The JSON-like type of a variable that nothing gives a type.
pub(super) const VALUE: &str = "Value";

/// A key of a blackboard that is not known, which is used as it stands.
pub(super) const UNKNOWN: &str = "_";

/// The function that makes an `f64` of an `f32`.
pub(super) const DECIMAL: &str = "bt_core::decimal";

pub(super) fn is_float(ty: &str) -> bool {
    matches!(ty, "f32" | "f64")
}

pub(super) fn is_number(ty: &str) -> bool {
    is_float(ty) || is_integer(ty)
}

pub(super) fn is_text(ty: &str) -> bool {
    matches!(ty, "str" | "String" | "&'static str")
}

/// Whether it converts to and from a `Value`.
pub(super) fn is_plain(ty: &str) -> bool {
    is_number(ty) || is_text(ty) || ty == "bool"
}

/// `T`, for `Option<T>`.
pub(super) fn optional(ty: &str) -> Option<&str> {
    ty.strip_prefix("Option<")?.strip_suffix('>')
}

pub(super) fn unwrapped(ty: &str) -> &str {
    optional(ty).unwrap_or(ty)
}

/// `T`, for any list of `T`.
pub(super) fn element(ty: &str) -> Option<&str> {
    if let Some(inner) = ty.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        return Some(without_length(inner, ';'));
    }
    Some(without_length(ty.trim_start_matches("heapless::").strip_prefix("Vec<")?.strip_suffix('>')?, ','))
}

fn without_length(inner: &str, separator: char) -> &str {
    let with_length = inner.rsplit_once(separator).filter(|(_, length)| length.trim().parse::<usize>().is_ok());
    with_length.map_or(inner, |(ty, _)| ty)
}

/// `V`, for a map to `V`.
pub(super) fn map_value(ty: &str) -> Option<&str> {
    let inner = ty.strip_prefix("HashMap<").or(ty.strip_prefix("BTreeMap<"))?.strip_suffix('>')?;
    Some(inner.split_once(',')?.1.trim())
}

/// The type of a key that can be lent as a `ty`.
pub(super) fn owned(ty: &str) -> String {
    match element(ty) {
        Some(element) if ty == format!("[{element}]") => format!("Vec<{element}>"),
        _ if ty == "str" => "String".into(),
        _ => ty.into(),
    }
}

/// The first value of a key of type `ty`, if there is a natural one.
pub(super) fn first_value(ty: &str, manifest: Option<&Manifest>) -> Option<String> {
    let constant = || {
        let mut constants = manifest?.functions.iter().filter(|f| f.params.is_none() && f.returns == ty);
        let zero = constants.clone().find(|constant| constant.name.ends_with("::ZERO"));
        Some(zero.or_else(|| constants.next())?.name.clone())
    };
    Some(match ty {
        VALUE => "Value::NULL".into(),
        "bool" => "false".into(),
        "String" => "String::new()".into(),
        "&'static str" => "\"\"".into(),
        "Duration" => "0s".into(),
        "Timestamp" => "Timestamp::ZERO".into(),
        _ if is_float(ty) => "0.0".into(),
        _ if is_integer(ty) => "0".into(),
        _ if optional(ty).is_some() => "None".into(),
        _ if ty.contains("Vec<") || map_value(ty).is_some() => format!("{}::new()", ty.split('<').next()?),
        _ => return constant(),
    })
}

/// The ports that the editor's inputs, or its outputs, fill in order.
pub(super) fn positional(ports: &[Port], written: bool) -> impl Iterator<Item = &Port> + Clone {
    ports.iter().filter(move |port| (port.mode == Mode::Written) == written)
}

/// Whether the port takes all the remaining variables as a list. An alias that ends in `...` says so.
pub(super) fn is_variadic(port: &Port) -> bool {
    element(&port.ty).is_some() && port.aliases.iter().any(|alias| alias.ends_with("..."))
}

/// The ports that the editor shows as inputs, or as outputs. Those after a variadic one can only be arguments.
pub(super) fn connectable(ports: &[Port], written: bool) -> impl Iterator<Item = &Port> {
    let variadic = positional(ports, written).position(is_variadic);
    positional(ports, written).take(variadic.map_or(usize::MAX, |at| at + 1))
}
