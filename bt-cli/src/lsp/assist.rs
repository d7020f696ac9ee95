//! Completion and hover. A hover is the entry that completion would offer for the word that is there.

use std::collections::HashSet;
use std::path::Path;

use bt_lang::catalogue;
use bt_lang::manifest::Manifest;
use lsp_types::{CompletionItem, Hover, MarkupContent, MarkupKind};

use super::cursor::{Cursor, word_at};
use super::entries::{Entry, Known};
use super::unit::Unit;
use super::workspace::Workspace;

/// Is typed at a cursor that has no word, so that the node or argument there can be read.
const STAND_IN: &str = "x";

pub fn complete(workspace: &Workspace, path: &Path, offset: usize) -> Option<Vec<CompletionItem>> {
    let text = workspace.text(path)?;
    let stand_in = if word_at(&text.content, offset).is_empty() { STAND_IN } else { "" };
    let typed = [&text.content[..offset], stand_in, &text.content[offset..]].concat();
    let cursor = Cursor::at(&typed, offset)?;
    let replaced = cursor.word.start..cursor.word.end - stand_in.len();
    let unit = Unit::read(&workspace.with_texts([(path.into(), typed)]), path, Some(offset))?;
    let mut offered = HashSet::new();
    let item = |entry: Entry| {
        let label = entry.name.strip_prefix(&cursor.qualifier)?;
        let new_text = format!("{label}{}", entry.suffix);
        offered.insert(new_text.clone()).then(|| CompletionItem {
            label: new_text.trim_end().into(),
            filter_text: Some(label.into()),
            kind: Some(entry.icon),
            detail: Some(entry.signature.clone()).filter(|signature| !signature.is_empty()),
            documentation: documentation(&entry).map(Into::into),
            text_edit: Some(text.edit(replaced.clone(), &new_text).into()),
            ..CompletionItem::default()
        })
    };
    Some(Known::new(&unit, &Manifest::default()).entries(&cursor.wanted).into_iter().filter_map(item).collect())
}

pub fn hover(workspace: &Workspace, path: &Path, offset: usize) -> Option<Hover> {
    let unit = Unit::read(workspace, path, Some(offset))?;
    let empty = Manifest::default();
    let known = Known::new(&unit, &empty);
    let (entry, word) = match unit.mention_at(offset) {
        Some(mention) => (known.describe(&unit.names.symbols[mention.symbol])?, mention.span.range()),
        None => {
            let cursor = Cursor::at(&unit.text.content, offset)?;
            let name = format!("{}{}", cursor.qualifier, &unit.text.content[cursor.word.clone()]);
            (known.entries(&cursor.wanted).into_iter().find(|entry| entry.name == name)?, cursor.word)
        }
    };
    let contents = match entry.row {
        Some(_) => documentation(&entry)?,
        None => plain(format!("{}\n\n{}", entry.signature, entry.docs).trim())?,
    };
    Some(Hover { contents: contents.into(), range: Some(unit.text.range(word)) })
}

fn documentation(entry: &Entry) -> Option<MarkupContent> {
    let Some(row) = entry.row else { return plain(&entry.docs) };
    let value = format!("{}\n```bt\n{}\n```", catalogue::entry(row), row.example);
    Some(MarkupContent { kind: MarkupKind::Markdown, value })
}

/// A file from a stranger could otherwise put links and pictures in the editor.
fn plain(text: &str) -> Option<MarkupContent> {
    (!text.is_empty()).then(|| MarkupContent { kind: MarkupKind::PlainText, value: text.into() })
}
