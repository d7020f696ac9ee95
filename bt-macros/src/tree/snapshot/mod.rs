//! A tree's impls for snapshots, and the serde derives.

mod kept;
mod run;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse_quote;
use syn::spanned::Spanned;

use super::header::Header;
use super::output::Predicates;
use super::unit::Unit;
use super::{deadlines, memory};
use crate::generics;

pub(super) fn impls(unit: &Unit<'_>) -> TokenStream {
    let refusals = unit.header.serde_refusals();
    let persist = persist(unit);
    let derives = unit.header.serde_derives().map(|(path, name)| serde_derive(unit.header, path, &name));
    quote!(__bt::if_serde! { { #persist #(#derives)* } else { #refusals } })
}

fn persist(unit: &Unit<'_>) -> TokenStream {
    let Header { ty, generics, .. } = unit.header;
    let mut bounds = Predicates::default();
    memory::key_types(unit).for_each(|ty| bounds.add(generics::saved(&ty)));
    for leaf in unit.leaves.values().map(|leaf| &leaf.shared) {
        bounds.add(quote!(#leaf: __save::Persist<__Lazy>));
    }
    let (params, where_clause) = generics::extended(generics, &[parse_quote!(__Lazy)], &bounds.list);
    let (own_params, _, own_where_clause) = generics.split_for_impl();
    let regions = unit.analysis.root.walk().filter_map(|node| run::save_and_load(unit, node));
    let (saves, loads) = kept::save_and_load(unit);
    let memory = unit.local("__memory");
    let marker = unit.header.marker();
    let first_memory = deadlines::own_first_memory(unit);
    let outline = quote!(<Self as __bt::compiled::Compiled>::OWN_OUTLINE);
    quote! {
        use __bt::snapshot as __save;

        impl #params __Shape<(#ty, __Lazy)> #where_clause { #(#regions)* }

        impl #params __save::Persist<__Lazy> for #ty #where_clause {
            fn save_state(__state: &Self::State, __sink: &mut impl __save::Sink) -> __save::Done {
                let __outer = __sink.enter(#outline)?;
                __Shape::<(Self, __Lazy)>::save0(__state, __sink)?;
                __sink.leave(__outer);
                ::core::result::Result::Ok(())
            }

            fn load_state(__source: &mut impl __save::Source) -> __save::Done<Self::State> {
                let __outer = __source.enter(#outline)?;
                let __state = __Shape::<(Self, __Lazy)>::load0(__source.running_child(true)?, __source)?;
                __source.leave(__outer);
                ::core::result::Result::Ok(__state)
            }

            fn save_memory(#memory: &Self::Memory, __sink: &mut impl __save::Sink) -> __save::Done {
                let __outer = __sink.enter(#outline)?;
                #saves
                __sink.leave(__outer);
                ::core::result::Result::Ok(())
            }

            fn load_memory(#memory: &mut Self::Memory, __source: &mut impl __save::Source) -> __save::Done {
                let __outer = __source.enter(#outline)?;
                #loads
                __source.leave(__outer);
                ::core::result::Result::Ok(())
            }
        }

        impl #own_params __save::Parts for #ty #own_where_clause {
            #[inline]
            fn memory(&self) -> &Self::Memory { &self.memory }
            #[inline]
            fn first_memory() -> Self::Memory { #first_memory }
            #[inline]
            fn from_parts(state: Self::State, memory: Self::Memory) -> Self { Self { state, memory, #marker } }
        }
    }
}

/// `Serialize` and `Deserialize` are a snapshot at the clock's origin, so deadlines keep their times.
fn serde_derive(Header { ty, generics, written, .. }: &Header<'_>, path: &syn::Path, name: &str) -> TokenStream {
    if written.deadline_unit.is_some() {
        let message =
            format!("`{name}` has no clock to read 32-bit deadlines by: use `Snapshot`, which takes the time");
        return syn::Error::new_spanned(path, message).into_compile_error();
    }
    let can_be_saved = [quote_spanned!(path.span()=> Self: __save::SaveTree)];
    let implemented = if name == "Serialize" {
        let (params, where_clause) = generics::extended(generics, &[], &can_be_saved);
        quote! {
            impl #params __save::serde::Serialize for #ty #where_clause {
                fn serialize<__S: __save::serde::Serializer>(&self, to: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                    __save::serde::Serialize::serialize(&__core::snapshot::Snapshot::snapshot(self, __core::Timestamp::ZERO), to)
                }
            }
        }
    } else {
        let (params, where_clause) = generics::extended(generics, &[parse_quote!('__de)], &can_be_saved);
        quote! {
            impl #params __save::serde::Deserialize<'__de> for #ty #where_clause {
                fn deserialize<__D: __save::serde::Deserializer<'__de>>(from: __D) -> ::core::result::Result<Self, __D::Error> {
                    let mut tree = Self::new();
                    __save::serde::de::DeserializeSeed::deserialize(__core::snapshot::Snapshot::restorer(&mut tree, __core::Timestamp::ZERO), from)?;
                    ::core::result::Result::Ok(tree)
                }
            }
        }
    };
    // Naming it keeps the user's import of it in use.
    quote!(use #path as _; #implemented)
}
