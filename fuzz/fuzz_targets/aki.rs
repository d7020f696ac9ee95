//! Any AkiBTDSL script that reads also prints as `bt!` text, and is written back, as the same tree.
//!
//! A first line that is a TypeDictionary, of any form, gives the names with which the rest is read, checked and written.

#![no_main]

use bt_formats::aki;
use bt_lang::{Errors, lower, parse, print, source};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = source::decode(bytes) else { return };
    bt_formats::detect(&text);
    if let Some((json, script)) = text.split_once('\n')
        && let Some(Ok(dictionary)) = aki::TypeDictionary::parse(json)
    {
        let manifest = dictionary.manifest();
        let mut errors = Errors::default();
        let tree = aki::read(script, 1, Some(&manifest), &mut errors);
        aki::check_names(&lower::tree(&tree, None, &mut errors), &manifest, &mut errors);
        aki::write(&tree, Some(&manifest), &mut errors);
        return;
    }
    let mut errors = Errors::default();
    let tree = aki::read(&text, 1, None, &mut errors);
    lower::tree(&tree, None, &mut errors);
    if !errors.is_empty() {
        return errors.into_sorted().iter().for_each(|error| assert!(text.get(error.span.range()).is_some()));
    }
    let printed = print::body(&tree);
    assert!(parse::text(&printed, 1, &mut errors) == tree && errors.is_empty(), "{printed}\n{errors:?}");
    let written = aki::write(&tree, None, &mut errors);
    if errors.is_empty() {
        assert!(aki::read(&written, 1, None, &mut errors) == tree && errors.is_empty(), "{written}\n{errors:?}");
    }
});
