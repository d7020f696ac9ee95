//! The lints of a script, each with its place.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::Renderer;
use bt_lang::Errors;
use bt_lang::analysis::{self, Program};
use bt_lang::source::{self, Sources};

use crate::error::{Diagnostic, locate};
use crate::loader::Loader;
use crate::manifest::unwrap;
use crate::pipeline::read_body;

/// Something that is likely a mistake, though the tree builds and loads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The name that `#[allow(..)]` takes.
    pub name: &'static str,
    /// What is wrong.
    pub message: String,
    /// What to do about it, in words.
    pub fix: String,
    /// The file.
    pub file: String,
    /// The guilty bytes of that file.
    pub range: Range<usize>,
    /// The same, with its line and column.
    pub diagnostic: Diagnostic,
}

impl Warning {
    /// The warning called `name`, with the place, message and fix of `said`.
    pub fn new(name: &'static str, said: bt_lang::Error, sources: &Sources) -> Self {
        #[cfg(feature = "formats")]
        let said = bt_formats::behavior3::name_node(said, sources);
        let range = said.span.range();
        let diagnostic = locate(said, sources);
        let Diagnostic { file, message, help, .. } = diagnostic.clone();
        Self { name, message, fix: help.unwrap_or_default(), file, range, diagnostic }
    }

    /// As rustc would show it, with a terminal's colours.
    pub fn colored(&self) -> String {
        self.diagnostic.render(&Renderer::styled(), Some(self.name))
    }
}

/// The warnings for `text`, and for the files that `read` gives it. A text whose structure has a mistake has none.
///
/// Their ranges count the bytes of each text as it was given, with its byte-order mark and line endings.
pub fn lints(
    loader: &Loader,
    name: &str,
    text: &str,
    mut read: impl FnMut(&Path) -> io::Result<String>,
) -> Vec<Warning> {
    let mut dropped = HashMap::from([(name.to_owned(), dropped_bytes(text))]);
    let mut read = |path: &Path| {
        let text = read(path).map_err(|cause| cause.to_string())?;
        dropped.insert(path.to_string_lossy().into(), dropped_bytes(&text));
        Ok(source::normalize(&text))
    };
    let path = Path::new(name);
    let manifest = loader.dictionary.as_ref().map(unwrap);
    let mut sources = Sources::default();
    let mut errors = Errors::default();
    let body = read_body(path, text, manifest, &mut read, &mut sources, &mut errors);
    if !errors.is_empty() {
        return Vec::new();
    }
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let findings = analysis::script(body, &stem, &Program::of(manifest)).findings;
    let warnings = findings.into_iter().map(|finding| {
        let warning = Warning::new(finding.lint.name(), finding.said, &sources);
        let dropped = dropped.get(&warning.file).map_or(&[][..], Vec::as_slice);
        let Range { start, end } = warning.range;
        let start = start + dropped.partition_point(|&at| at <= start);
        let end = end + dropped.partition_point(|&at| at < end);
        Warning { range: start..end.max(start), ..warning }
    });
    warnings.collect()
}

/// For each byte that [`source::normalize`] drops from `text`, the position in the result before which it stood.
fn dropped_bytes(text: &str) -> Vec<usize> {
    let rest = text.trim_start_matches('\u{feff}');
    let mut dropped = vec![0; text.len() - rest.len()];
    dropped.extend(rest.match_indices("\r\n").enumerate().map(|(earlier, (at, _))| at - earlier));
    dropped
}
