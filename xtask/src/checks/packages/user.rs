//! A user's crate: the attacker example, with bt-core from outside the checkout.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::unpacked::{PROFILE, Unpacked};
use crate::context::Context;
use crate::metadata;

/// Gives the new crate's folder. `source` ends the manifest, after `bt-core = `.
pub fn create(context: &Context, parent: &Path, name: &str, source: &str) -> Result<PathBuf> {
    let shell = &context.shell;
    let folder = parent.join(name);
    shell.write_file(folder.join("src/main.rs"), shell.read_file(context.root.join("examples/attacker.rs"))?)?;
    let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n[workspace]\n");
    shell.write_file(folder.join("Cargo.toml"), format!("{package}{PROFILE}[dependencies]\nbt-core = {source}\n"))?;
    context.share_lock_file(&folder)?;
    Ok(folder)
}

pub fn of_packages(context: &Context, unpacked: &Unpacked) -> Result<PathBuf> {
    let version = &metadata::find(&unpacked.packages, "bt-core")?.version;
    let patches = unpacked.patches(&["bt-core", "bt-macros", "bt-lang"]);
    create(context, &unpacked.scratch, "from-packages", &format!("\"{version}\"\n{patches}"))
}

/// The example asserts its own outcome.
pub fn run_attacker(shell: &Shell) -> Result<()> {
    let story = cmd!(shell, "cargo run --quiet").read()?;
    println!("{}", story.lines().last().unwrap_or_default());
    Ok(())
}
