//! rustdoc, with warnings as errors.

use anyhow::Result;
use xshell::{Cmd, cmd};

use crate::context::Context;

pub fn check(context: &Context) -> Result<()> {
    Ok(command(context).env("RUSTDOCFLAGS", "-D warnings").run()?)
}

/// The `api` check runs it too, and so reuses the dependencies.
pub fn command(context: &Context) -> Cmd<'_> {
    // With an example, the dependencies have the features that clippy has checked them with, so Bevy is not checked again.
    cmd!(context.shell, "cargo doc --locked --workspace --no-deps --all-features --lib --example attacker")
}
