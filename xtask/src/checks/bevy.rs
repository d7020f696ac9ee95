//! Tests bt-bevy, which plain `cargo test` leaves out, and builds its package with each feature alone.

use anyhow::Result;
use xshell::cmd;

use super::packages::features;
use crate::context::Context;

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    // Bevy is slow to build, so every step uses one profile and one set of features.
    let package = ["--locked", "--package=bt-bevy", "--all-features"];
    cmd!(shell, "cargo test {package...}").run()?;
    // Without `cargo bench`, this checks that the tree and the hand-written system agree, and times nothing.
    cmd!(shell, "cargo test {package...} --bench flock").run()?;
    cmd!(shell, "cargo run {package...} --example flock").run()?;
    features::check_bevy(context)
}
