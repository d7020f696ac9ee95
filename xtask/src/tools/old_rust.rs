//! An older Rust, kept apart from the user's own toolchains.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::{cache_folder, conda, lock, prepend_to_path, rustup};

/// A new shell, whose `cargo` and `rustc` have this version.
pub fn shell_with(version: &str) -> Result<Shell> {
    let shell = Shell::new()?;
    let programs = install(&shell, version)?;
    prepend_to_path(&shell, &programs)?;
    // `cargo xtask` has set these for the current toolchain.
    shell.set_var("CARGO", programs.join("cargo"));
    shell.set_var("RUSTC", programs.join("rustc"));
    let found = rustup::rust_version(&shell)?;
    ensure!(found == version, "{} has Rust {found}, not {version}", programs.display());
    Ok(shell)
}

/// Gives the folder of the programs.
fn install(shell: &Shell, version: &str) -> Result<PathBuf> {
    let _lock = lock("old-rust")?;
    let conda_folder = cache_folder()?.join(format!("rust-{version}"));
    if !conda::is_installed(&conda_folder) {
        let _home = shell.push_env("RUSTUP_HOME", cache_folder()?.join("rustup"));
        if find_with_rustup(shell, version).is_none() {
            rustup::attempt(shell, &["toolchain", "install", version, "--profile", "minimal", "--no-self-update"]);
        }
        if let Some(programs) = find_with_rustup(shell, version) {
            return Ok(programs);
        }
    }
    conda::install(shell, &conda_folder, &[&format!("rust={version}")])?;
    Ok(conda_folder.join("bin"))
}

fn find_with_rustup(shell: &Shell, version: &str) -> Option<PathBuf> {
    let question = cmd!(shell, "rustup which --toolchain {version} rustc").env("RUSTUP_AUTO_INSTALL", "0");
    let rustc = PathBuf::from(question.ignore_stderr().read().ok()?);
    Some(rustc.parent()?.to_owned())
}
