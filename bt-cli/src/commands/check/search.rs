//! Which files `bt check` takes from the paths that it is given.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::folder::{self, Found};
use crate::names;

pub fn bt_files(path: &Path) -> Vec<Result<PathBuf, Failure>> {
    at_least_one(folder::files(path, &["bt"]), path, "it holds no .bt file")
}

pub fn all_files(path: &Path) -> Vec<Result<PathBuf, Failure>> {
    if !folder::is_folder(path) {
        return vec![Ok(path.into())];
    }
    let mut files = Vec::new();
    let mut searched = HashSet::new();
    let mut folders = VecDeque::from([path.to_owned()]);
    while let Some(next) = folders.pop_front() {
        for found in folder::all_trees(&next, &mut searched) {
            match found {
                Found::Tree(file) => files.push(Ok(file)),
                Found::LinkedFolder(link) => folders.push_back(link),
                Found::Unreadable(_, failure) => files.push(Err(failure)),
            }
        }
    }
    at_least_one(files, path, "it holds no tree file")
}

/// Passing a folder in which nothing was checked would mislead.
fn at_least_one(found: Vec<Result<PathBuf, Failure>>, folder: &Path, cause: &str) -> Vec<Result<PathBuf, Failure>> {
    if found.is_empty() { vec![Err(Failure::file(folder, cause))] } else { found }
}

/// The names of what `--all` would add to `files`.
pub fn passed_over(paths: &[PathBuf], files: &[Result<PathBuf, Failure>]) -> Vec<String> {
    let checked: HashSet<&Path> = files.iter().flatten().chain(paths).map(PathBuf::as_path).collect();
    let mut searched = HashSet::new();
    let folders = paths.iter().filter(|path| folder::is_folder(path));
    let found = folders.flat_map(|path| folder::all_trees(path, &mut searched));
    found.filter(|found| !checked.contains(found.path())).map(|found| names::name(found.path())).collect()
}
