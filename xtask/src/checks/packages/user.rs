//! A user's crate: the attacker example, with bt-core from outside the checkout.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::unpacked::{PROFILE, Unpacked};
use crate::context::Context;
use crate::metadata;

/// Gives the new crate's folder. It is a member of the packages' workspace, to share their builds.
pub fn of_packages(context: &Context, unpacked: &Unpacked) -> Result<PathBuf> {
    let version = &metadata::find(&unpacked.packages, "bt-core")?.version;
    create(context, &unpacked.workspace(), "from-packages", &format!("\"{version}\""))
}

/// Gives the new crate's folder.
pub fn of_repository(context: &Context, parent: &Path, repository: &Path) -> Result<PathBuf> {
    let source = format!("{{ git = \"file://{}\" }}\n[workspace]\n{PROFILE}", repository.display());
    let folder = create(context, parent, "from-git", &source)?;
    context.share_lock_file(&folder)?;
    Ok(folder)
}

/// `source` ends the manifest, after `bt-core = `.
fn create(context: &Context, parent: &Path, name: &str, source: &str) -> Result<PathBuf> {
    let shell = &context.shell;
    let folder = parent.join(name);
    shell.write_file(folder.join("src/main.rs"), shell.read_file(context.root.join("examples/attacker.rs"))?)?;
    let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n");
    shell.write_file(folder.join("Cargo.toml"), format!("{package}[dependencies]\nbt-core = {source}\n"))?;
    Ok(folder)
}

/// The example asserts its own outcome.
pub fn run_attacker(shell: &Shell) -> Result<()> {
    let story = cmd!(shell, "cargo run --quiet").read()?;
    println!("{}", story.lines().last().unwrap_or_default());
    Ok(())
}
