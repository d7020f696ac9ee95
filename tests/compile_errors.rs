//! Each file of `tests/ui` makes one kind of mistake, and its `.stderr` is what the user then reads.
//!
//! `cargo xtask renew test` renews them.

use std::io::{self, Write};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

/// Much of the wording is rustc's, so other versions only check that each case is refused.
const SNAPSHOT_VERSION: &str = "rustc 1.95.";

/// Set for a second run of this test, to the copies of the cases that it is to compile.
const COPIES: &str = "BT_UI_COPIES";

fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
    }
}

/// Says what was left out, past the harness's capture, and to the list that `cargo xtask` ends with.
fn report_skip(what_and_why: &str) {
    io::stderr().write_all(format!("skipped {what_and_why}\n").as_bytes()).unwrap();
    if let Some(log) = env::var_os("BT_SKIP_LOG") {
        let mut log = fs::OpenOptions::new().append(true).open(log).unwrap();
        log.write_all(format!("{what_and_why}\n").as_bytes()).unwrap();
    }
}

#[test]
fn each_mistake_gives_its_error() {
    if let Ok(copies) = env::var(COPIES) {
        return trybuild::TestCases::new().compile_fail(format!("{copies}/*.rs"));
    }
    // trybuild compiles the cases in a package of its own, which is where `include` looks for files.
    let (cases, shared) = (Path::new("tests/ui"), Path::new("tests/ui/shared"));
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tests/trybuild").join(env!("CARGO_PKG_NAME"));
    copy_files(shared, &package.join(shared));

    let version = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into())).arg("--version").output().unwrap();
    if version.stdout.starts_with(SNAPSHOT_VERSION.as_bytes()) {
        return trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
    }
    let found = String::from_utf8_lossy(&version.stdout);
    report_skip(&format!("the wording of compile errors: it is that of {SNAPSHOT_VERSION}x, not {}", found.trim()));
    // Overwriting accepts any wording, but not a case that compiles.
    let copies = tempfile::tempdir().unwrap();
    copy_files(cases, copies.path());
    copy_files(shared, &copies.path().join("shared"));
    let mut again = Command::new(env::current_exe().unwrap());
    let run = again.env(COPIES, copies.path()).env("TRYBUILD", "overwrite").output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
}
