//! A tree to AkiBTDSL.

mod core_nodes;
mod nodes;
mod values;

use std::collections::HashMap;
use std::fmt::Display;

use bt_lang::ast::{Body, Item, ItemKind, Key, Path};
use bt_lang::manifest::Manifest;
use bt_lang::token::Span;
use bt_lang::{Error, Errors, spacing};

use super::notes::{self, Directions};
use super::schema::Schema;
use super::syntax::{VARIABLE_TYPES, comment_mark};

/// Writes a tree that [`lower`](bt_lang::lower) accepts, as text that [`read`](super::read()) turns back into it.
///
/// Each thing that AkiBTDSL cannot express is an error. Aliases and other spellings give way to what they stand
/// for, and doc comments below the root are left out, since AkiBT has no place for them.
pub fn write(body: &Body, manifest: Option<&Manifest>, errors: &mut Errors) -> String {
    let mut writer = Writer {
        schema: Schema::new(manifest),
        aliases: HashMap::new(),
        variables: HashMap::new(),
        directions: Directions::default(),
        text: String::new(),
        errors,
    };
    for item in &body.items {
        let written = writer.item(item);
        writer.errors.keep(written);
    }
    if let Some(root) = &body.root {
        writer.comment(&root.docs, root.extent.0);
        writer.node(root, 0);
        writer.text.push('\n');
    }
    // The directions go first, but are known only once the tree has been written.
    let text = std::mem::take(&mut writer.text);
    let directions: Vec<String> = writer.directions.lines().collect();
    writer.comment(&directions, body.extent.0);
    writer.text + &text
}

struct Writer<'a> {
    schema: Schema<'a>,
    aliases: HashMap<&'a str, &'a Path>,
    /// The variable of each declared key.
    variables: HashMap<&'a str, &'a str>,
    directions: Directions,
    text: String,
    errors: &'a mut Errors,
}

fn inexpressible(span: Span, what: impl Display) -> Error {
    Error::new(span, format!("AkiBTDSL cannot express {what}"))
}

impl<'a> Writer<'a> {
    fn comment(&mut self, docs: &[String], span: Span) {
        let lines: Vec<&str> = docs.iter().filter(|doc| !notes::is_note(doc)).map(|doc| doc.trim()).collect();
        let comment = lines.join("\n");
        if comment_mark(&comment).is_some() {
            self.errors.push(inexpressible(span, "a comment with `///` in it"));
        } else if !comment.is_empty() {
            self.text += &format!("///\n{comment}\n///\n");
        }
    }

    fn item(&mut self, item: &'a Item) -> Result<(), Error> {
        match &item.kind {
            ItemKind::Let(key) => self.variable(item, key, ""),
            ItemKind::Global(key) => self.variable(item, key, "$"),
            ItemKind::Const(Key { name, .. }) => {
                let error = inexpressible(name.span, format_args!("the constant `{}`", name.text));
                Err(error.help("write its value in its place, or make it a `let` key"))
            }
            ItemKind::Alias(name, path) => {
                let path = self.aliases.get(path.text().as_ref()).copied().unwrap_or(path);
                self.aliases.insert(&name.text, path);
                Ok(())
            }
            ItemKind::Include(file) => Err(inexpressible(file.span, "`include`")),
            ItemKind::Tree(tree) => {
                let error = inexpressible(tree.name.span, format_args!("a second tree, `{}`", tree.name.text));
                Err(error.help("a file holds one tree"))
            }
        }
    }

    fn variable(&mut self, item: &'a Item, key: &'a Key, mark: &str) -> Result<(), Error> {
        let name = notes::find(&item.docs, notes::NAME).unwrap_or(key.name.as_str());
        self.variables.insert(key.name.as_str(), name);
        let ty = spacing::ty(&key.ty.0);
        let value = key.value.as_ref().ok_or_else(|| {
            inexpressible(key.name.span, format_args!("the global `{name}` without a value of its own"))
                .help(format!("write `global {}: {ty} = ..;`", key.name.text))
        })?;
        let class = ty.strip_prefix("Option<").and_then(|class| class.strip_suffix('>'));
        let is_class =
            |class: &&str| !class.starts_with(char::is_lowercase) && crate::rust::identifier(class).is_some();
        let (aki_type, value) = match (class.filter(is_class), VARIABLE_TYPES.iter().find(|(_, rust)| *rust == ty)) {
            (Some(class), _) => ("Object", values::object(class, notes::find(&item.docs, notes::CLASS), value)?),
            (None, Some(&(aki_type, _))) => (aki_type, self.constant(value, &ty)?),
            (None, None) => {
                let error = inexpressible(key.ty.span(), format_args!("a variable of type `{ty}`"));
                return Err(error.help("it has `i32`, `f32`, `bool`, `String`, vectors, and `Option` of a class"));
            }
        };
        self.comment(&item.docs, key.name.span);
        self.text += &format!("{mark}{aki_type}{mark} {} {value}\n", values::word(name, key.name.span)?);
        Ok(())
    }
}
