//! Runs rustc on a program of the release, with the libraries that `cargo test` has built.
//!
//! In a workspace of its own, cargo would compile all of those again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use xshell::{Shell, cmd};

use super::programs::Program;
use crate::command::CommandExt;

/// What cargo says of a thing that it has built.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    features: Vec<String>,
    filenames: Vec<PathBuf>,
    executable: Option<PathBuf>,
}

impl Artifact {
    fn version(&self) -> Vec<u64> {
        let text = self.package_id.rsplit(['@', '#']).next().unwrap_or_default();
        text.split('.').map_while(|number| number.parse().ok()).collect()
    }
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

struct Library {
    file: PathBuf,
    features: Vec<String>,
}

pub struct Compiler<'a> {
    shell: &'a Shell,
    /// By the crate's name.
    libraries: BTreeMap<String, Library>,
    /// Today's `bt`, if this lane builds it.
    command: Option<PathBuf>,
    output: &'a Path,
}

impl<'a> Compiler<'a> {
    pub fn new(shell: &'a Shell, selection: &[&str], output: &'a Path) -> Result<Self> {
        let messages =
            cmd!(shell, "cargo build --quiet --message-format=json-render-diagnostics {selection...}").read()?;
        let mut artifacts: Vec<Artifact> =
            messages.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        // Of a crate's builds the last stays. Another dependency's has an older version, and a build script's fewer features.
        artifacts.sort_by_key(|artifact| (artifact.version(), artifact.features.len()));

        let mut compiler = Self { shell, libraries: BTreeMap::new(), command: None, output };
        for Artifact { target, features, filenames, executable, .. } in artifacts {
            // Unlike the `.rlib`, the `.rmeta` is always named where it lies among the dependencies.
            if let Some(metadata) = filenames.iter().find(|file| file.extension() == Some("rmeta".as_ref())) {
                compiler.libraries.insert(target.name, Library { file: metadata.with_extension("rlib"), features });
            } else if target.name == "bt" {
                compiler.command = executable;
            }
        }
        Ok(compiler)
    }

    /// The shell is in the program's package. Gives the file that rustc has written.
    pub fn compile(&self, program: &Program, flags: &[&str]) -> Result<PathBuf> {
        // In a file, the hundred libraries stay out of an error's text.
        let flag_file = self.output.join("flags");
        self.shell.write_file(&flag_file, self.library_flags(program.package).join("\n"))?;
        let source = program.source;
        let file = self.output.join("program");
        // A new warning breaks no program.
        let common = ["--edition=2024", "--cap-lints=allow", "--error-format=short", "-Ccodegen-units=1"];
        cmd!(self.shell, "rustc {source} {common...} {flags...} @{flag_file} -o {file}")
            .env("CARGO_MANIFEST_DIR", self.shell.current_dir())
            .env("OUT_DIR", self.output)
            .envs(self.command.iter().map(|command| ("CARGO_BIN_EXE_bt", command)))
            .run_silently()?;
        Ok(file)
    }

    /// Names every library, and the features of the package's own.
    fn library_flags(&self, package: &str) -> Vec<String> {
        let mut flags = Vec::new();
        for (name, library) in &self.libraries {
            flags.push(format!("--extern={name}={}", library.file.display()));
            if *name == package.replace('-', "_") {
                flags.extend(library.features.iter().map(|feature| format!("--cfg=feature={feature:?}")));
            }
        }
        let folder = self.libraries.values().find_map(|library| library.file.parent());
        flags.extend(folder.map(|folder| format!("-Ldependency={}", folder.display())));
        flags
    }
}
