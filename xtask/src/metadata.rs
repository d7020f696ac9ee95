//! What cargo says of a workspace's packages.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result};
use serde::Deserialize;
use xshell::{Shell, cmd};

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub rust_version: Option<String>,
    /// What each feature enables. It includes those that optional dependencies imply.
    pub features: BTreeMap<String, Vec<String>>,
}

/// The members of the workspace that the shell is in.
pub fn packages(shell: &Shell) -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    let json = cmd!(shell, "cargo metadata --no-deps --format-version=1").read()?;
    Ok(serde_json::from_str::<Metadata>(&json)?.packages)
}

pub fn find<'a>(packages: &'a [Package], name: &str) -> Result<&'a Package> {
    packages.iter().find(|package| package.name == name).with_context(|| format!("the workspace has no {name}"))
}
