//! Writes a tree's memory to a snapshot, and reads it back.

use bt_lang::ast::Key;
use bt_lang::ir::Node;
use bt_lang::spec::{Kind, Life, Slot};
use proc_macro2::TokenStream;
use quote::quote;

use crate::tree::memory;
use crate::tree::sites::{self, Kept};
use crate::tree::unit::Unit;

/// The statements that save, and those that load.
type Statements = (TokenStream, TokenStream);

pub(super) fn save_and_load(unit: &Unit<'_>) -> Statements {
    let keys = memory::own_keys(unit).map(|key| own_key(unit, key));
    let nodes = unit.nodes.values().flat_map(|node| {
        let slots = unit.spec(node).slots_of(Life::Kept).map(|slot| kept_slot(unit, node, slot));
        let kept = (0..node.op.args().len()).filter_map(|index| sites::kept(unit, node, index));
        slots.chain(kept.map(|kept| last_value(unit, kept)))
    });
    keys.chain(nodes).collect()
}

fn own_key(unit: &Unit<'_>, key: &Key) -> Statements {
    let memory = unit.local("__memory");
    let field = unit.input.name(&key.name);
    let ty = unit.input.rust(&key.ty);
    let name = key.name.as_str();
    (
        quote! {
            <#ty as __save::Saved<__Lazy>>::declare(#name, __sink);
            __save::Saved::<__Lazy>::save(&#memory.#field, #name, __sink)?;
        },
        quote!(__save::Saved::<__Lazy>::recall(&mut #memory.#field, #name, __source)?;),
    )
}

fn kept_slot(unit: &Unit<'_>, node: &Node, slot: Slot) -> Statements {
    let id = node.id;
    let name = slot.name;
    let place = memory::place(unit, node, slot);
    let indices = (0..node.op.bindings().len()).map(syn::Index::from);
    let key_names: Vec<_> = node.op.bindings().iter().map(|binding| binding.name.as_str()).collect();
    let save_keys = quote!(#(__save::Saved::<__Lazy>::save(&__keys.#indices, #key_names, __sink)?;)*);
    let load_keys = quote!((#(__save::Saved::<__Lazy>::load(#key_names, __source)?,)*));
    let save = quote!(__save::Slot::save(&#place, #name, __sink)?;);
    let (save, load) = match slot.kind {
        Kind::Flag | Kind::Deadline | Kind::Beat | Kind::Key(_) => {
            (save, quote!(#place = __save::Slot::load(#name, __source)?;))
        }
        Kind::Count(max) => (save, quote!(#place = __save::count(#name, #max, __source)?;)),
        // It follows the running child, so it is loaded even where the node has no memory.
        Kind::ChildIndex => {
            let children = node.children.len();
            return (quote!(__sink.memory(#id); #save), quote!(#place = __source.cursor(#id, #children)?;));
        }
        Kind::Timers(capacity) => (
            quote! {
                __save::Slot::save(&(::core::iter::Iterator::count(#place.pending()) as ::core::primitive::u32), #name, __sink)?;
                for (__deadline, __keys) in #place.pending() { __save::Slot::save(__deadline, "deadline", __sink)?; #save_keys }
            },
            quote! {
                for _ in 0..__save::pending(#name, #capacity, __source)? {
                    #place.set(__save::Slot::load("deadline", __source)?, #load_keys);
                }
            },
        ),
        Kind::Subscription => (
            quote! {
                __save::Slot::save(&#place.is_some(), #name, __sink)?;
                if let ::core::option::Option::Some(__keys) = &#place { #save_keys }
            },
            quote!(if __save::Slot::load(#name, __source)? { #place = ::core::option::Option::Some(#load_keys); }),
        ),
        Kind::User => {
            let leaf = unit.leaf(id);
            let persist = quote!(<#leaf as __save::Persist<__Lazy>>);
            return (
                quote!(__sink.memory(#id); #persist::save_memory(&#place, __sink)?;),
                quote!(if __source.has_memory(#id) { #persist::load_memory(&mut #place, __source)?; }),
            );
        }
    };
    (quote!(__sink.memory(#id); #save), quote!(if __source.has_slot(#id, #name) { #load }))
}

/// For an argument that can fail. It follows its node's memory.
fn last_value(unit: &Unit<'_>, Kept { field, port, .. }: Kept) -> Statements {
    let memory = unit.local("__memory");
    let port = quote!(<#port as __save::last_values::Numbered>::NUMBER);
    let last = quote!(__save::last_values::Last);
    (
        quote!({ use __save::last_values::AnyLast as _; #last(&#memory.#field).save(#port, __sink)?; }),
        quote!({
            use __save::last_values::AnyLast as _;
            #last(&mut #memory.#field).revive(__source.note(#port));
            #last(&mut #memory.#field).or_default();
        }),
    )
}
