//! Which of a function's generic parameters are its node's, and which are inferred from the context.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericParam, Generics, TypeParamBound, WherePredicate, parse_quote};

use crate::generics::predicates;
use crate::ports::Port;
use crate::rust;

#[derive(Default)]
pub(super) struct Parameters {
    /// Those that a tree gives, as in `say::<u8>`, with the bounds that name nothing else.
    pub node: Generics,
    /// The lifetimes, and those that the context decides.
    pub inferred: Vec<GenericParam>,
    /// The other bounds.
    pub predicates: Vec<TokenStream>,
}

impl Parameters {
    /// `context` is the type of `cx`, as written. It decides no parameter that a port or `stored` names.
    pub fn split(declared: &Generics, ports: &[Port], stored: &TokenStream, context: &TokenStream) -> Self {
        let bounds = bounds(declared);
        let in_port =
            |name: &Ident| rust::mentions(stored, name) || ports.iter().any(|port| rust::mentions(&port.ty, name));
        let mut own: Vec<&Ident> = declared.params.iter().filter_map(name).collect();
        let mut inferred: Vec<&Ident> = Vec::new();
        // The context decides what it names, and so does a bound such as `C: Iterator<Item = T>` on one of those.
        let mut deciding = vec![context.clone()];
        while let Some(tokens) = deciding.pop() {
            for found in own.extract_if(.., |name| rust::mentions(&tokens, name) && !in_port(name)) {
                inferred.push(found);
                let on_it = bounds.iter().filter(|(bounded, _)| rust::mentions(bounded, found));
                deciding.extend(on_it.map(|(_, bound)| associated_types(bound)));
            }
        }
        let mut split = Self::default();
        for mut param in declared.params.iter().cloned() {
            if let GenericParam::Type(param) = &mut param {
                param.bounds = param.bounds.iter().filter(|bound| is_relaxed(bound)).cloned().collect();
                let name = &param.ident;
                if param.bounds.is_empty() && bounds_relax(declared, name) {
                    param.bounds.push(parse_quote!(?::core::marker::Sized));
                }
            }
            match name(&param).is_some_and(|name| own.contains(&name)) {
                true => split.node.params.push(param),
                false => split.inferred.push(param),
            }
        }
        for (bounded, bound) in bounds {
            let predicate = quote!(#bounded: #bound);
            let mut names_lifetime = false;
            rust::map_lifetimes(predicate.clone(), &mut |name| {
                names_lifetime |= declared.lifetimes().any(|param| param.lifetime.ident == *name);
                None
            });
            let names_any = |names: &[&Ident]| names.iter().any(|name| rust::mentions(&predicate, name));
            match syn::parse2(predicate.clone()) {
                Ok(parsed) if names_any(&own) && !names_any(&inferred) && !names_lifetime => {
                    split.node.make_where_clause().predicates.push(parsed);
                }
                _ => split.predicates.push(predicate),
            }
        }
        split
    }
}

/// The name of a type or const parameter.
pub(super) fn name(param: &GenericParam) -> Option<&Ident> {
    match param {
        GenericParam::Lifetime(_) => None,
        GenericParam::Type(param) => Some(&param.ident),
        GenericParam::Const(param) => Some(&param.ident),
    }
}

/// Whether it is `?Sized`, which can stand only where its parameter is declared.
fn is_relaxed(bound: &TypeParamBound) -> bool {
    bound.to_token_stream().into_iter().next().is_some_and(|first| rust::is_punct(&first, '?'))
}

/// Whether the `where` clause has `name: ?Sized`.
fn bounds_relax(generics: &Generics, name: &Ident) -> bool {
    predicates(generics).any(|predicate| match predicate {
        WherePredicate::Type(predicate) => {
            *name == predicate.bounded_ty.to_token_stream().to_string() && predicate.bounds.iter().any(is_relaxed)
        }
        _ => false,
    })
}

/// Each bound of a type parameter or in the `where` clause, but for `?Sized`, after what it is a bound on.
fn bounds(generics: &Generics) -> Vec<(TokenStream, TokenStream)> {
    let mut all = Vec::new();
    let mut add = |bounded: TokenStream, bounds: Vec<&TypeParamBound>| {
        let bounds = bounds.into_iter().filter(|bound| !is_relaxed(bound));
        all.extend(bounds.map(|bound| (bounded.clone(), bound.to_token_stream())));
    };
    generics.type_params().for_each(|param| add(param.ident.to_token_stream(), param.bounds.iter().collect()));
    let mut outlives = Vec::new();
    for predicate in predicates(generics) {
        match predicate {
            WherePredicate::Type(syn::PredicateType { lifetimes, bounded_ty, bounds, .. }) => {
                add(quote!(#lifetimes #bounded_ty), bounds.iter().collect());
            }
            WherePredicate::Lifetime(syn::PredicateLifetime { lifetime, bounds, .. }) => {
                outlives.push((lifetime.to_token_stream(), bounds.to_token_stream()));
            }
            _ => {}
        }
    }
    all.append(&mut outlives);
    all
}

/// The part of a bound from its first `=` or `->`.
fn associated_types(bound: &TokenStream) -> TokenStream {
    let is_before = |token: &TokenTree| !rust::is_punct(token, '=') && !rust::is_punct(token, '-');
    rust::concat(bound.clone().into_iter().skip_while(is_before))
}
