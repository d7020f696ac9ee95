//! A node's part in snapshots.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Generics;

use super::fields::{Fields, Stored};
use crate::{ports, rust};

pub(super) fn persist(node: &TokenStream, generics: &Generics, Fields { state, memory, .. }: &Fields) -> TokenStream {
    let all = || state.iter().chain(memory);
    // The `for` makes rustc skip the impl, rather than reject it, when a field cannot be saved.
    let saved: Vec<_> = all().map(|Stored { ty, .. }| quote!(for<'__x> #ty: __save::Saved)).collect();
    let (params, where_clause) = ports::extended(generics, &[], &saved);
    let labels = all().map(|field| rust::plain(&field.name));
    let [state, memory] = [state, memory].map(|fields| fields.iter().map(|field| &field.name).collect::<Vec<_>>());
    let (ok, marker) = (quote!(::core::result::Result::Ok), quote!(__marker: ::core::marker::PhantomData));
    quote! {
        use __bt::snapshot as __save;

        impl #params __save::Persist for #node #where_clause {
            fn save_state(__from: &Self::State, __sink: &mut impl __save::Sink) -> __save::Done {
                #(__save::Sink::put(__sink, &__from.#state)?;)*
                #ok(())
            }

            fn load_state(__source: &mut impl __save::Source) -> __save::Done<Self::State> {
                #ok(__State { #(#state: __save::Source::take(__source)?,)* #marker })
            }

            fn save_memory(__from: &Self::Memory, __sink: &mut impl __save::Sink) -> __save::Done {
                #(__save::Sink::name(__sink, #labels);)*
                #(__save::Sink::put(__sink, &__from.#memory)?;)*
                #ok(())
            }

            fn load_memory(__source: &mut impl __save::Source) -> __save::Done<Self::Memory> {
                #ok(__Memory { #(#memory: __save::Source::take(__source)?,)* #marker })
            }
        }
    }
}
