//! Node.js and npm.

use anyhow::Result;
use xshell::Shell;

use super::{cache_folder, conda, find_program, prepend_to_path};

/// Has the shell find `node` and `npm`: the machine's own if it has both, or else conda-forge's.
pub fn install(shell: &Shell) -> Result<()> {
    if ["node", "npm"].iter().all(|program| find_program(shell, program).is_some()) {
        return Ok(());
    }
    let folder = cache_folder()?.join("node");
    conda::install(shell, &folder, &["nodejs"])?;
    prepend_to_path(shell, &folder.join("bin"))
}
