//! How a tree is cloned.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::analysis::{Field, Region};
use super::output::Predicates;
use super::unit::Unit;
use super::{memory, state};
use crate::generics;

/// The impl of `Duplicate`. The `for` makes rustc skip it, rather than reject it, if some part is not `Clone`.
pub(super) fn duplicate(unit: &Unit<'_>) -> TokenStream {
    let mut bounds = Predicates::default();
    for leaf in unit.leaves.values().map(|leaf| &leaf.shared) {
        bounds.add(quote!(for<'__x> #leaf: __bt::leaf::Duplicate));
    }
    for ty in memory::key_types(unit) {
        bounds.add(quote!(for<'__x> #ty: ::core::clone::Clone));
    }
    let (params, where_clause) = generics::extended(&unit.header.generics, &[], &bounds.list);
    let ty = &unit.header.ty;
    let regions = unit.analysis.large_regions().map(|region| function(unit, region));
    let memory = memory::cloned(unit);
    quote! {
        impl #params __Shape<#ty> #where_clause { #(#regions)* }

        impl #params __bt::leaf::Duplicate for #ty #where_clause {
            #[inline]
            fn duplicate_state(__from: &Self::State) -> Self::State { __Shape::<Self>::duplicate0(__from) }
            #[inline]
            fn duplicate_memory(__from: &Self::Memory) -> Self::Memory { #memory }
        }
    }
}

fn function(unit: &Unit<'_>, region: &Region) -> TokenStream {
    let name = format_ident!("duplicate{}", region.root);
    let ty = state::ty(unit, region.root);
    let clone = clone_of(unit, region, &quote!(__from));
    quote!(#[inline] fn #name(__from: &#ty) -> #ty { #clone })
}

/// An expression that clones `region`, whose state is behind the reference `from`.
fn clone_of(unit: &Unit<'_>, region: &Region, from: &TokenStream) -> TokenStream {
    let cloned = |field| {
        let name = state::field_name(unit, field);
        match field {
            Field::Counter(..) | Field::Value(_) | Field::Evidence(_) => quote!(*#name),
            Field::Key(..) => quote!(::core::clone::Clone::clone(#name)),
            Field::Leaf(_) => quote!(__RunningLeaf::duplicate(#name)),
            Field::Control(node) => {
                let control = unit.leaf(node);
                quote!(<#control as __bt::leaf::Duplicate>::duplicate_state(#name))
            }
            Field::Child(_, root) if unit.analysis.is_small(root) => {
                clone_of(unit, &unit.analysis.regions[&root], &name)
            }
            Field::Child(_, root) => {
                let duplicate = format_ident!("duplicate{root}");
                quote!(Self::#duplicate(#name))
            }
        }
    };
    let patterns = region.variants.iter().map(|variant| state::whole(unit, variant));
    let values = region.variants.iter().map(|variant| state::with_fields(unit, variant, &cloned));
    let idle = state::idle(unit, region.root);
    quote!(match #from { #(#patterns => #values,)* _ => #idle })
}
