//! The standard library for other targets than the host.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{cache_folder, conda, lock, rustup};
use crate::files;

/// Says whether the toolchain has all the targets, or rustup could add them.
pub fn add_with_rustup(shell: &Shell, targets: &[&str]) -> Result<bool> {
    let _lock = lock("rustup")?;
    let toolchain = rustup::sysroot(shell)?;
    let missing: Vec<_> =
        targets.iter().copied().filter(|target| !library_folder(&toolchain, target).is_dir()).collect();
    if missing.is_empty() {
        return Ok(true);
    }
    // Our own sysroot is there only if rustup has failed before.
    Ok(!own_sysroot(shell)?.is_dir() && rustup::attempt(shell, &[&["target", "add"], &*missing].concat()))
}

/// Lets this shell's cargo build for each target, with rustup's library, or else with `crates` built from source.
pub fn provide(shell: &Shell, crates: &str, targets: &[&str]) -> Result<()> {
    if add_with_rustup(shell, targets)? {
        return Ok(());
    }
    let _lock = lock("sysroot")?;
    let sysroot = own_sysroot(shell)?;
    let unbuilt: Vec<_> = targets.iter().copied().filter(|target| !library_folder(&sysroot, target).is_dir()).collect();
    if !unbuilt.is_empty() {
        println!("rustup cannot add {}, so {crates} is built from source", unbuilt.join(" "));
        build_library(shell, &sysroot, crates, &unbuilt)?;
    }
    for target in targets {
        let variable = format!("CARGO_TARGET_{}_RUSTFLAGS", target.to_uppercase().replace('-', "_"));
        shell.set_var(variable, format!("--sysroot={}", sysroot.display()));
    }
    Ok(())
}

fn own_sysroot(shell: &Shell) -> Result<PathBuf> {
    Ok(cache_folder()?.join(format!("sysroot-{}", rustup::rust_version(shell)?)))
}

fn library_folder(sysroot: &Path, target: &str) -> PathBuf {
    sysroot.join("lib/rustlib").join(target).join("lib")
}

/// Has cargo build the library for an empty crate, and files it as a sysroot does.
fn build_library(shell: &Shell, sysroot: &Path, crates: &str, targets: &[&str]) -> Result<()> {
    let source = sysroot.join("source");
    conda::install(shell, &source, &["--no-deps", &format!("rust-src={}", rustup::rust_version(shell)?)])?;
    let seed = sysroot.join("seed");
    shell.write_file(seed.join("Cargo.toml"), "[package]\nname = \"seed\"\nedition = \"2021\"\n[workspace]\n")?;
    shell.write_file(seed.join("src/lib.rs"), "#![no_std]\n")?;
    let target_flags = targets.iter().map(|target| format!("--target={target}"));
    cmd!(
        shell,
        "cargo build --quiet --release -Zbuild-std={crates} {target_flags...} --manifest-path {seed}/Cargo.toml"
    )
    .env("CARGO_TARGET_DIR", seed.join("target"))
    .env("RUSTC_BOOTSTRAP", "1")
    .env("RUSTFLAGS", "-Cembed-bitcode=yes")
    .env("__CARGO_TESTS_ONLY_SRC_ROOT", source.join("lib/rustlib/src/rust/library"))
    .run()?;
    for target in targets {
        // The folder gets its name last, as its presence says that the library is whole.
        let finished = library_folder(sysroot, target);
        let unfinished = shell.create_dir(finished.with_file_name("new"))?;
        let built = seed.join("target").join(target).join("release/deps");
        for file in [files::matching(&built, "lib*.rlib")?, files::matching(&built, "lib*.rmeta")?].concat() {
            shell.copy_file(file, &unfinished)?;
        }
        fs::rename(unfinished, finished)?;
    }
    Ok(())
}
