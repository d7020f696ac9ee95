//! `bt draw`.

use std::path::PathBuf;

use bt_view::Format;

use crate::failure::Failure;
use crate::output::Destination;
use crate::picture::{Known, Trees};
use crate::reader::Options;
use crate::{names, rust};

/// Print a picture of a tree, with its subtrees in place
#[derive(clap::Args)]
pub struct Args {
    /// A tree file, or a Rust file with bt! blocks; `-` is standard input
    file: PathBuf,
    /// The format to print
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    to: Target,
    /// Which of the file's trees to draw [default: its root node, or else its first tree]
    #[arg(long, value_name = "NAME")]
    tree: Option<String>,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// A finished picture
    Svg,
    /// A graph for Graphviz
    Dot,
    /// A flowchart for Markdown pages
    Mermaid,
    /// A line for each node, with its id
    Text,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let reader = self.options.reader()?;
        let (tree, conditions) = match names::is_rust(&self.file) {
            true => rust::read(&self.file, reader.root.as_deref())?,
            false => (reader.tree(&self.file)?, Vec::new()),
        };
        let trees = Trees::lower(&tree, &self.file)?;
        let known = Known { manifest: reader.manifest(), conditions };
        let picture = trees.picture(self.tree.as_deref(), &known).map_err(|cause| Failure::file(&self.file, cause))?;
        let format = match self.to {
            Target::Svg => Format::Svg,
            Target::Dot => Format::Dot,
            Target::Mermaid => Format::Mermaid,
            Target::Text => Format::Text,
        };
        self.destination.write(&bt_view::draw(&picture, format), &self.file)
    }
}
