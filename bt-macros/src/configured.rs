//! `#[cfg]` for the `macro_rules!` of `bt-script`, which can neither tell it from other attributes nor put it on a bound.
//!
//! The input is `(core) #[attributes] { items }` or `(core) #[attributes] (path) arguments`. Unless an attribute is a `cfg`
//! that is off, the output is the items, or a call of the macro `path`. Each `[..]` among its arguments is a list, and
//! loses the entries that are off. `(core) #[attributes] = item` gives a tree's type with the attributes that are rustc's.

use bt_lang::allow;
use bt_lang::expr::Expr;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use crate::cfg::{Predicates, split_attributes};
use crate::input::Input;
use crate::rust;

pub(crate) fn expand(stream: TokenStream) -> TokenStream {
    let (mut predicates, stream) = Predicates::read(stream);
    let tokens: Vec<TokenTree> = stream.clone().into_iter().collect();
    let [TokenTree::Group(core), rest @ ..] = tokens.as_slice() else { return TokenStream::new() };
    let core = core.stream();
    let (attributes, rest) = split_attributes(rest);
    let applied = predicates.resolve(attributes);
    let is_kept = applied.is_some();
    let output = match rest {
        [equals, item @ ..] if rust::is_punct(equals, '=') => {
            let attributes = applied.into_iter().flatten().filter_map(for_rustc);
            quote!(#(#[#attributes])* #(#item)*)
        }
        [TokenTree::Group(items)] if items.delimiter() == Delimiter::Brace => items.stream(),
        [TokenTree::Group(path), arguments @ ..] => {
            let path = path.stream();
            let arguments = arguments.iter().map(|argument| match argument {
                TokenTree::Group(list) => configure_list(list, true, &mut predicates),
                other => other.clone(),
            });
            quote!(#path! { #(#arguments)* })
        }
        _ => TokenStream::new(),
    };
    predicates.ask(&|answers| quote!(#core::__private::configured! { #answers #stream })).unwrap_or_else(|| {
        let errors = predicates.errors;
        let output = is_kept.then_some(output);
        quote!(#errors #output)
    })
}

fn for_rustc(attribute: TokenStream) -> Option<TokenStream> {
    let mut input = Input::default();
    let written = Expr(input.read(attribute.clone()));
    if allow::is_allow(&written) { input.attribute(&written) } else { Some(attribute) }
}

/// `list` without its attributes, and without the entries that are off. If it `nests`, an entry may end in a list.
fn configure_list(list: &Group, nests: bool, predicates: &mut Predicates) -> TokenTree {
    let tokens: Vec<TokenTree> = list.stream().into_iter().collect();
    let mut kept = Vec::new();
    let mut rest = tokens.as_slice();
    while !rest.is_empty() {
        let (attributes, after) = split_attributes(rest);
        let entry;
        (entry, rest) = after.split_at(entry_length(after));
        let mut entry = entry.to_vec();
        let applied = predicates.resolve(attributes);
        let is_doc = |attribute: &TokenStream| {
            rust::flatten(attribute.clone()).first().is_some_and(|name| name.to_string() == "doc")
        };
        for other in applied.iter().flatten().filter(|attribute| !is_doc(attribute)) {
            let message = "a dictionary's entry takes only `#[cfg]`, `#[cfg_attr]` and doc comments";
            predicates.errors.extend(syn::Error::new_spanned(other, message).into_compile_error());
        }
        let has_value = entry.iter().any(|token| rust::is_punct(token, '='));
        if let [_, .., TokenTree::Group(members)] = entry.as_mut_slice()
            && nests
            && !has_value
            && matches!(members.delimiter(), Delimiter::Brace | Delimiter::Bracket)
            && let TokenTree::Group(configured) = configure_list(members, false, predicates)
        {
            *members = configured;
        }
        entry.extend(rest.first().cloned());
        rest = rest.get(1..).unwrap_or_default();
        if applied.is_some() {
            kept.extend(entry);
        }
    }
    rust::regroup(list, rust::concat(kept))
}

/// How many of `tokens` stand before the comma that ends their first entry: a type, or `path = closure`.
fn entry_length(tokens: &[TokenTree]) -> usize {
    let head = rust::first_type(tokens);
    let Some(equals) = tokens[..head].iter().position(|token| rust::is_punct(token, '=')) else { return head };
    // A closure has commas and `<` of its own, so it ends at the first comma before which it is an expression.
    let is_expression = |end: &usize| syn::parse2::<syn::Expr>(rust::concat(&tokens[equals + 1..*end])).is_ok();
    let mut commas = (equals + 1..tokens.len()).filter(|&at| rust::is_punct(&tokens[at], ','));
    commas.find(is_expression).unwrap_or(tokens.len())
}
