//! Has the stable rustdoc write JSON, which takes `RUSTC_BOOTSTRAP`.
//!
//! Given to cargo, that variable would have every dependency checked again. So cargo is told that this program is
//! rustdoc, and it sets the variable for the real one alone.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use super::PUBLIC_LIBRARIES;
use crate::checks::doc;
use crate::context::Context;

const STAND_IN_VARIABLE: &str = "BT_XTASK_IS_RUSTDOC";

pub fn path(context: &Context, library: &str) -> PathBuf {
    context.target.join("doc").join(library.replace('-', "_")).with_extension("json")
}

pub fn write(context: &Context) -> Result<()> {
    let command = doc::command(context).arg("--quiet").env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json");
    Ok(command.env("RUSTDOC", env::current_exe()?).env(STAND_IN_VARIABLE, "1").run()?)
}

pub fn is_standing_in() -> bool {
    env::var_os(STAND_IN_VARIABLE).is_some()
}

pub fn stand_in(arguments: &[String]) -> Result<()> {
    let crate_name = arguments.iter().skip_while(|argument| *argument != "--crate-name").nth(1);
    // Nothing is read from the internal crates.
    if crate_name.is_some_and(|name| !PUBLIC_LIBRARIES.contains(&name.replace('_', "-").as_str())) {
        return Ok(());
    }
    let status = Command::new("rustdoc").args(arguments).env("RUSTC_BOOTSTRAP", "1").status()?;
    ensure!(status.success(), "rustdoc failed with {status}");
    Ok(())
}
