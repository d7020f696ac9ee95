//! `const NAME: Type = value`.

use super::args::type_and_value;
use super::cursor::Cursor;
use crate::ast::Key;
use crate::expr::Expr;
use crate::{Error, Errors, cfg, spacing};

/// What follows `const`, with the attributes that stood before that.
pub(super) fn constant(mut attributes: Vec<Expr>, input: &mut Cursor<'_>, errors: &mut Errors) -> Result<Key, Error> {
    attributes.retain(|attribute| errors.keep(cfg::check_on(attribute, "a constant takes only")).is_some());
    let name = input.name("a constant's name")?;
    if !name.as_str().starts_with(char::is_uppercase) {
        let error = Error::new(name.span, format!("`{}` cannot be a constant's name", name.text));
        return Err(error.help("a constant starts with a capital, as any other name is a key"));
    }
    let constant = type_and_value(name, input, ";")?;
    if constant.value.is_none() {
        let help = format!("write `const {}: {} = ..;`", constant.name.text, spacing::ty(&constant.ty.0));
        return Err(Error::new(constant.name.span, "a constant needs a value").help(help));
    }
    Ok(Key { attributes, ..constant })
}
