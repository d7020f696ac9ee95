//! Lets rustc suggest a built-in node for a misspelt name. It suggests only what is in scope.

use std::collections::HashSet;

use bt_lang::ir::Op;
use bt_lang::{catalogue, closest};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::unit::Unit;
use crate::sorted_map::SortedMap;

/// An import of each built-in node that a user's node resembles.
pub(super) fn built_in_imports(unit: &Unit<'_>) -> TokenStream {
    let mut seen = HashSet::new();
    let mut imports = SortedMap::default();
    for node in unit.nodes.values() {
        if let Op::User { path, .. } = &node.op
            && seen.insert(path.text().into_owned())
            && let Some(name) = resembled(&path.text())
            && let Some(row) = catalogue::find(name)
            // The import would hide the user's own item.
            && !unit.input.names_used.borrow().contains(name)
        {
            let main_name = format_ident!("{}", row.name);
            let alias = format_ident!("{name}");
            imports.insert(name, quote!(#main_name as #alias));
        }
    }
    let imports = imports.values();
    quote!(use __core::nodes::{#(#imports,)*};)
}

/// The bare name of a built-in node of which `text` may be a misspelling.
fn resembled(text: &str) -> Option<&'static str> {
    // A name in lower case is meant as a function, unless its case is all that is wrong.
    let may_be_meant = |name: &str| !text.starts_with(char::is_lowercase) || name.eq_ignore_ascii_case(text);
    closest(text, catalogue::names().filter(|name| !name.contains("::") && may_be_meant(name)))
}
