//! Files and standard input.

use std::io::Read;
use std::path::{Path, PathBuf};

use bt_lang::limits::MAX_BYTES;
use bt_lang::source;
use bt_script::__private::read_inside;

use crate::failure::Failure;
use crate::names::is_standard;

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

/// The files that have been read, which no output may replace.
pub struct Inputs(pub Vec<PathBuf>);

impl Inputs {
    pub fn text(&mut self, path: &Path) -> Result<String, Failure> {
        self.0.push(path.into());
        text(path)
    }

    /// Reads a file that a tree names, which must lie in `root`.
    pub fn included(&mut self, root: &Path, path: &Path) -> Result<String, String> {
        // To a tree, `-` is a file like any other.
        self.0.push(if is_standard(path) { Path::new(".").join(path) } else { path.into() });
        read_inside(root, path)
    }
}
