//! What each name in a unit stands for.
//!
//! Lowering knows this too, but drops disabled and broken nodes, and keeps no place for a key in a message.

mod expressions;
mod walk;

use bt_lang::ast::{Body, Key, Tree};
use bt_lang::manifest::Manifest;
use bt_lang::source::Sources;
use bt_lang::spacing;
use bt_lang::token::Span;

/// A position in [`Names::symbols`].
pub type SymbolId = usize;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    Tree,
    Alias,
    Constant,
    /// A key of `let` or `With`, or a tree's port.
    OwnKey,
    Global,
    /// A key that nothing declares, and so is the blackboard's.
    BoardKey,
    /// A node that nothing declares, and so is built in or the program's.
    #[default]
    Node,
    File,
}

#[derive(Default)]
pub struct Symbol {
    pub kind: Kind,
    pub name: String,
    /// Its name in its declaration, or the start of a file.
    pub declared: Option<Span>,
    /// Its declaration, without a body.
    pub signature: String,
    pub docs: String,
    /// The type of a key or a constant.
    pub ty: String,
    /// A tree's ports.
    pub ports: Vec<SymbolId>,
    /// What an alias stands for. It is never another alias.
    pub target: Option<SymbolId>,
}

/// A name where it is written, be it in a use or in a declaration.
#[derive(Clone, Copy)]
pub struct Mention {
    pub span: Span,
    pub symbol: SymbolId,
}

#[derive(Default)]
pub struct Names {
    pub symbols: Vec<Symbol>,
    pub mentions: Vec<Mention>,
    /// The symbols that can be named at the cursor, each before those that it hides.
    pub in_sight: Vec<SymbolId>,
}

impl Names {
    pub fn of(
        body: &Body,
        sources: &Sources,
        included: &[(u32, Span)],
        manifest: Option<&Manifest>,
        cursor: Option<usize>,
    ) -> Self {
        let mut names = walk::names(body, manifest, cursor);
        for &(file, literal) in included {
            let name = sources.file(file).map(|file| file.name.clone()).unwrap_or_default();
            let start = Span::new(file, 0..0);
            let symbol = names.symbols.len();
            let signature = name.clone();
            names.symbols.push(Symbol {
                kind: Kind::File,
                name,
                declared: Some(start),
                signature,
                ..Symbol::default()
            });
            names.mentions.extend([literal, start].map(|span| Mention { span, symbol }));
        }
        names
    }

    pub fn in_sight(&self) -> impl Iterator<Item = &Symbol> {
        self.in_sight.iter().map(|&symbol| &self.symbols[symbol])
    }
}

/// `name: Type = value`.
pub fn key_signature(key: &Key) -> String {
    let value = key.value.as_ref().map(|value| format!(" = {value}")).unwrap_or_default();
    format!("{}: {}{value}", key.name.text, spacing::ty(&key.ty.0))
}

/// What follows a tree's name in its header: its ports and its blackboard.
pub fn tree_signature(tree: &Tree) -> String {
    let ports: Vec<String> = tree.ports.iter().map(|(_, port)| key_signature(port)).collect();
    let ports = if ports.is_empty() { String::new() } else { format!("({})", ports.join(", ")) };
    tree.board.iter().fold(ports, |header, board| format!("{header} for {}", spacing::ty(&board.0)))
}
