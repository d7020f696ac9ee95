//! `bt convert`.

use std::path::PathBuf;

use bt_formats::{aki, behavior3};
use bt_lang::{Errors, lower, print};

use crate::failure::Failure;
use crate::names;
use crate::output::Destination;
use crate::reader::{Options, Tree};

/// Print a tree in another format
#[derive(clap::Args)]
pub struct Args {
    /// The file; `-` is standard input
    file: PathBuf,
    /// The format to print
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// The text of `bt!`
    Bt,
    /// AkiBTDSL
    Aki,
    /// The JSON of behavior3's editor
    Behavior3,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let mut reader = self.options.reader()?;
        let Tree { mut body, sources } = reader.tree(&self.file)?;
        let mut errors = Errors::default();
        let text = match self.to {
            Target::Bt => print::body(&body),
            Target::Behavior3 => {
                let stem = self.file.file_stem().filter(|_| !names::is_standard(&self.file));
                let name = stem.map_or("tree".into(), |stem| stem.to_string_lossy());
                behavior3::write(&body, &name, reader.manifest(), &mut errors)
            }
            Target::Aki => {
                lower::inline_main_tree(&mut body, None);
                aki::write(&body, reader.manifest(), &mut errors)
            }
        };
        Failure::if_any(errors, &sources)?;
        self.destination.write(&text, &reader.inputs.0)
    }
}
