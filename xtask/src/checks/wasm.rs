//! Runs the attacker example, which asserts its own outcome, as WebAssembly under node. The browsers' target has no
//! console, so the text is compared with the host's on WASI.

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::compare;
use crate::context::Context;
use crate::tools::{node, targets};

pub const BROWSER_TARGET: &str = "wasm32-unknown-unknown";
pub const WASI_TARGET: &str = "wasm32-wasip1";

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    shell.change_dir("firmware");
    node::install(shell)?;

    targets::provide(shell, "std,panic_abort", &[BROWSER_TARGET])?;
    run_attacker(context, BROWSER_TARGET)?;
    if !targets::add_with_rustup(shell, &[WASI_TARGET])? {
        return context.skips.record("the attacker's text on WASI: only rustup has that target, and could not add it");
    }

    let wasi_text = run_attacker(context, WASI_TARGET)?;
    let host_text = cmd!(shell, "cargo run --quiet --locked -p attacker-wasm").read()?;
    // The last line is the tree's size, which depends on the width of a pointer.
    let (wasi_story, wasi_size) = wasi_text.rsplit_once('\n').unwrap_or_default();
    let (host_story, _) = host_text.rsplit_once('\n').unwrap_or_default();
    compare::same_text(host_story, wasi_story, "the attacker prints other text on WASI than on the host")?;
    ensure!(wasi_story.contains("strikes"), "the attacker printed no blow");
    println!("The attacker runs as wasm32. {wasi_size}");
    Ok(())
}

fn run_attacker(context: &Context, target: &str) -> Result<String> {
    let shell = &context.shell;
    let module = context.target.join(target).join("debug/attacker.wasm");
    cmd!(shell, "cargo build --quiet --locked -p attacker-wasm --target {target}").run()?;
    Ok(cmd!(shell, "node --no-warnings wasm/run.mjs {module}").read()?)
}
