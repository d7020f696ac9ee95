//! A node's part in snapshots.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Generics;

use super::fields::{Fields, Stored};
use crate::{generics, rust};

pub(super) fn persist(node: &TokenStream, generics: &Generics, Fields { state, memory, .. }: &Fields) -> TokenStream {
    let all = || state.iter().chain(memory);
    let saved: Vec<_> = all().map(|Stored { ty, .. }| generics::saved(ty)).collect();
    let (params, where_clause) = generics::extended(generics, &[syn::parse_quote!(__Lazy)], &saved);
    let labels = all().map(|field| rust::plain(&field.name));
    let [state, memory] = [state, memory].map(|fields| fields.iter().map(|field| &field.name).collect::<Vec<_>>());
    let ok = quote!(::core::result::Result::Ok);
    let marker = quote!(__marker: ::core::marker::PhantomData);
    quote! {
        use __bt::snapshot as __save;

        impl #params __save::Persist<__Lazy> for #node #where_clause {
            fn save_state(__from: &Self::State, __sink: &mut impl __save::Sink) -> __save::Done {
                #(__save::Saved::<__Lazy>::save(&__from.#state, __sink)?;)*
                #ok(())
            }

            fn load_state(__source: &mut impl __save::Source) -> __save::Done<Self::State> {
                #ok(__State { #(#state: __save::Saved::<__Lazy>::load(__source)?,)* #marker })
            }

            fn save_memory(__from: &Self::Memory, __sink: &mut impl __save::Sink) -> __save::Done {
                #(__save::Sink::name(__sink, #labels);)*
                #(__save::Saved::<__Lazy>::save(&__from.#memory, __sink)?;)*
                #ok(())
            }

            fn load_memory(__source: &mut impl __save::Source) -> __save::Done<Self::Memory> {
                #ok(__Memory { #(#memory: __save::Saved::<__Lazy>::load(__source)?,)* #marker })
            }
        }
    }
}
