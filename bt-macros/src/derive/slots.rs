//! `#[derive(Slots)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{DeriveInput, Field};

use super::Mistakes;
use super::fields::named_fields;
use super::options::Options;
use crate::input::type_text;
use crate::types::name_and_arguments;
use crate::{lints, rust};

/// A field that holds the futures of `action`.
struct Slot<'a> {
    field: &'a Ident,
    action: TokenStream,
}

pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut mistakes = Mistakes::default();
    let options = Options::read(&input.attrs, &["crate"], &mut mistakes);
    let fields = mistakes.keep(named_fields(&input, "Slots")).unwrap_or_default();
    let slots = slots(&fields, &mut mistakes);

    let name = &input.ident;
    let (params, args, where_clause) = input.generics.split_for_impl();
    let names = slots.iter().map(|slot| slot.field);
    let has_slots = slots.iter().map(|Slot { field, action }| {
        quote! {
            impl #params __core::task::HasSlot<#action> for #name #args #where_clause {
                #[inline(always)]
                fn __slot(&mut self) -> __bt::leaf::slot::Slot<'_, #action> {
                    __core::task::HasSlot::<#action>::__slot(&mut self.#field)
                }
            }
        }
    });
    let items = lints::hidden_lifetimes(quote! {
        impl #params __core::task::Slots for #name #args #where_clause {
            #[inline]
            fn __visit_ledgers(&mut self, __visit: &mut dyn ::core::ops::FnMut(&mut __bt::leaf::slot::Ledger)) {
                #(__core::task::Slots::__visit_ledgers(&mut self.#names, __visit);)*
            }
        }
        #(#has_slots)*
    });
    let impls = rust::scoped(&options.core(), &options.allowed, &items);
    let mistakes = mistakes.0;
    quote!(#mistakes #impls)
}

fn slots<'a>(fields: &[&'a Field], mistakes: &mut Mistakes) -> Vec<Slot<'a>> {
    let mut slots: Vec<Slot<'a>> = Vec::new();
    for field in fields {
        let options = Options::read(&field.attrs, &["skip"], mistakes);
        let (name, arguments) = name_and_arguments(&field.ty).unwrap_or_default();
        let ("Stack" | "Heap", [action], Some(field), None) =
            (name.as_str(), &arguments[..], &field.ident, options.get("skip"))
        else {
            continue;
        };
        let action = action.to_token_stream();
        let shown = type_text(&action);
        match slots.iter().find(|earlier| type_text(&earlier.action) == shown) {
            Some(Slot { field: earlier, .. }) => {
                mistakes.add(
                    action,
                    format!("`{shown}` already has the slot `{earlier}`\nhelp: in a `Heap`, its runs overlap"),
                );
            }
            None => slots.push(Slot { field, action }),
        }
    }
    slots
}
