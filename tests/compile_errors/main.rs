//! Each file of `tests/ui` makes one kind of mistake, and its `.stderr` is what the user then reads.
//!
//! `cargo xtask renew test` renews them, as does `BLESS=1 cargo test --test compile_errors`.

mod compiler;
mod tidy;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use compiler::Compiler;
use rayon::prelude::*;

/// Much of the wording is rustc's, so other versions only check that each case is refused.
const SNAPSHOT_VERSION: &str = "rustc 1.95.";

/// Says what was left out, past the harness's capture, and to the list that `cargo xtask` ends with.
fn report_skip(what_and_why: &str) {
    io::stderr().write_all(format!("skipped {what_and_why}\n").as_bytes()).unwrap();
    if let Some(log) = env::var_os("BT_SKIP_LOG") {
        let mut log = fs::OpenOptions::new().append(true).open(log).unwrap();
        log.write_all(format!("{what_and_why}\n").as_bytes()).unwrap();
    }
}

fn cases() -> Vec<PathBuf> {
    let files = fs::read_dir("tests/ui").unwrap().map(|entry| entry.unwrap().path());
    let mut cases: Vec<_> = files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect();
    assert!(cases.len() >= 75, "only {} cases were found", cases.len());
    cases.sort();
    cases
}

/// What is wrong with the case, if anything.
fn fault(compiler: &Compiler, case: &Path, compares_wording: bool) -> Option<String> {
    let Err(found) = compiler.check(case) else { return Some(format!("{} compiles\n", case.display())) };
    if !compares_wording {
        return None;
    }
    let snapshot = case.with_extension("stderr");
    if env::var_os("BLESS").is_some() {
        fs::write(snapshot, found).unwrap();
        return None;
    }
    let expected = fs::read_to_string(&snapshot).unwrap_or_default().replace("\r\n", "\n");
    (found != expected).then(|| format!("==== {} has\n{expected}==== but rustc says\n{found}\n", snapshot.display()))
}

#[test]
fn each_mistake_gives_its_error() {
    let version = compiler::version();
    let compares_wording = version.starts_with(SNAPSHOT_VERSION);
    if !compares_wording {
        report_skip(&format!("the wording of compile errors: it is that of {SNAPSHOT_VERSION}x, not {version}"));
    }
    let compiler = Compiler::new();
    // Or else the cases could all be refused for want of the library.
    assert_eq!(compiler.check(Path::new("examples/attacker.rs")), Ok(()));

    let faults: String = cases().par_iter().filter_map(|case| fault(&compiler, case, compares_wording)).collect();
    assert!(faults.is_empty(), "{faults}if that is meant, run `cargo xtask renew test`");
}
