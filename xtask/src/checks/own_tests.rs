//! The tests of this program, which plain `cargo test` leaves out.

use anyhow::Result;
use xshell::cmd;

use crate::context::Context;

pub fn check(context: &Context) -> Result<()> {
    Ok(cmd!(context.shell, "cargo test --quiet --locked --package xtask").run()?)
}
