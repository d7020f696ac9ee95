//! Valgrind, whose Callgrind counts instructions.

use anyhow::Result;
use xshell::Shell;

use super::{cache_folder, conda, find_program, prepend_to_path};

/// Puts `valgrind` on the shell's path.
pub fn install(shell: &Shell) -> Result<()> {
    if find_program(shell, "valgrind").is_some() {
        return Ok(());
    }
    let folder = cache_folder()?.join("valgrind");
    conda::install(shell, &folder, &["valgrind"])?;
    prepend_to_path(shell, &folder.join("bin"))
}
