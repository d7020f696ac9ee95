//! The current toolchain, and what rustup can add to it.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use xshell::{Shell, cmd};

use super::conda;
use crate::command::CommandExt;

/// Such as `1.95.0`.
pub fn rust_version(shell: &Shell) -> Result<String> {
    let line = cmd!(shell, "rustc --version").read()?;
    Ok(line.split(' ').nth(1).context("rustc gave no version")?.to_owned())
}

pub fn sysroot(shell: &Shell) -> Result<PathBuf> {
    Ok(cmd!(shell, "rustc --print sysroot").read()?.into())
}

/// Says whether rustup did it. It gets a minute at most where conda-forge can stand in.
pub fn attempt(shell: &Shell, arguments: &[&str]) -> bool {
    // To `timeout`, 0 is no limit.
    let seconds = if conda::is_available(shell) { "60" } else { "0" };
    let outcome = cmd!(shell, "timeout {seconds} rustup {arguments...}").run_silently();
    outcome.inspect_err(|error| eprintln!("{error}")).is_ok()
}
