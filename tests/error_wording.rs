//! Holds the stored compile errors of `tests/ui` to the user's words.

use std::fs;

/// rustc prints the whole chain of traits for a bound that fails at the user's own call, as in a bare tree's `tick`.
const MAX_CASES_WITH_INNER_NAMES: usize = 5;

/// Gives the names of traits, and fails to compile unless each can be imported from a documented path.
macro_rules! documented_traits {
    ($($library:ident::$name:ident),*) => {{
        $(#[allow(unused_imports)] use $library::$name as _;)*
        [$(stringify!($name)),*]
    }};
}

/// Each case's name and error text.
fn cases() -> Vec<(String, String)> {
    let files = fs::read_dir("tests/ui").unwrap().map(|entry| entry.unwrap().path());
    let errors = files.filter(|path| path.extension().is_some_and(|extension| extension == "stderr"));
    let cases: Vec<_> = errors.map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap())).collect();
    assert!(cases.len() >= 75, "only {} cases were found", cases.len());
    cases
}

/// Whether `text` has a generated name, a hidden path or file, or any trait that is not documented.
fn shows_inner_name(text: &str) -> bool {
    const MARKS: [&str; 9] =
        ["__", "_::", "src/private", "{constant#", "FitsPort", "HasKey_", "IsTreeNode", "Needs", "SpeltAs_"];
    const BEFORE_A_TRAIT: [&str; 3] = ["trait `", "to implement `", "implementing `"];
    use bt_core::task;
    let documented = documented_traits!(
        bt_core::RunOnBoard,
        bt_core::RunOnPorts,
        bt_core::Tick,
        bt_core::Tree,
        bt_core::TryTick,
        bt_script::Scripted,
        task::HasSlot
    );
    let is_documented = |rest: &str| {
        let path = rest.split(['<', '`']).next().unwrap();
        documented.contains(&path.trim_start_matches("bt_core::"))
    };
    MARKS.iter().any(|mark| text.contains(mark))
        || BEFORE_A_TRAIT.iter().any(|before| !text.split(before).skip(1).all(is_documented))
}

#[test]
fn few_cases_show_an_inner_name() {
    let showing: Vec<_> = cases().into_iter().filter(|(_, text)| shows_inner_name(text)).map(|case| case.0).collect();
    assert!(showing.len() <= MAX_CASES_WITH_INNER_NAMES, "{showing:#?}");
}

#[test]
fn a_hidden_trait_counts_whatever_its_name() {
    assert!(shows_inner_name("the trait `Pleasant<u8>` is not implemented for `bool`"));
    assert!(!shows_inner_name("the trait `bt_core::Tick<World>` is not implemented for `Flee`"));
}

#[test]
fn no_headline_is_about_our_insides() {
    for (name, text) in cases() {
        for headline in text.lines().filter(|line| line.starts_with("error")) {
            let is_rustcs = headline.contains("evaluation panicked") || headline.contains("the trait bound");
            assert!(!is_rustcs && !shows_inner_name(headline), "{name}: {headline}");
        }
    }
}

#[test]
fn only_an_option_is_to_be_unwrapped() {
    let cases = cases();
    let errors = cases.iter().flat_map(|(_, text)| text.split("\nerror"));
    let advising: Vec<_> = errors.filter(|error| error.contains("unwrap")).collect();
    assert!(!advising.is_empty());
    for error in advising {
        assert!(error.lines().next().unwrap().contains("`Option<"), "{error}");
    }
}
