//! Names an editor's node in a message, since the editor shows ids and not lines.

use bt_lang::Error;
use bt_lang::limits::MAX_BYTES;
use bt_lang::source::Sources;
use bt_lang::token::Span;
use serde_json::Value;

use super::json::{Json, field};

/// Starts the message of an error inside an editor's node with that node's id and name, by which the editor finds it.
pub fn name_node(mut error: Error, sources: &Sources) -> Error {
    if let Some(label) = label(error.span, sources).filter(|label| !error.message.starts_with(label)) {
        error.message = format!("{label}: {}", error.message);
    }
    error
}

/// `node 7 (Attack)`, for the innermost node around `span`.
pub(super) fn label(span: Span, sources: &Sources) -> Option<String> {
    let holds = |json: &Json<'_>| json.span().range().contains(&span.range().start);
    let whole = Json::parse(&sources.file(span.file)?.text, span.file).ok()?;
    let mut next = whole.fields("").ok()?.remove("root").filter(holds);
    let mut node = None;
    let mut scanned = 0;
    while let Some(json) = next {
        // Each level is scanned anew, so in a file that is both deep and large an error gives only its line.
        scanned += json.span().range().len();
        let fields = json.fields("").ok().filter(|_| scanned <= 2 * MAX_BYTES)?;
        next = fields.get("children").and_then(|children| children.elements("").ok()?.into_iter().find(holds));
        node = Some(fields);
    }
    let node = node?;
    let shown = |name| {
        let value = field::<Value>(&node, name).ok().flatten().unwrap_or_else(|| "?".into());
        value.as_str().map_or_else(|| value.to_string(), Into::into).chars().take(60).collect::<String>()
    };
    Some(format!("node {} ({})", shown("id"), shown("name")))
}
