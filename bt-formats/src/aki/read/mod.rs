//! AkiBTDSL to a tree.

mod core_nodes;
mod nodes;
mod properties;
mod values;
mod variables;

use std::collections::HashMap;

use bt_lang::Errors;
use bt_lang::ast::{Body, Extent, Node, Path};
use bt_lang::manifest::Manifest;
use bt_lang::token::Span;

use super::notes::{self, Directions};
use super::schema::Schema;
use super::syntax::{self, Statement};

/// Reads the text of file number `file`. Spans point into that text.
///
/// `manifest` gives nodes their other names, and says of each port which type it has and whether it is written. A
/// node that it does not list is read by the looks of its values, and left for the checker to report.
pub fn read(text: &str, file: u32, manifest: Option<&Manifest>, errors: &mut Errors) -> Body {
    let start = Span::new(file, 0..0);
    let Some(statements) = errors.keep(syntax::parse(text, file)) else {
        return Body { root: Some(Node::broken(start)), extent: Extent(start), ..Body::default() };
    };
    let mut reader =
        Reader { schema: Schema::new(manifest), keys: HashMap::new(), directions: Directions::default(), errors };
    let mut documented = Vec::new();
    let mut docs = Vec::new();
    for statement in &statements {
        match statement {
            Statement::Comment(comment) => docs.extend(reader.docs(comment)),
            _ => documented.push((std::mem::take(&mut docs), statement)),
        }
    }
    reader.name_keys(&statements);

    let top_nodes = statements.iter().filter(|statement| matches!(statement, Statement::Node(_))).count();
    let mut items = Vec::new();
    let mut roots = Vec::new();
    let mut root_docs = Vec::new();
    for (docs, statement) in documented {
        match statement {
            Statement::Declaration(declaration) => items.extend(reader.errors.keep(reader.variable(docs, declaration))),
            Statement::Node(node) => {
                root_docs.extend(docs);
                roots.push(reader.node(node, top_nodes.min(2)));
            }
            Statement::Comment(_) => {}
        }
    }
    let mut root = match roots.as_slice() {
        [first, .., last] => {
            let path = Path::new("aki::Sequence", first.path.span());
            Some(Node { path, extent: Extent(first.extent.0.to(last.extent.0)), children: roots, ..Node::default() })
        }
        _ => roots.pop(),
    };
    if let Some(root) = &mut root {
        root.docs.splice(0..0, root_docs.into_iter().chain(docs));
    }
    Body { items, root, extent: Extent(start) }
}

struct Reader<'a> {
    schema: Schema<'a>,
    /// The key of each declared variable.
    keys: HashMap<&'a str, String>,
    directions: Directions,
    errors: &'a mut Errors,
}

impl Reader<'_> {
    fn docs(&mut self, comment: &str) -> Vec<String> {
        let lines = comment.lines().map(str::trim).filter(|line| !line.is_empty() && !self.directions.read(line));
        lines.map(|line| format!(" {line}")).filter(|doc| !notes::is_note(doc)).collect()
    }
}
