//! `bt lsp`.

use std::path::{Path, PathBuf};

use bt_lang::include::tidy;

use crate::failure::Failure;
use crate::lsp::{self, Settings};

/// Serve an editor: the Language Server Protocol, on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// The program's dictionary [default: the nearest bt-dictionary.json, in a file's folder or above it]
    #[arg(short, long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// The folder that included files must lie in [default: the editor's workspace, or else the file's own]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        // An editor names every file by its absolute path.
        let absolute =
            |path: PathBuf| std::path::absolute(&path).map(|it| tidy(&it)).map_err(|cause| Failure::file(&path, cause));
        let dictionary = self.dictionary.map(absolute).transpose()?;
        let root = self.root.map(absolute).transpose()?;
        lsp::serve(Settings { dictionary, root }).map_err(|cause| Failure::file(Path::new("-"), cause))
    }
}
