//! A tree's constants, which are Rust's own, in a scope that only its code is in.

use bt_lang::constants::Constant;
use proc_macro2::TokenStream;
use quote::quote;

use super::header::Header;
use crate::host::is_editor;
use crate::input::Input;
use crate::{lints, literals, rust};

/// The `helpers` of a tree, and then its `own` items with the constants that it sees.
pub(super) fn around(header: &Header<'_>, input: &Input, helpers: &TokenStream, own: &TokenStream) -> TokenStream {
    let constants = rust::concat(header.module_tree.lowered.constants.iter().map(|constant| declare(constant, input)));
    // An editor's view of the tree stands among the helpers.
    if constants.is_empty() || is_editor() {
        return quote!(#constants #helpers #own);
    }
    // A helper sees only the constants above it, and declares those for itself.
    quote!(#helpers const _: () = { #constants #own };)
}

fn declare(Constant { docs, declared, .. }: &Constant, input: &Input) -> TokenStream {
    // Most trees leave some of a file's constants unused.
    let name = lints::hidden_name(&input.name(&declared.name));
    let ty = input.rust(&declared.ty);
    let value = declared.value.as_ref().map(|value| literals::constant(input.rust(value), &ty));
    let docs = docs.iter().filter(|_| is_editor());
    quote!(#(#[doc = #docs])* const #name: #ty = #value;)
}
