//! What every check is given: a shell in the checkout, the folders to use, and a way to say what it left out.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use xshell::{Shell, cmd};

use crate::checks::{Lane, clippy};
use crate::skips::SkipLog;

/// What a check does about a generated file.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Compare,
    Renew,
}

pub struct Context {
    /// Starts in `root`.
    pub shell: Shell,
    pub root: PathBuf,
    /// Where the check's lane builds. Crates outside the workspace build there too, to reuse its dependencies.
    pub target: PathBuf,
    /// Where `cargo test` builds.
    pub main_target: PathBuf,
    pub mode: Mode,
    pub skips: SkipLog,
}

impl Context {
    pub fn new(lane: Lane, mode: Mode, skips: SkipLog) -> Result<Self> {
        let root = checkout_root()?;
        let main_target = target_folder(&root)?;
        let target = lane.folder(&main_target);
        let shell = Shell::new()?;
        shell.change_dir(&root);
        shell.set_var("CARGO_TARGET_DIR", &target);
        shell.set_var(SkipLog::VARIABLE, skips.path());
        if lane == Lane::Bevy {
            clippy::lint_while_building(&shell)?;
        }
        Ok(Self { shell, root, target, main_target, mode, skips })
    }

    /// For a step that reuses what another lane builds. Cargo makes it wait while that lane is building.
    pub fn in_lane(&self, lane: Lane) -> Result<Self> {
        Self::new(lane, self.mode, self.skips.clone())
    }

    /// Builds the `bt` command and the examples, and gives their folder.
    ///
    /// With the default members and no `--package`, every dependency has the features that `cargo test` gives it,
    /// so after `cargo test` this compiles nothing.
    pub fn build_command_and_examples(&self, examples: &[&str]) -> Result<PathBuf> {
        let examples = examples.iter().map(|name| format!("--example={name}"));
        cmd!(self.shell, "cargo build --quiet --locked --bin bt {examples...}")
            .env("CARGO_TARGET_DIR", &self.main_target)
            .run()?;
        Ok(self.main_target.join("debug"))
    }

    /// Gives a crate outside the workspace the versions that the workspace has locked.
    pub fn share_lock_file(&self, folder: impl AsRef<Path>) -> Result<()> {
        Ok(self.shell.copy_file(self.root.join("Cargo.lock"), folder.as_ref().join("Cargo.lock"))?)
    }
}

/// Asked at run time, since two checkouts that share a target folder also share this program.
fn checkout_root() -> Result<PathBuf> {
    let package = env::var_os("CARGO_MANIFEST_DIR").context("start this program with `cargo xtask`")?;
    Ok(Path::new(&package).parent().context("the xtask is in no workspace")?.to_owned())
}

fn target_folder(root: &Path) -> Result<PathBuf> {
    Ok(match env::var_os("CARGO_TARGET_DIR") {
        Some(folder) => std::path::absolute(folder)?,
        None => root.join("target"),
    })
}
