//! The loader's check, for an editor.

use std::ops::Range;
use std::path::Path;

use bt_lang::include::Reader;

use crate::error::Diagnostic;
use crate::loader::Loader;
use crate::pipeline::build;

/// What [`Loader::check_text`] finds in `text` and the files that `read` gives it, each with its guilty bytes.
pub fn mistakes(loader: &Loader, path: &Path, text: &str, read: Reader<'_>) -> Vec<(Diagnostic, Range<usize>)> {
    let Err(error) = build(&loader.checking(), None, path, text, read) else { return Vec::new() };
    error.diagnostics().iter().map(|mistake| (mistake.clone(), mistake.range.clone())).collect()
}
