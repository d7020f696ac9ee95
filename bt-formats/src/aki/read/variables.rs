//! Variables, which become `let` and `global` keys.

use std::collections::HashSet;

use bt_core::__private::text::is_disruptive;
use bt_lang::Error;
use bt_lang::ast::{Extent, Item, ItemKind, Key, Name};
use bt_lang::expr::Expr;
use bt_lang::manifest::Field;
use heck::ToSnakeCase;

use super::Reader;
use super::values::tokens;
use crate::aki::notes;
use crate::aki::syntax::{Declaration, Statement, Value, Word};
use crate::rust;

impl<'a> Reader<'a> {
    /// Gives each variable a key. Names that can stand do; the others must not take theirs.
    pub(super) fn name_keys(&mut self, statements: &[Statement<'a>]) {
        let declarations = statements.iter().filter_map(|statement| match statement {
            Statement::Declaration(declaration) => Some(declaration),
            _ => None,
        });
        let mut taken: HashSet<String> = declarations.clone().map(|declared| declared.name.text.into()).collect();
        let globals = self.schema.manifest.and_then(|manifest| manifest.globals.as_deref());
        for (index, Declaration { name, global, .. }) in declarations.enumerate() {
            let key = listed_key(name.text, globals.filter(|_| *global));
            let Some(mut key) = key.filter(|_| !self.keys.contains_key(name.text)) else { continue };
            while key.trim_start_matches("r#") != name.text && !taken.insert(key.trim_start_matches("r#").into()) {
                key = format!("{}_{index}", key.trim_start_matches("r#"));
            }
            self.keys.insert(name.text, key);
        }
    }

    /// The key that `=>name` means: a variable's, or else one of the program's blackboard.
    pub(super) fn key(&self, name: &Word<'_>) -> Result<Expr, Error> {
        let board = self.schema.manifest.and_then(|manifest| manifest.keys.as_deref());
        let key = self.keys.get(name.text).cloned().or_else(|| listed_key(name.text, board));
        tokens(&key.ok_or_else(|| name.unfit("a variable"))?, name.span)
    }

    pub(super) fn variable(&self, mut docs: Vec<String>, declaration: &Declaration<'_>) -> Result<Item, Error> {
        let Declaration { ty, global, name, class, value } = declaration;
        let key = self.keys.get(name.text).filter(|_| fits_a_note(name.text));
        let key = Name::new(key.ok_or_else(|| name.unfit("a variable"))?, name.span);
        if key.as_str() != name.text {
            docs.push(format!("{}{}", notes::NAME, name.text));
        }
        let (ty_text, first_value) = if ty.text == "Option" {
            let rust_type = class.as_ref().map_or(Ok("Object".into()), class_name)?;
            let default = format!("{}{rust_type}", notes::DEFAULT_ASSEMBLY);
            let noted = class.filter(|class| class.text.trim() != default);
            docs.extend(noted.map(|class| format!("{}{}", notes::CLASS, class.text.trim())));
            (format!("Option<{rust_type}>"), object(&rust_type, value)?)
        } else {
            (ty.text.into(), self.value(value, ty.text)?)
        };
        let key = Key {
            name: key,
            ty: tokens(&ty_text, class.unwrap_or(*ty).span)?,
            value: Some(first_value),
            attributes: Vec::new(),
        };
        let kind = if *global { ItemKind::Global(key) } else { ItemKind::Let(key) };
        Ok(Item { docs, kind, extent: Extent(ty.span.to(value.span())) })
    }
}

fn fits_a_note(text: &str) -> bool {
    !text.is_empty() && text.trim() == text && !text.contains(is_disruptive)
}

/// The key for `name`, in snake case if that is how the program lists it.
fn listed_key(name: &str, listed: Option<&[Field]>) -> Option<String> {
    let has = |name: &str| listed.is_some_and(|fields| fields.iter().any(|field| field.name == name));
    let snake = name.to_snake_case();
    rust::key(if !has(name) && has(&snake) { &snake } else { name })
}

/// The class in `Namespace.Class, Assembly, Version=..`, or in the short form `Assembly, Namespace.Class`.
fn class_name(class: &Word<'_>) -> Result<String, Error> {
    let parts: Vec<&str> = class.text.split(',').collect();
    let qualified = parts[usize::from(parts.len() == 2)];
    let name = qualified.rsplit(['.', '+']).next().map(str::trim).filter(|name| !name.starts_with(char::is_lowercase));
    name.and_then(rust::identifier).filter(|_| fits_a_note(class.text.trim())).ok_or_else(|| {
        Error::new(class.span, "this does not name a class").help("write `\"Assembly, Namespace.Class\"`")
    })
}

/// An asset's GUID, which the program resolves, or any other word for none.
fn object(ty: &str, value: &Value<'_>) -> Result<Expr, Error> {
    match value {
        Value::Word(word) if word.text.len() == 32 && word.text.bytes().all(|byte| byte.is_ascii_hexdigit()) => {
            tokens(&format!("{ty}::from_guid(String::from({:?}))", word.text), word.span)
        }
        Value::Word(word) => tokens("None", word.span),
        _ => Err(Error::new(value.span(), "an `Object` is an asset's GUID, or `Null`")),
    }
}
