//! What a path stands for, and how it is shown.

use std::path::Path;

use bt_core::__private::text::is_disruptive;

/// `-` is standard input, or standard output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn is_rust(path: &Path) -> bool {
    has_extension(path, "rs")
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if is_standard(path) { "<stdin>".into() } else { path.to_string_lossy().into() }
}

/// `text` without the characters that would steer a terminal or reorder a line.
pub fn tamed(text: &str) -> String {
    text.replace(is_disruptive, "\u{fffd}")
}
