//! The round trip that both corpora make through `bt convert`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::command::CommandExt;
use crate::compare;

/// Holds that `text`, which was converted from `format`, is formatted and comes back the same from that format. Gives the
/// file that it wrote in that format.
pub fn convert_back(shell: &Shell, built: &Path, text: &str, format: &str, scratch: &Path) -> Result<PathBuf> {
    let text_file = scratch.join("tree.bt");
    let written_back = scratch.join("again").with_extension(if format == "aki" { "txt" } else { "json" });
    shell.write_file(&text_file, text)?;
    cmd!(shell, "{built}/bt fmt --check {text_file}").quiet().run()?;
    shell.write_file(&written_back, cmd!(shell, "{built}/bt convert --to {format} {text_file}").read_exactly()?)?;
    let text_again = cmd!(shell, "{built}/bt convert --to bt {written_back}").read_exactly()?;
    compare::same_text(text, &text_again, "the file that was written back is another tree")?;
    Ok(written_back)
}
