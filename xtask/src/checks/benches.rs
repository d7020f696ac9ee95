//! Builds the benchmarks as `cargo bench` does, and checks under the optimiser that all contenders do the same work
//! and that states keep their sizes. It times nothing.

use anyhow::Result;
use xshell::cmd;

use crate::context::Context;

pub fn check(context: &Context) -> Result<()> {
    cmd!(context.shell, "cargo bench --locked -p bt-benches --no-run").run()?;
    Ok(cmd!(context.shell, "cargo test --locked --release -p bt-benches --test same_work").run()?)
}
