//! Small questions about Rust tokens, and the wrapper around all generated code.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote, quote_spanned};
use syn::{GenericParam, Lifetime, parse_quote};

use crate::lints;

/// The most tokens of a tree that syn is given at once, as it recurses.
pub(crate) const MAX_PARSED_TOKENS: usize = 400;

/// Puts generated items in a scope where `__core` is `bt-core` and `__bt` its hidden module.
///
/// It allows no lint but those that the user has [`allowed`](lints::allowed).
pub(crate) fn scoped(core: &TokenStream, allowed: &TokenStream, items: &TokenStream) -> TokenStream {
    let in_editor = lints::allowed_in_editor();
    quote! {
        #allowed
        #in_editor
        const _: () = {
            use #core::{self as __core, __private as __bt};
            #items
        };
    }
}

/// For glue that must vanish in a release build, but would bloat a debug build's stack frames.
pub(crate) fn inline_in_release() -> TokenStream {
    quote!(#[cfg_attr(not(debug_assertions), inline(always))])
}

/// All the `parts` in turn. `collect` does the same, but each use of it has rustc compile some fifty functions.
pub(crate) fn concat(parts: impl IntoIterator<Item: ToTokens>) -> TokenStream {
    let mut all = TokenStream::new();
    all.append_all(parts);
    all
}

/// The top-level tokens, looking through the invisible groups that `macro_rules!` makes.
pub(crate) fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let mut flat = Vec::new();
    for token in tokens {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::None => flat.extend(flatten(group.stream())),
            other => flat.push(other),
        }
    }
    flat
}

pub(crate) fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

/// `tokens` with each lifetime, named without its quote, replaced by what `rename` gives.
pub(crate) fn map_lifetimes(tokens: TokenStream, rename: &mut dyn FnMut(&Ident) -> Option<Ident>) -> TokenStream {
    let mut after_quote = false;
    let mut map = |token: TokenTree| {
        let is_lifetime = std::mem::replace(&mut after_quote, is_punct(&token, '\''));
        match token {
            TokenTree::Ident(name) if is_lifetime => rename(&name).unwrap_or(name).into(),
            TokenTree::Group(group) => regroup(&group, map_lifetimes(group.stream(), rename)),
            other => other,
        }
    };
    concat(tokens.into_iter().map(&mut map))
}

/// `ty` with what `fresh` gives for each `'_`, and after each `&` that has no lifetime.
///
/// Those of a `fn(..)` or a `Fn(..)` are its own, and stay as they are.
pub(crate) fn fill_lifetimes(ty: TokenStream, fresh: &mut dyn FnMut() -> Lifetime) -> TokenStream {
    let tokens = flatten(ty);
    let mut filled = TokenStream::new();
    let mut rest = tokens.as_slice();
    let is_call = |name: &Ident| ["fn", "Fn", "FnMut", "FnOnce"].iter().any(|word| name == word);
    loop {
        let length = match rest {
            [] => return filled,
            [quote, TokenTree::Ident(name), ..] if is_punct(quote, '\'') && name == "_" => {
                fresh().to_tokens(&mut filled);
                2
            }
            [and, next, ..] if is_punct(and, '&') && !is_punct(next, '\'') => {
                filled.extend(quote_spanned!(and.span()=> &));
                fresh().to_tokens(&mut filled);
                1
            }
            [TokenTree::Ident(name), TokenTree::Group(_), after @ ..] if is_call(name) => {
                let returns = matches!(after, [minus, _, ..] if is_punct(minus, '-'));
                let length = if returns { 4 + first_type(&after[2..]) } else { 2 };
                filled.append_all(&rest[..length]);
                length
            }
            [TokenTree::Group(group), ..] => {
                filled.append(regroup(group, fill_lifetimes(group.stream(), fresh)));
                1
            }
            [other, ..] => {
                other.to_tokens(&mut filled);
                1
            }
        };
        rest = &rest[length..];
    }
}

/// How many of `tokens` make the type that they start with.
pub(crate) fn first_type(tokens: &[TokenTree]) -> usize {
    let mut angles = 0;
    let ends = |(index, token): (usize, &TokenTree)| {
        let is_arrow = index > 0 && is_punct(&tokens[index - 1], '-');
        angles += i32::from(is_punct(token, '<')) - i32::from(is_punct(token, '>') && !is_arrow);
        angles < 0 || (angles == 0 && (is_punct(token, ',') || is_punct(token, ';')))
    };
    tokens.iter().enumerate().position(ends).unwrap_or(tokens.len())
}

/// Declares one more lifetime in `params`.
pub(crate) fn new_lifetime(params: &mut Vec<GenericParam>) -> Lifetime {
    let lifetime = Lifetime::new(&format!("'__l{}", params.len()), Span::call_site());
    params.push(parse_quote!(#lifetime));
    lifetime
}

/// Whether a type names any lifetime but `'static`.
pub(crate) fn has_lifetime(ty: &TokenStream) -> bool {
    let mut found = false;
    map_lifetimes(ty.clone(), &mut |name| {
        found |= name != "static";
        None
    });
    found
}

/// Whether `name` occurs in `tokens`.
pub(crate) fn mentions(tokens: &TokenStream, name: &Ident) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *name,
        TokenTree::Group(group) => mentions(&group.stream(), name),
        _ => false,
    })
}

/// Generated `tokens`, all placed at `span` for error messages. For a user's type, see [`placed`].
pub(crate) fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let place = |mut token: TokenTree| {
        if let TokenTree::Group(group) = &token {
            token = regroup(group, respan(group.stream(), span));
        }
        let generated = !matches!(&token, TokenTree::Ident(name) if name == "$crate" || name == "self");
        token.set_span(if generated { span } else { token.span().located_at(span) });
        token
    };
    concat(tokens.into_iter().map(place))
}

/// A user's type, placed at `span` for errors in its bounds. An error in the type itself stays where it is written.
pub(crate) fn placed(ty: &TokenStream, span: Span) -> TokenStream {
    quote_spanned!(span=> __bt::check::Placed<#ty>)
}

pub(crate) fn regroup(like: &Group, stream: TokenStream) -> TokenTree {
    let mut group = Group::new(like.delimiter(), stream);
    group.set_span(like.span());
    group.into()
}

/// The name without a raw prefix.
pub(crate) fn plain(name: &Ident) -> String {
    name.to_string().trim_start_matches("r#").into()
}

pub(crate) fn fnv_1a(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// `text` for `on_unimplemented`, where braces are placeholders.
pub(crate) fn literal_braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}
