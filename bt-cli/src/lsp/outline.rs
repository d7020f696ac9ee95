//! A file's outline: its declarations, each root, and the nodes that have labels.

use bt_lang::ast::{Body, Item, ItemKind, Node};
use bt_lang::token::Span;
use bt_lang::{Errors, parse, print, spacing};
use lsp_types::{DocumentSymbol, SymbolKind};

use super::symbols::tree_signature;
use super::text::Text;
use super::unit::OWN_FILE;

pub fn outline(text: &Text) -> Vec<DocumentSymbol> {
    body(text, &parse::text(&text.content, OWN_FILE, &mut Errors::default()))
}

fn body(text: &Text, body: &Body) -> Vec<DocumentSymbol> {
    let roots = body.root.iter().filter(|root| !root.broken || !root.children.is_empty());
    let items = body.items.iter().map(|own| item(text, own));
    let mut symbols: Vec<_> = items.chain(roots.map(|own| root(text, own))).collect();
    // Editors refuse a symbol without a name, as that of `include ""` would be.
    symbols.retain(|symbol| !symbol.name.trim().is_empty());
    symbols.sort_by_key(|symbol| (symbol.range.start.line, symbol.range.start.character));
    symbols
}

fn item(text: &Text, item: &Item) -> DocumentSymbol {
    let (kind, name, detail) = match &item.kind {
        ItemKind::Let(key) | ItemKind::Global(key) => (SymbolKind::Variable, &key.name, spacing::ty(&key.ty.0)),
        ItemKind::Const(key) => (SymbolKind::Constant, &key.name, spacing::ty(&key.ty.0)),
        ItemKind::Alias(name, path) => (SymbolKind::Interface, name, print::path(path)),
        ItemKind::Include(name) => (SymbolKind::File, name, String::new()),
        ItemKind::Tree(tree) => (SymbolKind::Class, &tree.name, tree_signature(tree)),
    };
    let children = if let ItemKind::Tree(tree) = &item.kind { Some(body(text, &tree.body)) } else { None };
    DocumentSymbol { children, ..symbol(text, kind, (name.text.clone(), name.span), detail, item.extent.0) }
}

/// The labelled nodes are listed side by side, as an editor's JSON reader may not go as deep as a tree.
fn root(text: &Text, root: &Node) -> DocumentSymbol {
    let mut labelled = Vec::new();
    let mut waiting: Vec<&Node> = root.children.iter().rev().collect();
    while let Some(next) = waiting.pop() {
        labelled.extend(next.label.as_ref().map(|_| node(text, next)));
        waiting.extend(next.children.iter().rev());
    }
    DocumentSymbol { children: Some(labelled), ..node(text, root) }
}

fn node(text: &Text, node: &Node) -> DocumentSymbol {
    let path = print::path(&node.path);
    let (name, detail) = match &node.label {
        Some(label) => ((format!("'{}", label.text), label.span), path),
        None => ((path, node.path.span()), String::new()),
    };
    symbol(text, SymbolKind::Function, name, detail, node.extent.0)
}

#[expect(deprecated, reason = "the type has no default that would leave the field out")]
fn symbol(
    text: &Text,
    kind: SymbolKind,
    (name, place): (String, Span),
    detail: String,
    extent: Span,
) -> DocumentSymbol {
    DocumentSymbol {
        name,
        detail: Some(detail.trim().to_owned()).filter(|detail| !detail.is_empty()),
        kind,
        tags: None,
        deprecated: None,
        range: text.range(extent.range()),
        selection_range: text.range(place.range()),
        children: None,
    }
}
