//! The README's `cargo test`.

use anyhow::Result;
use xshell::cmd;

use crate::context::{Context, Mode};

pub fn check(context: &Context) -> Result<()> {
    let test = cmd!(context.shell, "cargo test --locked");
    // With this variable a test writes its file and cannot fail, so it must not come in from outside.
    let test = match context.mode {
        Mode::Compare => test.env_remove("BLESS"),
        // A test that reads a renewed file as it was compiled may fail once, and must not hold back the others.
        Mode::Renew => test.env("BLESS", "1").arg("--no-fail-fast"),
    };
    Ok(test.run()?)
}
