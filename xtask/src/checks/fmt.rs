//! rustfmt, on every workspace of the checkout.

use anyhow::Result;
use xshell::cmd;

use crate::context::Context;

const WORKSPACES: [&str; 5] = [".", "firmware", "fuzz", "tests/editor", "tests/users"];

pub fn check(context: &Context) -> Result<()> {
    for workspace in WORKSPACES {
        cmd!(context.shell, "cargo fmt --all --check --manifest-path {workspace}/Cargo.toml").run()?;
    }
    Ok(())
}
