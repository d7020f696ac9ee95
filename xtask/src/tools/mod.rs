//! Gets the tools that checks need beyond the host's Rust.
//!
//! What is fetched or built is kept in a cache outside the checkout, but for Playwright and the editor extension's own
//! packages. Only `browser` installs system packages.

pub mod browser;
pub mod conda;
pub mod editors;
pub mod node;
pub mod old_rust;
pub mod qemu;
pub mod rust_analyzer;
pub mod rustup;
pub mod targets;
pub mod valgrind;

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use xshell::Shell;

pub fn cache_folder() -> Result<PathBuf> {
    if let Some(folder) = env::var_os("BT_CI_CACHE") {
        return Ok(std::path::absolute(folder)?);
    }
    let user_cache = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(user_cache.context("there is no home folder: set BT_CI_CACHE")?.join("bt-ci"))
}

/// Keeps other processes from taking the lock of this name, until the file is dropped.
///
/// Checks run side by side, and two installers in one folder would spoil it.
pub fn lock(name: &str) -> Result<File> {
    let folder = cache_folder()?;
    fs::create_dir_all(&folder)?;
    let file = File::create(folder.join(format!("{name}.lock")))?;
    file.lock()?;
    Ok(file)
}

/// Where the shell finds a program, which may be given by its name or by its path.
pub fn find_program(shell: &Shell, program: &str) -> Option<PathBuf> {
    let search_path = shell.var_os("PATH")?;
    env::split_paths(&search_path).map(|folder| folder.join(program)).find(|path| path.is_file())
}

/// Has the shell look for programs in `folder` first.
pub fn prepend_to_path(shell: &Shell, folder: &Path) -> Result<()> {
    let search_path = shell.var_os("PATH").unwrap_or_default();
    let folders = std::iter::once(folder.to_owned()).chain(env::split_paths(&search_path));
    shell.set_var("PATH", env::join_paths(folders)?);
    Ok(())
}
