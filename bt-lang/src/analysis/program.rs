//! What is known of the program around a tree. All of it is optional, and only sharpens the analysis.

use std::collections::{HashMap, HashSet};

use crate::expr::Expr;
use crate::manifest::{Kind, Manifest};
use crate::token::Span;

/// Facts from a dictionary or a Rust file. A name that is declared in two ways is unknown.
#[derive(Clone, Debug, Default)]
pub struct Program {
    kinds: Names<Kind>,
    /// The types and functions of a Rust file.
    items: HashSet<String>,
    /// The type of each key, by `Board.key`. A dictionary's blackboard has no name.
    keys: Names<Expr>,
    constants: Names<Expr>,
}

#[derive(Clone, Debug)]
struct Names<T>(HashMap<String, Option<T>>);

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: PartialEq> Names<T> {
    fn declare(&mut self, name: String, meaning: T) {
        let is_same = self.0.get(&name).is_none_or(|earlier| earlier.as_ref() == Some(&meaning));
        self.0.insert(name, is_same.then_some(meaning));
    }

    fn get(&self, name: &str) -> Option<&T> {
        self.0.get(name)?.as_ref()
    }
}

impl Program {
    /// What a dictionary says, if there is one.
    pub fn of(manifest: Option<&Manifest>) -> Self {
        let mut program = Self::default();
        for node in manifest.iter().flat_map(|manifest| &manifest.nodes) {
            node.names().for_each(|name| program.kinds.declare(name.into(), node.kind));
        }
        for key in manifest.iter().flat_map(|manifest| &manifest.keys).flatten() {
            program.declare_key("", &key.name, Expr::from_text(&key.ty, Span::default()).unwrap_or_default());
        }
        program
    }

    /// Gives the name of a type or a function, and its kind if it is a node.
    pub fn declare_item(&mut self, name: &str, kind: Option<Kind>) {
        self.items.insert(name.into());
        if let Some(kind) = kind {
            self.kinds.declare(name.into(), kind);
        }
    }

    /// Gives the type of a field of the struct `board`.
    pub fn declare_key(&mut self, board: &str, key: &str, ty: Expr) {
        self.keys.declare(format!("{board}.{key}"), ty);
    }

    /// Gives the value of a Rust constant.
    pub fn declare_constant(&mut self, name: &str, value: Expr) {
        self.constants.declare(name.into(), value);
    }

    pub(super) fn has_item(&self, name: &str) -> bool {
        self.items.contains(name)
    }

    pub(super) fn kind(&self, name: &str) -> Option<Kind> {
        self.kinds.get(name).copied()
    }

    pub(super) fn key(&self, board: &str, key: &str) -> Option<&Expr> {
        self.keys.get(&format!("{board}.{key}")).or_else(|| self.keys.get(&format!(".{key}")))
    }

    pub(super) fn constant(&self, name: &str) -> Option<&Expr> {
        self.constants.get(name)
    }
}
