//! `bt draw`.

use std::path::PathBuf;

use bt_core::inspect::Inspect;
use bt_view::Format;

use crate::failure::{self, Failure};
use crate::output::Destination;
use crate::picture::{Known, Trees};
use crate::reader::Options;
use crate::{names, rust};

/// The defaults of Mermaid's `maxEdges` and `maxTextSize`. A picture cannot raise them, only the page that shows it.
const MERMAID_MAX_EDGES: usize = 500;
const MERMAID_MAX_TEXT_SIZE: usize = 50_000;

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
        let mut reader = self.options.reader()?;
        let (tree, conditions) = match names::is_rust(&self.file) {
            true => rust::merged::read(&self.file, reader.root.as_deref(), &mut reader.inputs)?,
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
        let text = bt_view::draw(&picture, format);
        self.destination.write(&text, &reader.inputs.0)?;
        if format == Format::Mermaid {
            warn_of_mermaid_limits(&picture, &text);
        }
        Ok(())
    }
}

fn warn_of_mermaid_limits(picture: &dyn Inspect, text: &str) {
    let mut edges = 0;
    picture.nodes(&mut |node| edges += usize::from(node.depth > 0));
    // Mermaid takes the length of a JavaScript string.
    let text_size = text.encode_utf16().count();
    for (count, unit, limit, setting) in [
        (edges, "edges", MERMAID_MAX_EDGES, "maxEdges"),
        (text_size, "characters", MERMAID_MAX_TEXT_SIZE, "maxTextSize"),
    ] {
        if count > limit {
            failure::tell(&format!(
                "warning: the picture has {count} {unit}, and Mermaid refuses more than {limit} unless its `{setting}` \
                 is raised; draw one subtree with `--tree`, or use `--to svg`"
            ));
        }
    }
}
