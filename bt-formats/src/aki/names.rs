//! AkiBTDSL's names are any word, and ours are Rust's.

use bt_lang::ast::{Name, Path};
use bt_lang::expr::Expr;
use bt_lang::token::{Kind, Span, is_keyword};
use bt_lang::{Error, catalogue};
use heck::ToSnakeCase;

use super::syntax::Word;

/// `text` as a Rust name, with `r#` if it is a keyword.
pub(super) fn identifier(text: &str) -> Option<String> {
    let name = if is_keyword(text) { format!("r#{text}") } else { text.into() };
    let tokens = Expr::from_text(&name, Span::default())?;
    tokens.lone().is_some_and(|token| token.kind == Kind::Ident && token.name() == text).then_some(name)
}

/// `text` as a key's name: itself if it can be one, or else in snake case.
pub(super) fn key(text: &str) -> Option<String> {
    let as_key = |text: &str| identifier(text).filter(|_| !text.starts_with(char::is_uppercase) && text != "cx");
    let snake = || text.to_snake_case();
    as_key(text).or_else(|| as_key(&snake())).or_else(|| as_key(&format!("_{}", snake())))
}

/// The path of a program's node. Namespaces become modules, and a built-in node's name becomes raw.
pub(super) fn node(text: &str, at: &Word<'_>) -> Result<Path, Error> {
    let path = text.replace('.', "::");
    let segments = path.split("::").map(|segment| Some(Name::new(identifier(segment)?, at.span)));
    let mut segments = segments.collect::<Option<Vec<_>>>().ok_or_else(|| match text == at.text {
        true => unfit(at, "a node"),
        false => Error::new(at.span, format!("the dictionary's class for this node, {text:?}, is not a name")),
    })?;
    if catalogue::find(&path).is_some() {
        segments[0].text.insert_str(0, "r#");
    }
    Ok(Path { segments, generics: None })
}

pub(super) fn unfit(word: &Word<'_>, what: &str) -> Error {
    let error = word.refuse(format!("`{}` cannot be the name of {what}", word.shown()));
    if error.help.is_some() { error } else { error.help("use letters, digits and `_`") }
}
