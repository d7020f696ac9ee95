//! Tests bt-bevy, which plain `cargo test` leaves out, and builds its package with each feature alone. Holds that a tick
//! is inlined into Bevy's loop, by counting its instructions beside a hand-written system's.

use anyhow::{Context as _, Result, ensure};
use serde_json::Value;
use xshell::cmd;

use super::benches::can_count;
use super::packages::features;
use crate::context::Context;
use crate::tools::valgrind;

/// Bevy is slow to build, so every step uses one profile and one set of features.
pub const PACKAGE: [&str; 3] = ["--locked", "--package=bt-bevy", "--all-features"];

/// The most instructions that the tree may take for each of the hand-written system's. With Bevy's debug
/// assertions in both, it takes 1.16, and 1.78 if the tick is not inlined.
const CEILING: f64 = 1.25;

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    cmd!(shell, "cargo test {PACKAGE...}").run()?;
    cmd!(shell, "cargo run {PACKAGE...} --example flock").run()?;
    cmd!(shell, "cargo run {PACKAGE...} --example mine").run()?;
    check_bench(context)?;
    features::check_bevy(context)
}

/// Only the bench is optimised. Bevy's loop and the plugin are generic, so they are compiled with it.
fn check_bench(context: &Context) -> Result<()> {
    let shell = &context.shell;
    // `bt-core` has its hooks inlined only without debug assertions, and an incremental build is split up otherwise.
    let as_in_release = [
        "--config=profile.test.package.bt-core.debug-assertions=false",
        "--config=profile.test.package.bt-bevy.incremental=false",
    ];
    let build = cmd!(shell, "cargo rustc {PACKAGE...} {as_in_release...} --profile=test --bench=flock");
    let build = build.arg("--message-format=json-render-diagnostics");
    let messages = build.args(["--", "-Copt-level=3", "-Cdebug-assertions=off", "-Ccodegen-units=16"]).read()?;
    let mut artifacts = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let bench = artifacts.find_map(|artifact| artifact["executable"].as_str().map(String::from));
    let bench = bench.context("cargo names no executable for the bench `flock`")?;
    // Without an argument, it checks that the tree and the hand-written system agree, and times nothing.
    cmd!(shell, "{bench}").run()?;
    if !can_count(shell)? {
        return context.skips.record("the Bevy plugin's instruction count: it is that of Rust 1.95 on x86-64 Linux");
    }
    valgrind::install(shell)?;
    hold(&cmd!(shell, "{bench} --gauge").read()?)
}

/// `counts` is the tree's instructions, and then the hand-written system's.
fn hold(counts: &str) -> Result<()> {
    let (tree, by_hand) = counts.split_once(' ').with_context(|| format!("`{counts}` is not two counts"))?;
    let ratio = tree.parse::<f64>()? / by_hand.parse::<f64>()?;
    println!("an awake agent takes {tree} instructions, and {by_hand} by hand");
    ensure!(
        ratio <= CEILING,
        "{ratio:.2} times is past the ceiling of {CEILING}: is the tick still inlined into Bevy's loop?"
    );
    Ok(())
}
