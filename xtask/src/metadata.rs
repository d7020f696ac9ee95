//! What cargo says of a workspace's packages.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde::Deserialize;
use xshell::{Shell, cmd};

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub rust_version: Option<String>,
    /// What each feature enables. It includes those that optional dependencies imply, and none that starts with `__`.
    pub features: BTreeMap<String, Vec<String>>,
    pub targets: Vec<Target>,
}

#[derive(Deserialize)]
pub struct Target {
    pub kind: Vec<String>,
    pub src_path: PathBuf,
    /// Whether `cargo test` builds it a second time, for its unit tests.
    pub test: bool,
}

/// The members of the workspace that the shell is in.
pub fn packages(shell: &Shell) -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    let json = cmd!(shell, "cargo metadata --no-deps --format-version=1").read()?;
    let mut packages = serde_json::from_str::<Metadata>(&json)?.packages;
    for package in &mut packages {
        // Only our own crates turn these on.
        package.features.retain(|feature, _| !feature.starts_with("__"));
    }
    Ok(packages)
}

pub fn find<'a>(packages: &'a [Package], name: &str) -> Result<&'a Package> {
    packages.iter().find(|package| package.name == name).with_context(|| format!("the workspace has no {name}"))
}
