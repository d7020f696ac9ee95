//! The generic parameters and bounds of generated items.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Generics, WherePredicate, parse_quote};

/// A type that uses every parameter of `generics`, and owns nothing.
pub(crate) fn phantom(generics: &Generics) -> TokenStream {
    let lifetimes = generics.lifetimes().map(|param| &param.lifetime);
    let types = generics.type_params().map(|param| &param.ident);
    quote!(::core::marker::PhantomData<fn() -> (#(&#lifetimes (),)* #(*const #types,)*)>)
}

/// `generics` after the lifetime `'__a`, for a struct of borrows.
pub(crate) fn borrowing(generics: &Generics) -> Generics {
    let mut borrowing = generics.clone();
    borrowing.params.insert(0, parse_quote!('__a));
    borrowing
}

/// The bounds under which a key or a field of type `ty` can be part of a snapshot.
#[cfg(feature = "serde")]
pub(crate) fn saved(ty: &TokenStream) -> TokenStream {
    let borrow = ty.to_string().contains('&').then(|| quote!(, __save::Borrow: __save::Saved<__Lazy>));
    quote!(#ty: __save::Saved<__Lazy> #borrow)
}

/// The predicates of the `where` clause, if there is one.
pub(crate) fn predicates(generics: &Generics) -> impl Iterator<Item = &WherePredicate> {
    generics.where_clause.iter().flat_map(|clause| &clause.predicates)
}

/// `generics` with more parameters and predicates.
pub(crate) fn extended(
    generics: &Generics,
    params: &[syn::GenericParam],
    predicates: &[TokenStream],
) -> (TokenStream, TokenStream) {
    let mut generics = generics.clone();
    generics.params.extend(params.iter().cloned());
    let own = self::predicates(&generics);
    (generics.split_for_impl().0.into_token_stream(), quote!(where #(#own,)* #(#predicates,)*))
}
