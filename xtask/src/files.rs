//! Finds files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

/// The paths below `folder` that match a glob pattern, in order.
///
/// To find none is an error, since a loop over nothing would pass any check.
pub fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let escaped_folder = glob::Pattern::escape(&folder.to_string_lossy());
    let paths: Vec<_> = glob::glob(&format!("{escaped_folder}/{pattern}"))?.collect::<Result<_, _>>()?;
    ensure!(!paths.is_empty(), "nothing in {} matches {pattern}", folder.display());
    Ok(paths)
}

/// A file's name without its extension, or a folder's name.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
