//! conda-forge, the source of what rustup cannot give.

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use xshell::{Shell, cmd};

use super::{find_program, lock};
use crate::command::CommandExt;

/// Written last, so that an installation that was cut short is done again.
const COMPLETE_MARK: &str = ".complete";

pub fn is_available(shell: &Shell) -> bool {
    find_program(shell, "micromamba").is_some()
}

pub fn is_installed(folder: &Path) -> bool {
    folder.join(COMPLETE_MARK).is_file()
}

/// `arguments` are the packages, and any flag for `micromamba create`.
pub fn install(shell: &Shell, folder: &Path, arguments: &[&str]) -> Result<()> {
    let _lock = lock("conda")?;
    if is_installed(folder) {
        return Ok(());
    }
    let wanted = arguments.join(" ");
    ensure!(is_available(shell), "cannot get {wanted}: install it, or micromamba");
    shell.remove_path(folder)?;
    cmd!(shell, "micromamba create --yes --prefix {folder} --channel conda-forge {arguments...}")
        .run_silently()
        .with_context(|| format!("cannot get {wanted}"))?;
    Ok(shell.write_file(folder.join(COMPLETE_MARK), "")?)
}
