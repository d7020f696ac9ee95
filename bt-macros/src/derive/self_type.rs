//! `Self` in a struct's declaration. Generated structs repeat its types and bounds, and there it would mean them.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Data, DeriveInput};

use crate::rust;

/// Writes `ty` for each `Self` in the bounds of `input` and in the types of its fields.
pub(super) fn spell_out(input: &mut DeriveInput, ty: &TokenStream) {
    if let Data::Struct(data) = &mut input.data {
        for field in &mut data.fields {
            replace_in(&mut field.ty, ty);
        }
    }
    for param in &mut input.generics.params {
        replace_in(param, ty);
    }
    if let Some(clause) = &mut input.generics.where_clause {
        replace_in(clause, ty);
    }
}

fn replace_in<T: ToTokens + syn::parse::Parse>(syntax: &mut T, ty: &TokenStream) {
    let tokens = syntax.to_token_stream();
    if rust::mentions(&tokens, &format_ident!("Self"))
        && let Ok(replaced) = syn::parse2(replace(tokens, ty))
    {
        *syntax = replaced;
    }
}

fn replace(tokens: TokenStream, ty: &TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let replace_one = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Ident(name) if name == "Self" => match &tokens[at + 1..] {
            [first, second, ..] if rust::is_punct(first, ':') && rust::is_punct(second, ':') => quote!(<#ty>),
            _ => ty.clone(),
        },
        TokenTree::Group(group) => rust::regroup(group, replace(group.stream(), ty)).into(),
        other => other.to_token_stream(),
    };
    rust::concat(tokens.iter().enumerate().map(replace_one))
}
