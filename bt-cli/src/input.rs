//! Files, folders and standard input.

use std::io::Read;
use std::path::{Path, PathBuf};

use bt_lang::limits::MAX_BYTES;
use bt_lang::source;
use walkdir::{DirEntry, WalkDir};

use crate::failure::Failure;
use crate::names::{has_extension, is_standard};

/// Enough of standard input to tell whether it passes the limit.
pub fn stdin() -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn text(path: &Path) -> Result<String, Failure> {
    let text = match is_standard(path) {
        true => stdin().map_err(|error| error.to_string()).and_then(|bytes| source::decode(&bytes)),
        false => source::read(path),
    };
    text.map_err(|cause| Failure::file(path, cause))
}

/// `path`, or the files below it that have one of `extensions`. Hidden folders, `target` and links are passed over.
pub fn files(path: &Path, extensions: &[&str]) -> Vec<Result<PathBuf, Failure>> {
    if is_standard(path) || !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target")
    };
    let is_wanted =
        |entry: &DirEntry| entry.file_type().is_file() && extensions.iter().any(|it| has_extension(entry.path(), it));
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_searched);
    let wanted = entries.filter(|entry| entry.as_ref().map_or(true, is_wanted));
    wanted.map(|entry| entry.map(DirEntry::into_path).map_err(|error| Failure::file(path, error))).collect()
}
