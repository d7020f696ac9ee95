//! Generated code must suit crates that are not set up as ours are: `no_std`, another edition, a renamed dependency,
//! and pedantic lints as errors.

use anyhow::Result;
use xshell::cmd;

use crate::context::Context;

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    context.share_lock_file("tests/users")?;
    shell.change_dir("tests/users");
    cmd!(shell, "cargo clippy --quiet --workspace -- -D warnings").run()?;
    Ok(cmd!(shell, "cargo run --quiet --package renamed").run()?)
}
