//! Completion, hover, go-to-definition, renaming and diagnostics inside `bt!`, in the real rust-analyzer.

use anyhow::Result;
use xshell::cmd;

use crate::context::Context;
use crate::tools::rust_analyzer::RustAnalyzer;

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    let RustAnalyzer { program, library_source } = RustAnalyzer::install(shell)?;
    context.share_lock_file("tests/editor")?;
    // The questions mean nothing unless rustc accepts the crate.
    cmd!(shell, "cargo clippy --quiet --manifest-path tests/editor/Cargo.toml -- -D warnings").run()?;
    let questions = cmd!(shell, "timeout 900 python3 -B tests/editor/check.py {program}");
    Ok(questions.env("RUST_SRC_PATH", library_source).env("RA_LOG", "error").run()?)
}
