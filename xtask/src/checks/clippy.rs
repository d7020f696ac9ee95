//! clippy on all of the main workspace, with warnings as errors. The other workspaces' own checks lint them.

use anyhow::Result;
use xshell::cmd;

use crate::context::Context;

pub fn check(context: &Context) -> Result<()> {
    Ok(cmd!(context.shell, "cargo clippy --locked --workspace --all-targets --all-features -- -D warnings").run()?)
}
