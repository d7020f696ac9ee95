//! The lints of a script, each with its place.

use std::io;
use std::ops::Range;
use std::path::Path;

use bt_lang::Errors;
use bt_lang::ir::{Loop, Op};
use bt_lang::module::{Module, Roots};
use bt_lang::source::{self, Sources};

use crate::loader::Loader;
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
}

/// The warnings for `text`, and for the files that `read` gives it. A text whose structure has a mistake has none.
pub fn lints(
    _loader: &Loader,
    name: &str,
    text: &str,
    mut read: impl FnMut(&Path) -> io::Result<String>,
) -> Vec<Warning> {
    let mut sources = Sources::default();
    let mut errors = Errors::default();
    let mut read = |path: &Path| read(path).map(|text| source::normalize(&text)).map_err(|cause| cause.to_string());
    let body = read_body(Path::new(name), text, None, &mut read, &mut sources, &mut errors);
    let module = Module::build(body, Roots::Main { name: None, may_be_library: true }, &mut errors);
    let main = &module.roots[0];
    let mut warnings = Vec::new();
    for node in main.helpers.iter().chain([main]).flat_map(|tree| tree.lowered.root.walk()) {
        if let Op::Loop(Loop { limit: Some((count, _)), .. }) = &node.op
            && count.expr.integer().is_some_and(|count| count < 0)
            && let Some(file) = sources.file(count.expr.span().file).filter(|_| errors.is_empty())
        {
            warnings.push(Warning {
                name: "negative_count",
                message: format!("a negative count does not make `{}` endless", node.name),
                fix: "leave the count out".into(),
                file: file.name.clone(),
                range: count.expr.span().range(),
            });
        }
    }
    warnings
}
