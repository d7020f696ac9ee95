//! Each packaged library compiles without a warning with no feature, and with each one alone.
//!
//! `cargo-hack` would run these same commands, after a build of its own.

use anyhow::{Result, ensure};
use xshell::cmd;

use super::unpacked::Unpacked;
use crate::context::Context;
use crate::metadata::{self, Package};

pub fn check(context: &Context) -> Result<()> {
    let unpacked = Unpacked::new(context, "features")?;
    for package in &unpacked.packages {
        // The `packages` check installs the command, which builds it.
        let is_installed = package.name == "bt-cli" && package.features.is_empty();
        if !is_installed && package.name != "bt-bevy" {
            each_alone(context, &unpacked, package, &["check"])?;
        }
    }
    Ok(())
}

/// `cargo check` would compile most of Bevy again. A build with an example reuses what its tests have built.
pub fn check_bevy(context: &Context) -> Result<()> {
    let unpacked = Unpacked::new(context, "bevy")?;
    each_alone(context, &unpacked, metadata::find(&unpacked.packages, "bt-bevy")?, &["build", "--example=flock"])
}

fn each_alone(context: &Context, unpacked: &Unpacked, package: &Package, action: &[&str]) -> Result<()> {
    let shell = &context.shell;
    let _directory = shell.push_dir(unpacked.workspace());
    let name = &package.name;
    for feature in std::iter::once("").chain(package.features.keys().map(String::as_str)) {
        println!("{name} [{feature}]");
        let compile = cmd!(shell, "cargo {action...} --quiet -p {name} --no-default-features --features={feature}");
        let run = compile.ignore_status().output()?;
        let messages = String::from_utf8_lossy(&run.stderr);
        ensure!(run.status.success() && messages.is_empty(), "{name} with the features [{feature}] gives\n{messages}");
    }
    Ok(())
}
