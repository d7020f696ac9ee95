//! Who is expanding the macros: rustc, or an editor.
//!
//! They want different things of spans. rustc underlines the span of faulty code, so glue carries the
//! span of the token that it stands for. rust-analyzer takes all code with a token's span to be that
//! token: it would show the glue on hover, offer its fields as completions, and rename it.

use std::sync::LazyLock;

use proc_macro2::Span;

/// Whether this is rust-analyzer's macro server. What it expands is never compiled.
///
/// `cfg(rust_analyzer)` cannot tell: it is not set in dependencies, and cannot choose between two expressions.
pub(crate) fn is_editor() -> bool {
    static IS_EDITOR: LazyLock<bool> = LazyLock::new(|| {
        let program = std::env::current_exe().unwrap_or_default();
        program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("rust-analyzer"))
    });
    *IS_EDITOR
}

/// The span for glue whose errors are to point at `span`.
pub(crate) fn blame(span: Span) -> Span {
    if is_editor() { Span::call_site() } else { span }
}
