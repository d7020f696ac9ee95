//! Compiles and lints the fuzz targets. Only running them needs a nightly Rust.

use anyhow::Result;
use xshell::cmd;

use crate::context::Context;

pub fn check(context: &Context) -> Result<()> {
    context.share_lock_file("fuzz")?;
    context.shell.change_dir("fuzz");
    Ok(cmd!(context.shell, "cargo clippy --quiet --all-targets --no-default-features -- -D warnings").run()?)
}
