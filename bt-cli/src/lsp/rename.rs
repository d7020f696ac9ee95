//! Renaming. The files are read again as they would be, and any change of meaning refuses it.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use bt_lang::catalogue;
use bt_lang::expr::Expr;
use bt_lang::token::Span;
use bt_script::__private::mistakes;
use lsp_types::{
    DocumentChange, OptionalVersionedTextDocumentIdentifier, RenameFile, TextDocumentEdit, TextDocumentIdentifier,
    TextEdit, WorkspaceEdit,
};

use super::navigation::{Places, Usage, listing};
use super::symbols::Kind;
use super::unit::Unit;
use super::uri;
use super::workspace::Workspace;

/// The name at `offset`: where to type over it, and all that goes with it.
fn target(workspace: &Workspace, path: &Path, offset: usize) -> Result<(lsp_types::Range, Usage), String> {
    let nothing = "there is no tree, key, constant, alias or include here";
    let unit = Unit::read(workspace, path, None).ok_or(nothing)?;
    let mention = unit.mention_at(offset).ok_or(nothing)?;
    let symbol = &unit.names.symbols[mention.symbol];
    let name = symbol.name.clone();
    let range = unit.text.range(match symbol.kind {
        Kind::Node if catalogue::find(&name).is_some() => return Err(format!("`{name}` is built in")),
        Kind::File => file_name_in(&unit.text.content, mention.span.range()),
        _ => mention.span.range(),
    });
    let usage = Usage::of(workspace, unit, mention.symbol);
    let is_listed =
        usage.symbols().any(|(unit, own)| unit.program.manifest().and_then(|it| listing(it, own)).is_some());
    if is_listed || usage.symbols().all(|(_, symbol)| symbol.kind == Kind::Node) {
        return Err(format!("`{name}` belongs to the program, and is renamed there"));
    }
    match usage.units.iter().find(|(unit, _)| !unit.is_whole) {
        Some((unit, _)) => Err(format!("`{}` cannot be read in full, so a use could be missed", unit.path.display())),
        None => Ok((range, usage)),
    }
}

/// The bytes of the last name in the path that `literal` holds.
fn file_name_in(text: &str, literal: Range<usize>) -> Range<usize> {
    let end = literal.start + text[literal.clone()].trim_end_matches('#').len().saturating_sub(1);
    text[literal.start..end].rfind(['/', '\\', '"']).map_or(end, |before| literal.start + before + 1)..end
}

pub fn prepare(workspace: &Workspace, path: &Path, offset: usize) -> Result<lsp_types::Range, String> {
    target(workspace, path, offset).map(|(range, _)| range)
}

pub fn rename(
    workspace: &Workspace,
    (path, offset): (&Path, usize),
    new_name: &str,
    can_rename_files: bool,
) -> Result<WorkspaceEdit, String> {
    let (_, usage) = target(workspace, path, offset)?;
    if let Some((_, file)) = usage.symbols().find(|(_, symbol)| symbol.kind == Kind::File) {
        return match can_rename_files {
            true => rename_file(workspace, Path::new(&file.name), &usage.places, new_name),
            false => Err("this editor does not let a server rename a file".into()),
        };
    }
    let written = Expr::from_text(new_name, Span::default()).unwrap_or_default();
    if !written.lone().is_some_and(|token| token.is_plain_name() && token.text == new_name) {
        return Err(format!("`{new_name}` cannot be a name"));
    }
    if catalogue::find(new_name).is_some() && usage.symbols().any(|(_, symbol)| symbol.kind == Kind::Tree) {
        return Err(format!("`{new_name}` is a built-in node"));
    }
    let mut changes = HashMap::new();
    let mut texts = Vec::new();
    for (path, places) in &usage.places {
        let text = workspace.text(path).ok_or_else(|| format!("`{}` cannot be read", path.display()))?;
        let edits: Vec<TextEdit> = places.iter().map(|&(start, end)| text.edit(start..end, new_name)).collect();
        changes.insert(workspace.uri(path), edits);
        let starts = [0].into_iter().chain(places.iter().map(|&(_, end)| end));
        let ends = places.iter().map(|&(start, _)| start).chain([text.content.len()]);
        let kept: Option<Vec<&str>> = starts.zip(ends).map(|(start, end)| text.content.get(start..end)).collect();
        texts.push((path.clone(), kept.ok_or("a file has just changed")?.join(new_name)));
    }
    let renamed = workspace.with_texts(texts);
    usage.units.iter().try_for_each(|(unit, _)| means_the_same(unit, workspace, &renamed, new_name))?;
    Ok(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() })
}

fn means_the_same(unit: &Unit, before: &Workspace, after: &Workspace, new_name: &str) -> Result<(), String> {
    let renamed = Unit::read(after, &unit.path, None).ok_or("a file has just changed")?;
    let check = |workspace: &Workspace, unit: &Unit| {
        let mut read = |included: &Path| workspace.included(&unit.path, included);
        let found = mistakes(&unit.program.loader, &unit.path, &unit.text.content, &mut read);
        found.into_iter().map(|(mistake, _)| mistake).collect::<Vec<_>>()
    };
    // A rename moves nothing to another line.
    let known = check(before, unit);
    let is_new = |new: &bt_script::Diagnostic| !known.iter().any(|old| (&old.file, old.line) == (&new.file, new.line));
    if let Some(mistake) = check(after, &renamed).into_iter().find(is_new) {
        return Err(mistake.message);
    }
    let symbols = |unit: &Unit| unit.names.mentions.iter().map(|mention| mention.symbol).collect::<Vec<_>>();
    match symbols(unit) == symbols(&renamed) {
        true => Ok(()),
        false => Err(format!("`{new_name}` already means something else in `{}`", unit.path.display())),
    }
}

/// Renames the file in its folder, and in each `include` among `places`.
fn rename_file(workspace: &Workspace, file: &Path, places: &Places, new_name: &str) -> Result<WorkspaceEdit, String> {
    if new_name.trim_matches('.').is_empty() || new_name.contains(|c: char| c.is_control() || "/\\\":".contains(c)) {
        return Err(format!("`{new_name}` cannot be a file's name"));
    }
    let new_path = file.with_file_name(new_name);
    if new_path.symlink_metadata().is_ok() || workspace.documents.contains_key(&new_path) {
        return Err(format!("there is a file `{new_name}` already"));
    }
    let mut changes = Vec::new();
    for (path, literals) in places.iter().filter(|(path, _)| *path != file) {
        let text = workspace.text(path).ok_or_else(|| format!("`{}` cannot be read", path.display()))?;
        let edit = |&(start, end): &(usize, usize)| text.edit(file_name_in(&text.content, start..end), new_name).into();
        let text_document = OptionalVersionedTextDocumentIdentifier {
            version: workspace.documents.get(path).map(|document| document.version),
            text_document_identifier: TextDocumentIdentifier { uri: workspace.uri(path) },
        };
        changes.push(TextDocumentEdit { text_document, edits: literals.iter().map(edit).collect() }.into());
    }
    let old_uri = workspace.uri(file);
    let new_uri = uri::from_path(&new_path);
    changes.push(DocumentChange::RenameFile(RenameFile { old_uri, new_uri, options: None, annotation_id: None }));
    Ok(WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() })
}
