//! Searching folders.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::failure::Failure;
use crate::names::{has_extension, is_standard};
use crate::sniff;

pub fn is_folder(path: &Path) -> bool {
    !is_standard(path) && path.is_dir()
}

/// `path`, or the files below it that have one of `extensions`. Hidden names, `target` and links are passed over.
pub fn files(path: &Path, extensions: &[&str]) -> Vec<Result<PathBuf, Failure>> {
    if !is_folder(path) {
        return vec![Ok(path.into())];
    }
    let is_searched = |entry: &DirEntry| entry.depth() == 0 || !is_set_aside(entry.file_name());
    let is_wanted =
        |entry: &DirEntry| entry.file_type().is_file() && extensions.iter().any(|it| has_extension(entry.path(), it));
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_searched);
    let wanted = entries.filter(|entry| entry.as_ref().map_or(true, is_wanted));
    wanted.map(|entry| entry.map(DirEntry::into_path).map_err(|error| Failure::file(path, error))).collect()
}

fn is_set_aside(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".") || name == "target"
}

/// What a search for trees of any format finds.
pub enum Found {
    Tree(PathBuf),
    /// A link to a folder, which may lead anywhere.
    LinkedFolder(PathBuf),
    Unreadable(PathBuf, Failure),
}

impl Found {
    pub fn path(&self) -> &Path {
        match self {
            Self::Tree(path) | Self::LinkedFolder(path) | Self::Unreadable(path, _) => path,
        }
    }
}

/// The trees of any format below `folder`, hidden and linked files among them.
///
/// A folder whose real path is in `searched` is left out, so that links which form a loop come to an end.
pub fn all_trees(folder: &Path, searched: &mut HashSet<PathBuf>) -> Vec<Found> {
    let mut is_new = |folder: &Path| folder.canonicalize().map_or(true, |real| searched.insert(real));
    if !is_new(folder) {
        return Vec::new();
    }
    let is_searched =
        |entry: &DirEntry| !entry.file_type().is_dir() || (!belongs_to_a_tool(entry) && is_new(entry.path()));
    let classify = |entry: walkdir::Result<DirEntry>| match entry {
        Err(error) => Some(Found::Unreadable(error.path().unwrap_or(folder).into(), Failure::file(folder, error))),
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) if entry.path().is_dir() => Some(Found::LinkedFolder(entry.into_path())),
        Ok(entry) => sniff::is_tree(entry.path()).then(|| Found::Tree(entry.into_path())),
    };
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_searched);
    entries.filter_map(classify).collect()
}

/// A version history or a cache, such as Cargo's `target`. They are huge, and hold at most copies.
fn belongs_to_a_tool(folder: &DirEntry) -> bool {
    let is_history = [".git", ".hg", ".jj", ".svn"].iter().any(|name| folder.file_name() == *name);
    is_history || (is_set_aside(folder.file_name()) && folder.path().join("CACHEDIR.TAG").is_file())
}
