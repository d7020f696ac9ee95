//! The crates as `cargo package` makes them, unpacked into a workspace outside the checkout.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::cmd;

use crate::context::Context;
use crate::metadata::{self, Package};
use crate::{files, tools};

pub struct Unpacked {
    /// A new folder, which also has room for the crates that use the packages.
    pub scratch: PathBuf,
    pub packages: Vec<Package>,
}

impl Unpacked {
    /// Each check names a folder of its own, so that they can run side by side.
    pub fn new(context: &Context, check: &str) -> Result<Self> {
        let shell = &context.shell;
        // The path is the same on every run, or else old builds would pile up in the target folder.
        let mut checkout_hash = DefaultHasher::new();
        context.root.hash(&mut checkout_hash);
        let scratch = tools::cache_folder()?.join(format!("{check}-{:x}", checkout_hash.finish()));
        shell.remove_path(&scratch)?;

        let names: Vec<_> = files::matching(&context.root, "bt-*")?.iter().map(|folder| files::stem(folder)).collect();
        let mut packages = metadata::packages(shell)?;
        packages.retain(|package| names.contains(&package.name));
        let unpacked = Self { scratch, packages };

        let archives = unpacked.scratch.join("archives");
        let package_flags = names.iter().map(|name| format!("--package={name}"));
        cmd!(
            shell,
            "cargo package --quiet --locked --no-verify --allow-dirty --target-dir {archives} {package_flags...}"
        )
        .run()?;
        for Package { name, version, .. } in &unpacked.packages {
            let folder = shell.create_dir(unpacked.folder_of(name))?;
            // The archives' times are fixed, so without `-m` cargo would take a changed file for one it has built.
            cmd!(shell, "tar -xmf {archives}/package/{name}-{version}.crate -C {folder} --strip-components 1")
                .quiet()
                .run()?;
            copy_file_times(&context.root.join(name), &folder)?;
        }

        // The patches stand in for a registry with these packages.
        let patches: String = names.iter().map(|name| format!("{name} = {{ path = {name:?} }}\n")).collect();
        let manifest =
            format!("[workspace]\nresolver = \"3\"\nmembers = [\"*\"]\n{PROFILE}[patch.crates-io]\n{patches}");
        shell.write_file(unpacked.workspace().join("Cargo.toml"), manifest)?;
        context.share_lock_file(unpacked.workspace())?;
        Ok(unpacked)
    }

    /// Each folder in it is a member.
    pub fn workspace(&self) -> PathBuf {
        self.scratch.join("unpacked")
    }

    pub fn folder_of(&self, name: &str) -> PathBuf {
        self.workspace().join(name)
    }
}

/// Gives each unpacked file the time of its original, if they are the same.
///
/// Cargo knows a member by its path within the workspace, and its files by their times. So the checkout and each
/// unpacked copy of it share one build of a crate, unless a file has changed or is missing. The checkout shares only
/// if its manifest gives the `name` of the `[lib]`, as a packaged one does.
fn copy_file_times(originals: &Path, unpacked: &Path) -> Result<()> {
    for file in files::matching(unpacked, "**/*")?.into_iter().filter(|path| path.is_file()) {
        let original = originals.join(file.strip_prefix(unpacked)?);
        if original.is_file() && fs::read(&original)? == fs::read(&file)? {
            File::open(&file)?.set_modified(fs::metadata(&original)?.modified()?)?;
        }
    }
    Ok(())
}

/// The same as in the main workspace, whose builds of the dependencies are then reused.
pub const PROFILE: &str = "[profile.dev]\ndebug = \"line-tables-only\"\n";
