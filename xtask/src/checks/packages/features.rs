//! Each packaged library compiles without a warning with no feature, and with each one alone.
//!
//! `cargo-hack` would run these same commands, after a build of its own.

use std::fs::File;
use std::time::SystemTime;

use anyhow::Result;
use xshell::cmd;

use super::unpacked::Unpacked;
use crate::command::CommandExt;
use crate::context::Context;
use crate::metadata::{self, Package};

pub fn check(context: &Context) -> Result<()> {
    let unpacked = Unpacked::new(context, "features")?;
    for package in &unpacked.packages {
        // The `packages` check installs the command, which builds it. The macros' features are bt-core's to turn on,
        // which its checks here and the firmware's do.
        let is_installed = package.name == "bt-cli" && package.features.is_empty();
        if !is_installed && !["bt-bevy", "bt-macros"].contains(&package.name.as_str()) {
            each_alone(context, &unpacked, package, &["check"])?;
        }
    }
    Ok(())
}

/// `cargo check` would compile most of Bevy again. A build with an example reuses what its tests have built.
pub fn check_bevy(context: &Context) -> Result<()> {
    let unpacked = Unpacked::new(context, "bevy")?;
    // Its dependencies may be the checkout's builds, but this package must itself compile where it lies.
    File::open(unpacked.folder_of("bt-bevy").join("src/lib.rs"))?.set_modified(SystemTime::now())?;
    each_alone(context, &unpacked, metadata::find(&unpacked.packages, "bt-bevy")?, &["build", "--example=flock"])
}

fn each_alone(context: &Context, unpacked: &Unpacked, package: &Package, action: &[&str]) -> Result<()> {
    let shell = &context.shell;
    let _directory = shell.push_dir(unpacked.workspace());
    let name = &package.name;
    for feature in std::iter::once("").chain(package.features.keys().map(String::as_str)) {
        println!("{name} [{feature}]");
        cmd!(shell, "cargo {action...} --quiet -p {name} --no-default-features --features={feature}")
            .run_without_warnings()?;
    }
    Ok(())
}
