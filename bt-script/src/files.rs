//! Reads a script's files, and keeps its includes in their folder.

use std::path::Path;

use bt_lang::include::tidy;
use bt_lang::source;

use crate::error::Error;

/// Reads a file that the program itself names.
pub(crate) fn read(path: &Path) -> Result<String, Error> {
    source::read(path).map_err(|cause| Error::in_file(path, cause))
}

/// Reads what the file `main` includes.
pub(crate) fn beside_file(root: Option<&Path>, main: &Path) -> impl FnMut(&Path) -> Result<String, String> {
    let root = root.map_or_else(|| Path::new(".").join(main).with_file_name(""), Into::into);
    move |path| read_inside(&root, path)
}

/// Reads what a script that was given as text includes.
pub(crate) fn beside_text(root: Option<&Path>) -> impl FnMut(&Path) -> Result<String, String> {
    move |path| match root {
        Some(root) => read_inside(root, &root.join(path)),
        None => Err("this script was given as text, with no root folder".into()),
    }
}

/// Reads a plain file that lies in `root`, even once links are followed.
pub fn read_inside(root: &Path, path: &Path) -> Result<String, String> {
    let outside = || "it lies outside the script's root folder".to_owned();
    let absolute = |path: &Path| std::path::absolute(path).map(|path| tidy(&path)).map_err(|error| error.to_string());
    let real = |path: &Path| path.canonicalize().map_err(|error| error.to_string());
    // The first test needs no file, so a script cannot learn what exists elsewhere.
    if !absolute(path)?.starts_with(absolute(root)?) && !absolute(path)?.starts_with(real(root)?) {
        return Err(outside());
    }
    match real(path)? {
        file if !file.starts_with(real(root)?) => Err(outside()),
        file if !file.is_file() => Err("it is not a plain file".into()),
        file => source::read(&file),
    }
}
