//! Fetches the tools of all checks ahead of their use, so that downloads overlap with compiling.

use anyhow::Result;

use super::{benches, firmware, packages, viewer, wasm};
use crate::context::Context;
use crate::tools::editors::Editors;
use crate::tools::qemu::Qemu;
use crate::tools::rust_analyzer::RustAnalyzer;
use crate::tools::{browser, old_rust, targets, valgrind};

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    // Where rustup cannot add them, the check that needs one builds it or says what it skips.
    let board_targets = firmware::BOARDS.map(|board| board.target);
    targets::add_with_rustup(shell, &[&board_targets[..], &[wasm::BROWSER_TARGET, wasm::WASI_TARGET]].concat())?;
    Qemu::install(shell)?;
    if benches::can_count(shell)? {
        valgrind::install(shell)?;
    }
    RustAnalyzer::install(shell)?;
    old_rust::shell_with(&packages::oldest_rust::version(context)?)?;
    browser::install(shell, &viewer::pages_folder(context))?;
    Editors::install(shell)?;
    Ok(())
}
