//! clippy on all of the main workspace, with warnings as errors. The other workspaces' own checks lint them.
//!
//! `cargo clippy` would check all of Bevy, which its tests then compile again. So in Bevy's lane, clippy is the
//! compiler of our crates, and one build serves both.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::bevy::PACKAGE;
use crate::command::CommandExt;
use crate::context::Context;
use crate::tools::rustup;

const FLAGS: [&str; 2] = ["-D", "warnings"];

pub fn check(context: &Context) -> Result<()> {
    let code = ["--workspace", "--exclude=bt-bevy", "--all-targets", "--all-features"];
    Ok(cmd!(context.shell, "cargo clippy --locked {code...} -- {FLAGS...}").run()?)
}

pub fn check_bevy(context: &Context) -> Result<()> {
    cmd!(context.shell, "cargo build --quiet {PACKAGE...} --all-targets").run_without_warnings()
}

/// Has this shell's cargo lint the packages that a command names, as it builds them.
pub fn lint_while_building(shell: &Shell) -> Result<()> {
    use_as_compiler(shell, &["--no-deps"])
}

/// Has this shell's cargo reuse what `check` has made of our crates, which it takes to be the work of another compiler.
pub fn reuse_check(shell: &Shell) -> Result<()> {
    use_as_compiler(shell, &FLAGS)
}

/// Sets the two variables that `cargo clippy` does.
fn use_as_compiler(shell: &Shell, flags: &[&str]) -> Result<()> {
    shell.set_var("RUSTC_WORKSPACE_WRAPPER", rustup::sysroot(shell)?.join("bin/clippy-driver"));
    shell.set_var("CLIPPY_ARGS", flags.iter().map(|flag| format!("{flag}__CLIPPY_HACKERY__")).collect::<String>());
    Ok(())
}
