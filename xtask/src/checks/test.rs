//! The README's `cargo test`.

use anyhow::{Result, ensure};
use xshell::cmd;

use crate::context::{Context, Mode};
use crate::{files, metadata};

pub fn check(context: &Context) -> Result<()> {
    refuse_tests_that_never_run(context)?;
    let test = cmd!(context.shell, "cargo test --locked");
    // With this variable a test writes its file and cannot fail, so it must not come in from outside.
    let test = match context.mode {
        Mode::Compare => test.env_remove("BLESS"),
        // A test that reads a renewed file as it was compiled may fail once, and must not hold back the others.
        Mode::Renew => test.env("BLESS", "1").arg("--no-fail-fast"),
    };
    Ok(test.run()?)
}

/// A crate with no unit tests says `test = false`, which saves a build of it. Cargo would pass over a new one in silence.
fn refuse_tests_that_never_run(context: &Context) -> Result<()> {
    for package in metadata::packages(&context.shell)? {
        let untested = package.targets.iter().filter(|target| !target.test);
        let untested = untested.filter(|target| target.kind == ["lib"] || target.kind == ["bin"]);
        for folder in untested.filter_map(|target| target.src_path.parent()) {
            for file in files::matching(folder, "**/*.rs")? {
                let has_test = context.shell.read_file(&file)?.lines().any(|line| line.trim() == "#[test]");
                ensure!(!has_test, "{} has a test: remove `test = false` from {}", file.display(), package.name);
            }
        }
    }
    Ok(())
}
