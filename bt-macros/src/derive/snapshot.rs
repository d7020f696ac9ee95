//! A node's part in snapshots.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Generics;

use super::fields::{Fields, Stored};
use crate::{generics, rust};

pub(super) fn persist(node: &TokenStream, generics: &Generics, Fields { state, memory, .. }: &Fields) -> TokenStream {
    let all = || state.iter().chain(memory);
    let saved: Vec<_> = all().map(|Stored { ty, .. }| generics::saved(ty)).collect();
    let (params, where_clause) = generics::extended(generics, &[syn::parse_quote!(__Lazy)], &saved);
    let types = all().map(|field| &field.ty);
    let all_names = all().map(|field| rust::plain(&field.name));
    let names = |fields: &[Stored]| -> Vec<String> { fields.iter().map(|field| rust::plain(&field.name)).collect() };
    let idents = |fields: &[Stored]| -> Vec<Ident> { fields.iter().map(|field| field.name.clone()).collect() };
    let state_names = names(state);
    let memory_names = names(memory);
    let state = idents(state);
    let memory = idents(memory);
    let ok = quote!(::core::result::Result::Ok);
    let marker = quote!(__marker: ::core::marker::PhantomData);
    let items = quote! {
        use __bt::snapshot as __save;

        impl #params __save::Persist<__Lazy> for #node #where_clause {
            fn save_state(__from: &Self::State, __sink: &mut impl __save::Sink) -> __save::Done {
                #(__save::Saved::<__Lazy>::save(&__from.#state, #state_names, __sink)?;)*
                #ok(())
            }

            fn load_state(__source: &mut impl __save::Source) -> __save::Done<Self::State> {
                #ok(__State { #(#state: __save::Saved::<__Lazy>::load(#state_names, __source)?,)* #marker })
            }

            fn save_memory(__from: &Self::Memory, __sink: &mut impl __save::Sink) -> __save::Done {
                #(<#types as __save::Saved<__Lazy>>::declare(#all_names, __sink);)*
                #(__save::Saved::<__Lazy>::save(&__from.#memory, #memory_names, __sink)?;)*
                #ok(())
            }

            fn load_memory(__into: &mut Self::Memory, __source: &mut impl __save::Source) -> __save::Done {
                #(__save::Saved::<__Lazy>::recall(&mut __into.#memory, #memory_names, __source)?;)*
                #ok(())
            }
        }
    };
    quote!(__bt::if_serde! { { #items } else {} })
}
