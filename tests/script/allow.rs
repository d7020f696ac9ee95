//! `#[allow]` with the lints of trees, compiled and loaded. None of their names may reach rustc.

#![forbid(unknown_lints)]
#![deny(deprecated, non_camel_case_types)]

use std::io::ErrorKind;
use std::path::Path;

use bt_core::prelude::*;
use bt_script::__private::lints;
use bt_script::{Loader, Script, dictionary, reloading};

#[deprecated]
fn old() -> bool {
    true
}

dictionary! { Bots {} }

bt! {
    #[allow(unused_const)]
    const SPARE: u8 = 1;

    #[allow(never_runs, deprecated, reason = "one list holds both kinds")]
    #[allow(unused_key, reason = "only ours")]
    #[cfg_attr(test, allow(short_timeout, non_camel_case_types))]
    tree mixed_lints for () { Sequence[Check(old()), Subtree< Quiet >] }

    tree Quiet for () {
        #[allow(unused_key)]
        let idle: u8 = 0;
        #[allow(unused_tree)]
        tree Spare(#[allow(unused_key)] far: u8) { Check(far > 0) }

        #[allow(never_ends)]
        Selector[Succeed, #[cfg_attr(test, allow(never_runs))] Fail]
    }
}

reloading! { Bots:
    #[allow(never_runs, non_camel_case_types)]
    #[cfg_attr(test, allow(never_ends), derive(Clone))]
    tree reloaded_tree for () { include "tests/script/allow.bt" }
}

fn warnings(text: &str) -> Vec<&'static str> {
    let found = lints(&Loader::new(), "a.bt", text, |_| Err(ErrorKind::NotFound.into()));
    found.iter().map(|warning| warning.name).collect()
}

#[test]
fn it_changes_nothing_that_a_tree_does() {
    assert_eq!(mixed_lints::new().tick(&mut (), &mut ()), Status::Success);
    assert_eq!(reloaded_tree::new().clone().tick(&mut (), &mut ()), Status::Success);
}

#[test]
fn a_compiled_trees_source_keeps_it() {
    let text = Quiet::new().source().to_string();
    assert_eq!(Script::<(), Bots>::parse("a.bt", &text).unwrap().instance().tick(&mut (), &mut ()), Status::Success);
    assert_eq!(warnings(&text), [""; 0], "{text}");
    let bare: String = text.lines().filter(|line| !line.contains("#[allow(")).collect();
    assert_eq!(warnings(&bare), ["unused_const", "unused_key", "never_runs"]);
}

#[test]
fn a_lint_of_a_later_release_loads_and_a_malformed_allow_does_not() {
    assert!(Script::<(), Bots>::parse("a.bt", "#[allow(not_yet_invented)] Succeed").is_ok());
    for text in ["#[allow] Succeed", "#[allow()] Succeed", "#[allow(\"never_runs\")] let n: u8 = 0; Succeed"] {
        let error = Script::<(), Bots>::parse("a.bt", text).unwrap_err();
        assert_eq!(error.diagnostics()[0].message, "`allow` takes the names of lints");
    }
}

#[test]
fn a_warnings_range_counts_the_bytes_of_the_text_as_given() {
    let main = "\u{feff}// é\r\ninclude \"part.bt\"\r\nSelector[\r\nSubtree< Part >,\r\nFail\r\n]";
    let part = "tree Part {\r\n\r\nRepeat(\r\n-1)< Fail > }";
    let found = lints(&Loader::new(), "a.bt", main, |path| {
        assert_eq!(path, Path::new("part.bt"));
        Ok(part.into())
    });
    let texts = found.iter().map(|warning| &(if warning.file == "a.bt" { main } else { part })[warning.range.clone()]);
    assert_eq!(texts.collect::<Vec<_>>(), ["Fail", "-1"]);
}
