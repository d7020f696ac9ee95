//! AkiBTDSL's files, other than loading a script, which the loader does for every format.

use bt_core::inspect::Inspect;
use bt_formats::aki::TypeDictionary;
use bt_lang::source::Sources;
use bt_lang::{Errors, lower, parse};

use crate::error::{Error, report};
use crate::manifest::{DictionaryFile, unwrap, wrap};

/// The names in an AkiBTDSL TypeDictionary of any version, for [`Loader::dictionary`](crate::Loader::dictionary) to
/// load scripts with. `name` stands for its file in messages.
///
/// ```
/// use bt_script::{Loader, aki};
///
/// let json = r#"{"NodeInfos": {"取反": {"className": "BoolFlip", "properties": [{"label": "值", "name": "boolToFlip"}]}}}"#;
/// let loader = Loader::new().dictionary(aki::read_type_dictionary("unity.json", json)?);
/// loader.parse::<(), aki::Leaves>("door.aki", "Bool 开 false  取反(值=>开)")?;
/// # Ok::<(), bt_script::Error>(())
/// ```
///
/// # Errors
/// If `json` is not such a dictionary.
pub fn read_type_dictionary(name: &str, json: &str) -> Result<DictionaryFile, Error> {
    let other = || Err("it has neither `internalDictionary` nor `NodeInfos`, and is no map of classes".into());
    match TypeDictionary::parse(json).unwrap_or_else(other) {
        Ok(dictionary) => Ok(wrap(dictionary.manifest())),
        Err(cause) => Err(Error::at(name, (0, 0), format!("this is not a valid TypeDictionary: {cause}"))),
    }
}

/// A tree, loaded or compiled, as AkiBTDSL. `dictionary` gives its nodes and ports their names.
///
/// ```
/// # use bt_core::prelude::*;
/// use bt_script::{DictionaryFile, aki};
///
/// bt! { tree Blink for () { let lit: bool = false; Invert< aki::BoolFlip(=> lit) > } }
///
/// let text = aki::write_tree(&Blink::new(), &DictionaryFile::of::<(), aki::Leaves>())?;
/// assert_eq!(text, "Bool lit false\nInvertor(child:\n    BoolFlip(boolToFlip=>lit)\n)\n");
/// # Ok::<(), bt_script::Error>(())
/// ```
///
/// # Errors
/// Each thing in the tree that AkiBTDSL cannot express, at its place in [`Inspect::source`].
pub fn write_tree(tree: &impl Inspect, dictionary: &DictionaryFile) -> Result<String, Error> {
    let source = tree.source().to_string();
    let mut sources = Sources::default();
    let mut errors = Errors::default();
    let mut body = parse::text(&source, sources.add(tree.tree_name(), source.as_str()), &mut errors);
    lower::inline_main_tree(&mut body, Some(tree.tree_name()));
    let text = bt_formats::aki::write(&body, Some(unwrap(dictionary)), &mut errors);
    if errors.is_empty() { Ok(text) } else { Err(report(errors.into_sorted(), &sources)) }
}
