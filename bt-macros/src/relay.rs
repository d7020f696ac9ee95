//! Passes items through a derive, for names that stand in an included file.
//!
//! All of such a file has the span of its `include`, so rustc's fix for a misspelt name would replace
//! the file's name. It offers no fix for the output of a derive, and still shows the similar name.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote_spanned;
use syn::DeriveInput;

use crate::rust;

/// Imports the derive as `name`, which rustc's errors then mention.
pub(crate) fn import(name: &Ident) -> TokenStream {
    quote_spanned!(name.span()=> use __bt::check::Relay as #name;)
}

/// `items`, by way of the derive `name` on a new struct `carrier`.
pub(crate) fn send(name: &Ident, carrier: &Ident, items: &TokenStream) -> TokenStream {
    quote_spanned!(name.span()=> #[derive(#name)] #[relayed(#items)] struct #carrier;)
}

pub(crate) fn expand(carrier: TokenStream) -> TokenStream {
    let attributes = syn::parse2::<DeriveInput>(carrier).map(|carrier| carrier.attrs).unwrap_or_default();
    let items = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    rust::concat(items.map(|list| rust::respan(list.tokens.clone(), Span::call_site())))
}
