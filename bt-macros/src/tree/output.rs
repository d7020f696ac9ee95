//! What is gathered while one tree's code is emitted.

use std::collections::HashSet;

use bt_lang::Errors;
use proc_macro2::TokenStream;

#[derive(Default)]
pub(super) struct Output {
    pub errors: Errors,
    /// Types, traits and constants.
    pub items: TokenStream,
    /// Functions that need the blackboard and the context.
    pub functions: TokenStream,
    /// What those functions require of generic blackboards, contexts and nodes.
    pub bounds: Predicates,
    /// The helpers that have been declared.
    pub helpers: HashSet<Helper>,
}

/// An item that several sites share, and that the first of them declares.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Helper {
    /// The stand-in for the context's trait of this name.
    Ability(&'static str),
    /// The const check that the blackboard has this key.
    KeyCheck(String),
    /// A trait that words an error, by its name.
    Trait(String),
    /// A function that borrows global keys, by its name.
    Global(String),
    /// The derive that is named for a line of an included file.
    Relay(String),
}

/// Where-clause predicates, without repeats.
#[derive(Default)]
pub(super) struct Predicates {
    pub list: Vec<TokenStream>,
    seen: HashSet<String>,
}

impl Predicates {
    pub fn add(&mut self, predicate: TokenStream) {
        if self.seen.insert(predicate.to_string()) {
            self.list.push(predicate);
        }
    }
}
