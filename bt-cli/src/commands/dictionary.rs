//! `bt dictionary`.

use std::path::PathBuf;

use crate::dictionary::Dictionary;
use crate::failure::Failure;
use crate::output;

/// Print a dictionary as a Markdown reference, for a modder or a language model's prompt
#[derive(clap::Args)]
pub struct Args {
    /// The program's dictionary, or an AkiBTDSL TypeDictionary; `-` is standard input
    #[arg(value_name = "JSON")]
    file: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        output::print(Dictionary::load(&self.file)?.manifest.to_markdown())
    }
}
