//! An item for each catalogue row, which gives built-in nodes docs, a tested example, and hover in editors.

use bt_lang::catalogue::{self, EXAMPLE_SETUP, Row};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::rust;
use crate::sorted_map::SortedMap;

pub(crate) fn expand() -> TokenStream {
    let mut modules = SortedMap::default();
    for row in catalogue::rows() {
        let (module, name) = row.name.split_once("::").unwrap_or(("", row.name));
        let name = format_ident!("{name}");
        let doc = doc(row);
        let other_names = row.other_names;
        modules.get_or_insert(module, TokenStream::new()).extend(quote! {
            #[doc = #doc]
            #(#[doc(alias = #other_names)])*
            #[derive(Debug)]
            pub enum #name {}
        });
    }
    let wrap = |(module, items): &(&str, TokenStream)| {
        if module.is_empty() {
            return items.clone();
        }
        let doc = format!("The nodes written `{module}::Name`.");
        let module = format_ident!("{module}");
        quote! { #[doc = #doc] pub mod #module { #items } }
    };
    rust::concat(modules.entries().iter().map(wrap))
}

fn doc(row: &'static Row) -> String {
    let setup: String = EXAMPLE_SETUP.lines().map(|line| format!("# {line}\n")).collect();
    let status = |letter| match letter {
        'S' => "Success",
        'F' => "Failure",
        _ => "Running",
    };
    let results: Vec<&str> = row.example_results.chars().map(status).collect();
    let entry = catalogue::entry(row);
    let example = row.example;
    let results = results.join(", ");
    format!(
        "{entry}
```
{setup}# use Status::*;
bt! {{ tree Example for Keys {{ {example} }} }}

# let (mut tree, mut keys, mut cx) = (Example::new(), keys(), TestContext::new(1));
for expected in [{results}] {{
    assert_eq!(tree.tick(&mut keys, &mut cx), expected);
    cx.advance(std::time::Duration::from_secs(1));
}}
```"
    )
}
