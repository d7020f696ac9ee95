//! What both readers need to word another system's tree as ours, whose names and types are Rust's.

use bt_lang::catalogue;
use bt_lang::expr::Expr;
use bt_lang::token::{Kind, Span, is_keyword};
use heck::{ToSnakeCase, ToUpperCamelCase};

/// `text` as a Rust name, with `r#` if it is a keyword.
pub(crate) fn identifier(text: &str) -> Option<String> {
    let name = if is_keyword(text) { format!("r#{text}") } else { text.into() };
    let tokens = Expr::from_text(&name, Span::default())?;
    tokens.lone().is_some_and(|token| token.kind == Kind::Ident && token.name() == text).then_some(name)
}

/// `text` as a key's name: itself if it can be one, or else in snake case.
pub(crate) fn key(text: &str) -> Option<String> {
    let as_key = |text: &str| identifier(text).filter(|_| !text.starts_with(char::is_uppercase) && text != "cx");
    let snake = || text.to_snake_case();
    as_key(text).or_else(|| as_key(&snake())).or_else(|| as_key(&format!("_{}", snake())))
}

/// The path of a program's node. Namespaces become modules, and a built-in node's name becomes raw.
pub(crate) fn node_path(name: &str) -> Option<String> {
    let path = name.replace('.', "::").split("::").map(identifier).collect::<Option<Vec<_>>>()?.join("::");
    Some(if catalogue::find(&path).is_some() { format!("r#{path}") } else { path })
}

/// A Rust name for a node whose own is any text, such as `Move to`.
pub(crate) fn type_name(text: &str) -> String {
    usable(&text.to_upper_camel_case())
}

/// A Rust name for a port whose own is any text, such as `max hp`.
pub(crate) fn field_name(text: &str) -> String {
    usable(&text.to_snake_case())
}

fn usable(words: &str) -> String {
    let name: String = words.chars().filter(|c| identifier(&format!("x{c}")).is_some()).collect();
    match identifier(&name) {
        Some(_) => name,
        None if name.is_empty() => "unnamed".into(),
        None => format!("_{name}"),
    }
}

pub(crate) fn is_integer(ty: &str) -> bool {
    ty.strip_prefix(['i', 'u']).is_some_and(|size| ["8", "16", "32", "64", "128", "size"].contains(&size))
}
