//! The packaged bt-core, on the oldest Rust that it declares.

use anyhow::{Context as _, Result};
use xshell::cmd;

use super::unpacked::Unpacked;
use super::user;
use crate::context::Context;
use crate::metadata;
use crate::tools::old_rust;

pub fn version(context: &Context) -> Result<String> {
    let packages = metadata::packages(&context.shell)?;
    let declared =
        metadata::find(&packages, "bt-core")?.rust_version.as_ref().context("bt-core has no rust-version")?;
    Ok(format!("{declared}.0"))
}

pub fn check(context: &Context) -> Result<()> {
    let unpacked = Unpacked::new(context, "oldest-rust")?;
    let shell = old_rust::shell_with(&version(context)?)?;
    shell.change_dir(user::of_packages(context, &unpacked)?);
    shell.set_var("CARGO_TARGET_DIR", &context.target);

    // Features only add code, and a build without them would compile the macros again.
    let features = metadata::find(&unpacked.packages, "bt-core")?.features.keys();
    let feature_flags = features.map(|feature| format!("--features=bt-core/{feature}"));
    Ok(cmd!(shell, "cargo run --quiet {feature_flags...}").ignore_stdout().run()?)
}
