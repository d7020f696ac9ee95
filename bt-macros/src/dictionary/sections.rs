//! Gives a dictionary's `cx` section the shape of the others, as `macro_rules!` cannot find where its type ends.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::quote;

use crate::rust;

/// `input` is `(macro) header { sections }`. Calls that macro again, with each section's entries in brackets.
pub(crate) fn bracket(input: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = input.into_iter().collect();
    let [TokenTree::Group(path), header @ .., TokenTree::Group(body)] = tokens.as_slice() else {
        return TokenStream::new();
    };
    let body = rust::flatten(body.stream());
    let mut rest = body.as_slice();
    let mut sections = TokenStream::new();
    let mut error = TokenStream::new();
    while let Some(first) = rest.first() {
        let (name, entries, after) = match rest {
            [TokenTree::Ident(name), colon, TokenTree::Group(list), after @ ..]
                if rust::is_punct(colon, ':') && list.delimiter() == Delimiter::Bracket =>
            {
                (name, list.stream(), after)
            }
            [TokenTree::Ident(name), colon, after @ ..]
                if rust::is_punct(colon, ':') && name == "cx" && context_length(after) > 0 =>
            {
                let (context, after) = after.split_at(context_length(after));
                (name, rust::concat(context), after)
            }
            _ => {
                let message =
                    "a section is written as `nodes: [walk, wait]`, or as `cx: World<'_> { hour, is_safe() }`";
                error = syn::Error::new_spanned(first, message).into_compile_error();
                break;
            }
        };
        sections.extend(quote!(#name: [#entries]));
        rest = &after[usize::from(after.first().is_some_and(|token| rust::is_punct(token, ',')))..];
    }
    let path = path.stream();
    quote!(#error #path! { #(#header)* { #sections } })
}

/// How many of `tokens` make a type and the braces after it. The comma after a section may be left out.
fn context_length(tokens: &[TokenTree]) -> usize {
    let entry = &tokens[..rust::first_type(tokens)];
    // Braces after `<` or `,` hold a const argument.
    let is_list = |pair: &[TokenTree]| {
        let is_argument = rust::is_punct(&pair[0], '<') || rust::is_punct(&pair[0], ',');
        matches!(&pair[1], TokenTree::Group(group) if group.delimiter() == Delimiter::Brace && !is_argument)
    };
    entry.windows(2).position(is_list).map_or(entry.len(), |at| at + 2)
}
