//! `bt dictionary`.

use std::path::PathBuf;

use crate::dictionary::Dictionary;
use crate::failure::Failure;
use crate::output::Destination;

/// Print a dictionary as a Markdown reference, or as the setting file of behavior3's editor
#[derive(clap::Args)]
pub struct Args {
    /// The program's dictionary, an AkiBTDSL TypeDictionary or a behavior3 setting file; `-` is standard input
    file: PathBuf,
    /// The format to print
    #[arg(long, value_name = "FORMAT", default_value = "markdown")]
    to: Target,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// A reference for a modder or a language model's prompt
    Markdown,
    /// node-config.b3-setting
    Behavior3,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let manifest = Dictionary::load(&self.file)?.manifest;
        let text = match self.to {
            Target::Markdown => manifest.to_markdown(),
            Target::Behavior3 => bt_script::behavior3::write_setting(&manifest),
        };
        self.destination.write(&text, &[self.file])
    }
}
