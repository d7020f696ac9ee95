//! rustfmt, on every workspace of the checkout.

use anyhow::Result;
use xshell::cmd;

use crate::context::Context;

/// `tests/editor` is left out, as its check finds places by their text.
const WORKSPACES: [&str; 4] = [".", "firmware", "fuzz", "tests/users"];

pub fn check(context: &Context) -> Result<()> {
    for workspace in WORKSPACES {
        cmd!(context.shell, "cargo fmt --all --check --manifest-path {workspace}/Cargo.toml").run()?;
    }
    Ok(())
}
