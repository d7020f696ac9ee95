//! Runs rustc on one file, with the libraries that `cargo test` has built.
//!
//! trybuild would compile the libraries, and every other dependency of this package, a second time.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::tidy;

/// The crates that a case may name.
const LIBRARIES: [&str; 2] = ["bt_core", "bt_script"];

pub struct Compiler {
    /// Each library's name and file.
    libraries: Vec<(&'static str, PathBuf)>,
    output: TempDir,
}

impl Compiler {
    pub fn new() -> Self {
        // The target folder may hold several builds of a crate, and only cargo knows which is today's.
        let build = Command::new(env!("CARGO"))
            .args(["test", "--no-run", "--message-format=json", "--test", env!("CARGO_CRATE_NAME"), "--target-dir"])
            .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap())
            .output()
            .unwrap();
        assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stderr));
        let messages = json_lines(&build.stdout);
        let file_of = |library: &str| {
            let artifacts = messages.iter().filter(|message| message["target"]["name"] == library);
            let files = artifacts.filter_map(|message| message["filenames"].as_array()).flatten();
            // Unlike the `.rlib`, the `.rmeta` is never moved away from those of the library's dependencies.
            files.filter_map(Value::as_str).find(|file| file.ends_with(".rmeta")).expect(library).into()
        };
        Self { libraries: LIBRARIES.map(|name| (name, file_of(name))).into(), output: TempDir::new().unwrap() }
    }

    /// Does what `cargo check` does. The error is the text that the user reads.
    pub fn check(&self, file: &Path) -> Result<(), String> {
        let mut rustc = rustc();
        rustc.arg(file).args(["--edition=2024", "--emit=metadata", "--error-format=json", "--allow=dead_code"]);
        // Long types are then written in full, and not to a file with a random name.
        rustc.args(["--verbose", "--diagnostic-width=140"]);
        rustc.arg("--out-dir").arg(self.output.path());
        for (name, library) in &self.libraries {
            rustc.arg(format!("--extern={name}={}", library.display()));
            rustc.arg(format!("-Ldependency={}", library.parent().unwrap().display()));
        }
        let run = rustc.output().unwrap();
        if run.status.success() {
            return Ok(());
        }
        // Any other code is a crash.
        assert_eq!(run.status.code(), Some(1), "{}: {}", file.display(), String::from_utf8_lossy(&run.stderr));
        let messages = json_lines(&run.stderr);
        // What points at no code is a closing remark, such as the number of errors.
        let located = messages.iter().filter(|message| message["spans"].as_array().is_some_and(|all| !all.is_empty()));
        let texts: Vec<_> = located.map(|message| tidy::message(message["rendered"].as_str().unwrap(), file)).collect();
        Err(texts.join("\n"))
    }
}

/// Such as `rustc 1.95.0 (59807616e 2026-04-14)`.
pub fn version() -> String {
    String::from_utf8(rustc().arg("--version").output().unwrap().stdout).unwrap().trim().to_owned()
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}

fn json_lines(text: &[u8]) -> Vec<Value> {
    let parse = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("this is not JSON: {line}"));
    str::from_utf8(text).unwrap().lines().map(parse).collect()
}
