//! Case files through the loader: the one that `BT_CASES` names, or else all in `tests/cases`.

mod support;

use std::path::PathBuf;
use std::{env, fs};

use bt_script::Script;
use support::case::Case;
use support::cast::Cast;

fn files() -> Vec<PathBuf> {
    match env::var_os("BT_CASES") {
        Some(file) => vec![file.into()],
        None => {
            let files = fs::read_dir("tests/cases").unwrap().map(|entry| entry.unwrap().path());
            files.filter(|file| file.extension().is_some_and(|extension| extension == "jsonl")).collect()
        }
    }
}

/// behavior3 has no hook for a start or a halt, so what was recorded from it shows neither.
fn without_hooks(step: &str) -> String {
    let calls = step.split(' ').filter(|call| !call.starts_with('!'));
    calls.map(|call| call.trim_start_matches('+')).collect::<Vec<_>>().join(" ")
}

#[test]
fn every_case_gives_its_trace() {
    for file in files() {
        let text = bt_lang::source::read(&file).unwrap_or_else(|cause| panic!("{}: {cause}", file.display()));
        let cases: Vec<Case> = text.lines().filter(|line| !line.trim().is_empty()).map(Case::parse).collect();
        assert!(!cases.is_empty(), "{} holds no case", file.display());
        for case in &cases {
            let text = case.tree.as_str().map_or_else(|| case.tree.to_string(), Into::into);
            let mut trace = case.play(&mut Script::<(), Cast>::parse(&case.name, &text).unwrap().instance());
            if case.tree.is_object() {
                trace = trace.iter().map(|step| without_hooks(step)).collect();
            }
            case.assert_trace(&trace);
        }
        println!("{}: {} cases", file.display(), cases.len());
    }
}
