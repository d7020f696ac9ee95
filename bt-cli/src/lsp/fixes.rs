//! Quick fixes: the one edit that a diagnostic's help asks for.

use std::collections::HashMap;
use std::ops::Range;

use bt_lang::ast::{Body, ItemKind};
use bt_lang::token::Span;
use bt_lang::{closest, lex};
use lsp_types::{CodeAction, CodeActionKind, CodeActionResponse, Diagnostic, WorkspaceEdit};

use super::cursor::word_at;
use super::unit::{OWN_FILE, Unit};
use super::workspace::Document;

pub struct Fix {
    pub title: String,
    pub bytes: Range<usize>,
    pub new_text: String,
    /// Whether it mends the cause, and does not only silence it.
    pub is_preferred: bool,
}

impl Fix {
    pub fn replace(bytes: Range<usize>, new_text: &str) -> Self {
        Self { title: format!("Change to `{new_text}`"), bytes, new_text: new_text.into(), is_preferred: true }
    }

    /// The fix as an editor offers it for `diagnostic`.
    pub fn action(&self, document: &Document, diagnostic: &Diagnostic) -> CodeActionResponse {
        let edits = vec![document.text.edit(self.bytes.clone(), &self.new_text)];
        let changes = Some(HashMap::from([(document.uri.clone(), edits)]));
        CodeActionResponse::CodeAction(CodeAction {
            title: self.title.clone(),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![diagnostic.clone()]),
            is_preferred: Some(self.is_preferred),
            edit: Some(WorkspaceEdit { changes, ..WorkspaceEdit::default() }),
            ..CodeAction::default()
        })
    }
}

/// The fix for "did you mean", or for a full-width character.
pub fn for_mistake(text: &str, bytes: Range<usize>, message: &str, help: Option<&str>) -> Option<Fix> {
    let guilty = text.get(bytes.clone())?;
    if let Some(twin) = guilty.parse().ok().and_then(lex::ascii_twin) {
        return Some(Fix::replace(bytes, &twin.to_string()));
    }
    let meant = help?.strip_prefix("did you mean `")?.strip_suffix("`?")?;
    let within = misspelling(guilty, message, meant)?;
    Some(Fix::replace(bytes.start + within.start..bytes.start + within.end, meant))
}

/// The part of `guilty` for which `meant` should stand. The guilty text may be a whole call, type or message.
fn misspelling(guilty: &str, message: &str, meant: &str) -> Option<Range<usize>> {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    let names = quoted.into_iter().rev().map(|name| name.strip_prefix("cx.").unwrap_or(name));
    let named = names.filter(|name| *name != meant && closest(name, [meant]).is_some()).find_map(|name| {
        let places = guilty.match_indices(name).map(|(start, _)| start..start + name.len());
        let is_whole =
            |at: &Range<usize>| word_at(guilty, at.start).start == at.start && word_at(guilty, at.end).end == at.end;
        // A field comes last in its expression, and a message's key follows a brace.
        places.filter(is_whole).max_by_key(|at| guilty[..at.start].ends_with(['.', '{']))
    });
    // Otherwise it is one of a choice of words, or a name that another library has.
    let is_path = guilty.chars().all(|c| c.is_alphanumeric() || c == '_' || c == ':');
    named.or_else(|| is_path.then(|| word_at(guilty, guilty.len())))
}

/// Puts `#[allow(lint)]` on the innermost node or declaration around `bytes`.
pub fn allow(unit: &Unit, lint: &str, bytes: Range<usize>) -> Option<Fix> {
    let start = owner(&unit.body, Span::new(OWN_FILE, bytes))?.range().start;
    let margin = unit.text.content[..start].rsplit('\n').next()?;
    let gap = if margin.trim().is_empty() { format!("\n{margin}") } else { " ".into() };
    let attribute = format!("#[allow({lint})]");
    let title = format!("Add `{attribute}`");
    Some(Fix { title, bytes: start..start, new_text: attribute + &gap, is_preferred: false })
}

fn owner(body: &Body, guilty: Span) -> Option<Span> {
    let holds = |extent: Span| extent.file == guilty.file && extent.start <= guilty.start && guilty.start < extent.end;
    if let Some(item) = body.items.iter().find(|item| holds(item.extent.0)) {
        let inner = if let ItemKind::Tree(tree) = &item.kind { owner(&tree.body, guilty) } else { None };
        return inner.or(Some(item.extent.0));
    }
    let root = body.root.as_ref().filter(|root| holds(root.extent.0));
    let around = std::iter::successors(root, |node| node.children.iter().find(|child| holds(child.extent.0)));
    around.last().map(|node| node.extent.0)
}
