//! One node's properties, which its translation takes one by one.

use bt_lang::{Error, did_you_mean, manifest, quoted_list};

use super::values;
use crate::aki::schema::{self, core_properties};
use crate::aki::syntax::{self, Value, Word};

/// The fix for a game's class that was taken for the core node `core`.
pub(super) fn if_own_class(core: &str) -> String {
    format!("if `{core}` is the game's own class, a TypeDictionary or a dictionary that lists it may resolve this")
}

/// A property, under its name in the program.
pub(super) struct Property<'a> {
    pub id: &'a str,
    pub key: &'a Word<'a>,
    pub value: &'a Value<'a>,
    pub port: Option<&'a manifest::Port>,
}

pub(super) struct Properties<'a>(pub Vec<Property<'a>>);

impl<'a> Properties<'a> {
    /// `known` are the dictionary's entries that may have other names for them.
    pub fn new(node: &'a syntax::Node<'a>, known: [Option<&'a manifest::Node>; 2]) -> Result<Self, Error> {
        let mut properties: Vec<Property<'_>> = Vec::new();
        for (key, value) in &node.properties {
            let port = known.into_iter().flatten().find_map(|known| schema::port(known, key.text));
            let id = port.map_or(key.text, |port| &port.id);
            if properties.iter().any(|earlier| earlier.id == id) {
                let error = Error::new(key.span, format!("`{}` is given twice", key.shown()));
                return Err(error.help("remove one of them"));
            }
            properties.push(Property { id, key, value, port });
        }
        Ok(Self(properties))
    }

    /// Refuses a property that the core node `core` lacks.
    pub fn check_core(&self, core: &str) -> Result<(), Error> {
        let known = core_properties(core).unwrap_or_default();
        let Some(stray) = self.0.iter().find(|property| !known.contains(&property.id)) else { return Ok(()) };
        let help = did_you_mean(stray.id, known.iter().copied());
        let error = Error::new(stray.key.span, format!("`{core}` has no property `{}`", stray.key.shown()));
        let all = || format!("it has {}; {}", quoted_list(known.iter().copied()), if_own_class(core));
        Err(error.help(help.unwrap_or_else(all)))
    }

    pub fn take(&mut self, id: &str) -> Option<&'a Value<'a>> {
        self.0.iter().position(|property| property.id == id).map(|index| self.0.remove(index).value)
    }

    /// Takes a property that decides which node this is, and so cannot come from a variable.
    pub fn flag(&mut self, id: &str) -> Result<Option<bool>, Error> {
        match self.take(id) {
            Some(Value::Word(word)) => values::flag(word).map(Some),
            Some(other) => Err(Error::new(other.span(), format!("`{id}` is written `true` or `false`"))),
            None => Ok(None),
        }
    }
}
