//! Case files through the loader: the one that `BT_CASES` names, or else all in `tests/cases`.

mod support;

use std::env;
use std::path::PathBuf;

use bt_script::Script;
use support::case::Case;
use support::stage::Cast;

fn files() -> Vec<PathBuf> {
    match env::var_os("BT_CASES") {
        Some(file) => vec![file.into()],
        None => ["basic", "full", "named"].map(|name| format!("tests/cases/{name}.jsonl").into()).into(),
    }
}

#[test]
fn every_case_gives_its_trace() {
    for file in files() {
        let text = bt_lang::source::read(&file).unwrap_or_else(|cause| panic!("{}: {cause}", file.display()));
        let cases: Vec<Case> = text.lines().filter(|line| !line.trim().is_empty()).map(Case::parse).collect();
        assert!(!cases.is_empty(), "{} holds no case", file.display());
        for case in &cases {
            let script = Script::<(), Cast>::parse(&case.name, case.tree.as_str().expect("text")).unwrap();
            case.assert_trace(&case.play(&mut script.instance()));
        }
        println!("{}: {} cases", file.display(), cases.len());
    }
}
