//! A tree's part in snapshots: its memory, its impls, and the serde derives.

mod run;

use bt_lang::ast::Key;
use bt_lang::ir::Node;
use bt_lang::spec::{Kind, Life, Slot};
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
    let Header { ty, generics, derives, .. } = unit.header;
    let derives = derives.iter().filter_map(|path| serde_derive(unit.header, path));
    if !cfg!(feature = "serde") {
        return derives.collect();
    }
    let mut bounds = Predicates::default();
    memory::key_types(unit).for_each(|ty| bounds.add(generics::saved(&ty)));
    for leaf in unit.leaves.values().map(|leaf| &leaf.shared) {
        bounds.add(quote!(#leaf: __save::Persist<__Lazy>));
    }
    let (params, where_clause) = generics::extended(generics, &[parse_quote!(__Lazy)], &bounds.list);
    let (own_params, _, own_where_clause) = generics.split_for_impl();
    let regions = unit.analysis.root.walk().filter_map(|node| run::save_and_load(unit, node));
    let keys = memory::own_keys(unit).map(|key| own_key(unit, key));
    let slots =
        unit.nodes.values().flat_map(|node| unit.spec(node).slots_of(Life::Kept).map(|slot| kept(unit, node, slot)));
    let (saves, loads): (TokenStream, TokenStream) = keys.chain(slots).collect();
    let memory = unit.local("__memory");
    let marker = unit.header.marker();
    let first_memory = deadlines::own_first_memory(unit);
    quote! {
        use __bt::snapshot as __save;

        impl #params __Shape<(#ty, __Lazy)> #where_clause { #(#regions)* }

        impl #params __save::Persist<__Lazy> for #ty #where_clause {
            fn save_state(__state: &Self::State, __sink: &mut impl __save::Sink) -> __save::Done {
                __Shape::<(Self, __Lazy)>::save0(__state, __sink)
            }

            fn load_state(__source: &mut impl __save::Source) -> __save::Done<Self::State> {
                __Shape::<(Self, __Lazy)>::load0(__save::Slot::load(__source)?, __source)
            }

            fn save_memory(#memory: &Self::Memory, __sink: &mut impl __save::Sink) -> __save::Done {
                #saves
                ::core::result::Result::Ok(())
            }

            fn load_memory(__source: &mut impl __save::Source) -> __save::Done<Self::Memory> {
                let mut #memory = #first_memory;
                #loads
                ::core::result::Result::Ok(#memory)
            }
        }

        impl #own_params __save::Parts for #ty #own_where_clause {
            #[inline]
            fn memory(&self) -> &Self::Memory { &self.memory }
            #[inline]
            fn from_parts(state: Self::State, memory: Self::Memory) -> Self { Self { state, memory, #marker } }
        }

        #(#derives)*
    }
}

/// The statements that save and load a key of the tree's own.
fn own_key(unit: &Unit<'_>, key: &Key) -> (TokenStream, TokenStream) {
    let memory = unit.local("__memory");
    let name = unit.input.name(&key.name);
    let text = key.name.as_str();
    (
        quote!(__save::Sink::name(__sink, #text); __save::Saved::<__Lazy>::save(&#memory.#name, __sink)?;),
        quote!(#memory.#name = __save::Saved::<__Lazy>::load(__source)?;),
    )
}

/// The statements that save and load a kept slot.
fn kept(unit: &Unit<'_>, node: &Node, slot: Slot) -> (TokenStream, TokenStream) {
    let place = memory::place(unit, node, slot);
    let save = quote!(__save::Slot::save(&#place, __sink)?;);
    let indices = (0..node.op.bindings().len()).map(syn::Index::from);
    let save_keys = quote!(#(__save::Sink::put(__sink, &__keys.#indices)?;)*);
    let keys = node.op.bindings().iter().map(|_| quote!(__save::Source::take(__source)?));
    let children = node.children.len();
    match slot.kind {
        Kind::Flag | Kind::Count(_) | Kind::Deadline | Kind::Beat | Kind::Key(_) => {
            (save, quote!(#place = __save::Slot::load(__source)?;))
        }
        Kind::ChildIndex => (save, quote!(#place = __save::Source::index(__source, #children)?;)),
        Kind::Timers(capacity) => (
            quote! {
                __save::Slot::save(&(::core::iter::Iterator::count(#place.pending()) as ::core::primitive::u32), __sink)?;
                for (__deadline, __keys) in #place.pending() { __save::Slot::save(__deadline, __sink)?; #save_keys }
            },
            quote!(for _ in 0..__save::Source::index(__source, #capacity + 1)? { #place.set(__save::Slot::load(__source)?, (#(#keys,)*)); }),
        ),
        Kind::Subscription => (
            quote!(__save::Slot::save(&#place.is_some(), __sink)?; if let ::core::option::Option::Some(__keys) = &#place { #save_keys }),
            quote!(if __save::Slot::load(__source)? { #place = ::core::option::Option::Some((#(#keys,)*)); }),
        ),
        Kind::User => {
            let leaf = unit.leaf(node.id);
            let persist = quote!(<#leaf as __save::Persist<__Lazy>>);
            (quote!(#persist::save_memory(&#place, __sink)?;), quote!(#place = #persist::load_memory(__source)?;))
        }
    }
}

/// `Serialize` and `Deserialize` are a snapshot at the clock's origin, so deadlines keep their times.
fn serde_derive(Header { ty, generics, written, .. }: &Header<'_>, path: &syn::Path) -> Option<TokenStream> {
    let name = path.segments.last().map(|last| last.ident.to_string()).filter(|name| name.ends_with("erialize"))?;
    if !cfg!(feature = "serde") {
        let message = format!("`{name}` for a tree needs the `serde` feature of bt-core");
        return Some(syn::Error::new_spanned(path, message).into_compile_error());
    }
    if written.deadline_unit.is_some() {
        let message =
            format!("`{name}` has no clock to read 32-bit deadlines by: use `Snapshot`, which takes the time");
        return Some(syn::Error::new_spanned(path, message).into_compile_error());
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
    Some(quote!(use #path as _; #implemented))
}
