//! Runs rustdoc on the workspace's libraries, with the dependencies that other checks have compiled.
//!
//! Cargo is told that this program is rustdoc, which lets it do two things for the real one:
//!
//! - JSON takes `RUSTC_BOOTSTRAP`. Given to cargo, that variable would have every dependency checked again.
//! - `cargo doc` would check all of Bevy, though it is built. The call for bt-bevy's doctests names those builds, and
//!   without `--test` it is a call for the documentation.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};
use xshell::{Cmd, cmd};

use crate::checks::api::PUBLIC_LIBRARIES;
use crate::checks::bevy::PACKAGE;
use crate::checks::{Lane, clippy};
use crate::context::Context;

/// Tells this program that it stands in for rustdoc, and names the folder of the output.
const STAND_IN_VARIABLE: &str = "BT_XTASK_RUSTDOC_OUTPUT";

const JSON_FLAG: &str = "--output-format=json";

/// A warning is an error.
pub fn write_pages(context: &Context) -> Result<()> {
    write(context, "-D warnings")
}

/// For the public libraries only.
pub fn write_json(context: &Context) -> Result<()> {
    write(context, &format!("-Zunstable-options {JSON_FLAG}"))
}

pub fn json_path(context: &Context, library: &str) -> PathBuf {
    output_folder(context).join(library.replace('-', "_")).with_extension("json")
}

fn output_folder(context: &Context) -> PathBuf {
    context.target.join("doc")
}

fn write(context: &Context, flags: &str) -> Result<()> {
    let run = |command: Cmd| -> Result<()> {
        let command = command.env("RUSTDOC", env::current_exe()?).env(STAND_IN_VARIABLE, output_folder(context));
        Ok(command.env("RUSTDOCFLAGS", flags).run()?)
    };
    let linted = context.in_lane(Lane::User)?.shell;
    clippy::reuse_check(&linted)?;
    // With an example, the dependencies have the features that clippy has checked them with.
    let libraries = ["--workspace", "--exclude=bt-bevy", "--lib", "--example=attacker"];
    run(cmd!(linted, "cargo doc --locked --no-deps --all-features {libraries...}"))?;

    let bevy = context.in_lane(Lane::Bevy)?.shell;
    run(cmd!(bevy, "cargo test {PACKAGE...} --doc"))
}

pub fn is_standing_in() -> bool {
    env::var_os(STAND_IN_VARIABLE).is_some()
}

pub fn stand_in(arguments: &[String]) -> Result<()> {
    let has_flag = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let mut rustdoc = Command::new("rustdoc");
    rustdoc.args(arguments.iter().filter(|argument| *argument != "--test"));
    if has_flag("--test") {
        rustdoc.arg("--out-dir").arg(env::var_os(STAND_IN_VARIABLE).context("there is no folder for the output")?);
    }
    if has_flag(JSON_FLAG) {
        let crate_name = arguments.iter().skip_while(|argument| *argument != "--crate-name").nth(1);
        if crate_name.is_some_and(|name| !PUBLIC_LIBRARIES.contains(&name.replace('_', "-").as_str())) {
            return Ok(());
        }
        rustdoc.env("RUSTC_BOOTSTRAP", "1");
    }
    let status = rustdoc.status()?;
    ensure!(status.success(), "rustdoc failed with {status}");
    Ok(())
}
