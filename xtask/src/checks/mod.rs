//! The table of checks. Each is one file or folder here, which says at its top what it holds true.

pub mod api;
mod benches;
pub mod bevy;
pub mod clippy;
mod conversion;
mod corpus_aki;
mod corpus_behavior3;
mod doc;
mod editor;
mod examples;
mod firmware;
mod fmt;
mod fuzz;
mod hygiene;
mod install;
mod lsp;
mod own_tests;
mod packages;
mod released;
mod test;
mod viewer;
mod wasm;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use crate::context::Context;

pub struct Check {
    pub name: &'static str,
    pub summary: &'static str,
    pub lane: Lane,
    /// Whether it compares files with what generates them, and so can renew them.
    pub renews: bool,
    /// A lane whose builds it reads too. Cargo's lock does not keep those from being rewritten, so it waits for that lane.
    pub after: Option<Lane>,
    pub run: fn(&Context) -> Result<()>,
}

/// Cargo builds one thing at a time in a folder, and a single rustc often leaves a core idle. So checks that share
/// dependencies take turns in a lane, and lanes run side by side, each in a folder of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    /// Builds nothing.
    Setup,
    /// What `cargo test` builds.
    Test,
    /// What has Bevy among its dependencies.
    Bevy,
    /// What only checks our crates, and what uses their packages.
    User,
    /// The checkout's other workspaces. To cargo, the crates that they reach by `..` are not the main workspace's.
    Firmware,
    Release,
    OldestRust,
}

impl Lane {
    /// The target folder, given the main workspace's.
    pub fn folder(self, main_target: &Path) -> PathBuf {
        match self {
            // Cargo locks `debug` and `release` apart.
            Self::Setup | Self::Test | Self::Release => main_target.to_owned(),
            Self::Bevy => main_target.join("bevy"),
            Self::User => main_target.join("user"),
            Self::Firmware => main_target.join("firmware"),
            Self::OldestRust => main_target.join("oldest"),
        }
    }
}

/// A run starts the first whose lane is free. Long checks come early, so that short ones fill the cores at the end.
pub const ALL: &[Check] = &[
    check("fmt", Lane::Setup, fmt::check, "rustfmt"),
    check("test", Lane::Test, test::check, "cargo test").renewing(),
    check("clippy", Lane::User, clippy::check, "clippy, on the main workspace but for bt-bevy"),
    check("install", Lane::Setup, install::check, "fetches the tools of the other checks ahead of their use"),
    check("clippy-bevy", Lane::Bevy, clippy::check_bevy, "clippy, on bt-bevy"),
    check("bevy", Lane::Bevy, bevy::check, "bt-bevy's tests, example and features"),
    check("released-bevy", Lane::Bevy, released::check_bevy, "the last release's programs for Bevy"),
    check("released", Lane::Test, released::check, "the last release's examples, tests and stored files"),
    check("features", Lane::User, packages::features::check, "each feature alone"),
    check("packages", Lane::User, packages::check, "the packages, a git URL and cargo install"),
    check("firmware", Lane::Firmware, firmware::check, "three controllers under QEMU, and their sizes"),
    check("benches", Lane::Release, benches::check, "the benchmarks do the same work, in no more instructions")
        .renewing(),
    check("doc", Lane::User, doc::check, "rustdoc").after(Lane::Bevy),
    check("api", Lane::User, api::check, "the public surface is as api/ lists it").renewing().after(Lane::Bevy),
    check("editor", Lane::Firmware, editor::check, "bt! in rust-analyzer"),
    check("oldest-rust", Lane::OldestRust, packages::oldest_rust::check, "bt-core on the oldest Rust that it declares"),
    check("viewer", Lane::Test, viewer::check, "the replay page and the live debugger, in Chromium"),
    check("lsp", Lane::Test, lsp::check, "bt lsp in Neovim, the grammar, and the VS Code extension"),
    check("fuzz", Lane::Firmware, fuzz::check, "clippy, on the fuzz targets"),
    check("hygiene", Lane::Firmware, hygiene::check, "generated code in crates that are not set up as ours"),
    check("wasm", Lane::Firmware, wasm::check, "the attacker as WebAssembly"),
    check("xtask", Lane::Test, own_tests::check, "this program's own tests"),
    check("examples", Lane::Test, examples::check, "the examples run, and their picture is today's").renewing(),
    check("corpus-aki", Lane::Test, corpus_aki::check, "AkiBTDSL's own scripts"),
    check("corpus-behavior3", Lane::Test, corpus_behavior3::check, "the public behavior3 trees").renewing(),
];

const fn check(name: &'static str, lane: Lane, run: fn(&Context) -> Result<()>, summary: &'static str) -> Check {
    Check { name, summary, lane, renews: false, after: None, run }
}

impl Check {
    const fn after(self, lane: Lane) -> Self {
        Self { after: Some(lane), ..self }
    }

    const fn renewing(self) -> Self {
        Self { renews: true, ..self }
    }
}

pub fn find(name: &str) -> Result<&'static Check> {
    ALL.iter()
        .find(|check| check.name == name)
        .with_context(|| format!("there is no check `{name}`: see `cargo xtask help`"))
}
