//! rust-analyzer, and the source of the standard library that it reads.

use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::Shell;

use super::{cache_folder, conda, lock, rustup};

pub struct RustAnalyzer {
    pub program: PathBuf,
    pub library_source: PathBuf,
}

impl RustAnalyzer {
    pub fn install(shell: &Shell) -> Result<Self> {
        let _lock = lock("rustup")?;
        let in_toolchain = Self::below(&rustup::sysroot(shell)?);
        if in_toolchain.program.is_file() && in_toolchain.library_source.is_dir() {
            return Ok(in_toolchain);
        }
        let version = rustup::rust_version(shell)?;
        let conda_folder = cache_folder()?.join(format!("rust-analyzer-{version}"));
        // That folder is there only if rustup has failed before.
        if !conda_folder.is_dir() && rustup::attempt(shell, &["component", "add", "rust-analyzer", "rust-src"]) {
            return Ok(in_toolchain);
        }
        conda::install(
            shell,
            &conda_folder,
            &["--no-deps", &format!("rust={version}"), &format!("rust-src={version}")],
        )?;
        Ok(Self::below(&conda_folder))
    }

    fn below(sysroot: &Path) -> Self {
        Self {
            program: sysroot.join("bin/rust-analyzer"),
            library_source: sysroot.join("lib/rustlib/src/rust/library"),
        }
    }
}
