//! The literals that trees allow and Rust does not: durations, and integers for floats.

use bt_lang::literal::Literal as Value;
use proc_macro2::{Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use crate::host::blame;
use crate::lints;
use crate::rust::{concat, flatten, is_punct, regroup};

/// `tokens` with each duration literal turned into a `Duration`.
pub(crate) fn with_durations(tokens: TokenStream) -> TokenStream {
    let convert = |token: TokenTree| match &token {
        TokenTree::Group(group) => regroup(group, with_durations(group.stream())).into(),
        TokenTree::Literal(literal) => match Value::parse(&literal.to_string()) {
            Ok(Value::Duration(micros)) => {
                quote_spanned!(blame(literal.span())=> ::core::time::Duration::from_micros(#micros))
            }
            _ => token.into_token_stream(),
        },
        _ => token.into(),
    };
    concat(tokens.into_iter().map(convert))
}

/// A lone integer literal as the two arguments of `FromInteger::literal`.
pub(crate) fn integer_both_ways(value: i128, span: Span) -> TokenStream {
    let (integer, float) = integer_and_float(value, span);
    quote_spanned!(span=> #integer, #float)
}

pub(crate) fn integer_and_float(value: i128, span: Span) -> (TokenStream, TokenStream) {
    let sign = (value < 0).then(|| quote_spanned!(span=> -));
    let mut int = Literal::u128_unsuffixed(value.unsigned_abs());
    let mut float = Literal::f64_unsuffixed(value.unsigned_abs() as f64);
    int.set_span(span);
    float.set_span(span);
    (quote!(#sign #int), quote!(#sign #float))
}

/// A lone integer literal, as a value of the type `ty`.
pub(crate) fn integer_as(value: i128, ty: &TokenStream, span: Span) -> TokenStream {
    let both = integer_both_ways(value, span);
    quote_spanned!(span=> <__Asker as __bt::rule::FromInteger<#ty>>::literal(#both))
}

/// A lone integer literal, as a value of whatever type rustc infers for it.
pub(crate) fn any_number(value: i128, span: Span) -> TokenStream {
    integer_as(value, &quote_spanned!(span=> _), span)
}

/// `value`, as a constant of the type `ty`.
pub(crate) fn constant(value: TokenStream, ty: &TokenStream) -> TokenStream {
    let tokens = flatten(value.clone());
    let signs = tokens.iter().take_while(|token| is_punct(token, '-')).count();
    let is_float = matches!(ty.to_string().as_str(), "f32" | "f64");
    let is_integer = |number: &Literal| matches!(Value::parse(&number.to_string()), Ok(Value::Int(_, "")));
    match &tokens[signs..] {
        [TokenTree::Literal(number)] if is_float && is_integer(number) => {
            quote_spanned!(lints::hidden(number.span())=> (#value as ::core::primitive::i128 as #ty))
        }
        _ => with_durations(value),
    }
}

/// As [`constant`], but a value of another type gives the same one error wherever this is used.
pub(crate) fn typed_constant(value: TokenStream, ty: &TokenStream) -> TokenStream {
    let value = constant(value, ty);
    quote!({ let __constant: #ty = #value; __constant })
}
