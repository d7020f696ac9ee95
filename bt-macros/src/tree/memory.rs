//! What a tree keeps between runs: `let` keys, and its nodes' kept slots.

use bt_lang::ast::Key;
use bt_lang::ir::{Node, NodeId};
use bt_lang::spec::{Kind, Life, Slot};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::sites::{self, Kept};
use super::state::plain_slot;
use super::unit::Unit;
use crate::{generics, lints, literals};

/// One field of `__Memory`.
struct Field {
    name: Ident,
    ty: TokenStream,
    first_value: TokenStream,
    /// A clone of the field of `__from`.
    cloned: TokenStream,
}

fn field_name(node: NodeId, slot: Slot) -> Ident {
    format_ident!("__{}{}", slot.name, node)
}

/// The place that holds a kept slot of `node`.
pub(super) fn place(unit: &Unit<'_>, node: &Node, slot: Slot) -> TokenStream {
    let memory = unit.local("__memory");
    // The leaves that share a site have an array.
    let seat = unit.analysis.sharing.seats.get(&node.id);
    let name = field_name(seat.map_or(node.id, |&(first, _)| first), slot);
    let index = seat.map(|&(_, index)| index).into_iter();
    quote!(#memory.#name #([#index])*)
}

/// The place that holds `node`'s first slot, which is kept.
pub(super) fn of(unit: &Unit<'_>, node: &Node) -> TokenStream {
    place(unit, node, unit.spec(node).slots[0])
}

/// The place that holds the memory of the leaf `__which`, among those whose first is `node`.
pub(super) fn of_site(unit: &Unit<'_>, node: &Node) -> TokenStream {
    let memory = unit.local("__memory");
    let name = field_name(node.id, unit.spec(node).slots[0]);
    let which = unit.local("__which");
    quote!(#memory.#name[#which])
}

/// The keys that the tree itself stores, each with its first value.
pub(super) fn own_keys<'a>(unit: &Unit<'a>) -> impl Iterator<Item = &'a Key> {
    unit.tree.lets.iter().chain(&unit.tree.globals).filter(|key| key.value.is_some())
}

/// The type of every key that the tree stores or binds.
pub(super) fn key_types(unit: &Unit<'_>) -> impl Iterator<Item = TokenStream> {
    let bound = unit.nodes.values().flat_map(|node| node.op.bindings()).map(|binding| &binding.ty);
    own_keys(unit).map(|key| &key.ty).chain(bound).map(|ty| unit.input.rust(ty))
}

/// A constant: the first memory of a user's node or a subtree.
fn first_of_leaf(unit: &Unit<'_>, leaf: &TokenStream) -> TokenStream {
    match unit.deadline_unit() {
        None => quote!(<#leaf as __bt::leaf::NodeType>::MEMORY),
        Some(each) => quote!(const { __bt::deadlines::first_memory::<#leaf, #each>() }),
    }
}

fn slot_field(unit: &Unit<'_>, node: &Node, slot: Slot) -> Field {
    let name = field_name(node.id, slot);
    let keys = node.op.bindings().iter().map(|binding| unit.input.rust(&binding.ty));
    let mut cloned = quote!(::core::clone::Clone::clone(&__from.#name));
    let (ty, first_value) = match slot.kind {
        Kind::Timers(capacity) => {
            let deadline = plain_slot(unit, Slot { kind: Kind::Deadline, ..slot }).0;
            (quote!(__bt::detached::Timers<(#(#keys,)*), #capacity, #deadline>), quote!(__bt::detached::Timers::NONE))
        }
        Kind::Subscription => (quote!(::core::option::Option<(#(#keys,)*)>), quote!(::core::option::Option::None)),
        Kind::User => {
            let leaf = unit.leaf(node.id);
            let count = unit.analysis.sharing.groups[&node.id].len();
            let leaf_type = quote!(<#leaf as __bt::leaf::NodeType>);
            cloned = quote!(__bt::leaf::duplicate_all::<#leaf, #count>(&__from.#name));
            let first_value = first_of_leaf(unit, leaf);
            (quote!([#leaf_type::Memory; #count]), quote!([#first_value; #count]))
        }
        _ => {
            cloned = quote!(__from.#name);
            plain_slot(unit, slot)
        }
    };
    Field { name, ty, first_value, cloned }
}

fn slot_fields(unit: &Unit<'_>, node: &Node) -> impl Iterator<Item = Field> {
    let is_first = unit.analysis.sharing.seats.get(&node.id).is_none_or(|&(_, index)| index == 0);
    unit.spec(node).slots_of(Life::Kept).filter(move |_| is_first).map(move |slot| slot_field(unit, node, slot))
}

/// The last good values of `node`'s arguments. They are no slots: a compact snapshot leaves them out.
fn kept_fields(unit: &Unit<'_>, node: &Node) -> impl Iterator<Item = Field> {
    let all = (0..node.op.args().len()).filter_map(|index| sites::kept(unit, node, index));
    all.map(|Kept { field: name, keep, .. }| Field {
        ty: quote!(#keep::Slot),
        first_value: quote!(#keep::EMPTY),
        cloned: quote!(__from.#name),
        name,
    })
}

fn key_field(unit: &Unit<'_>, key: &Key) -> Option<Field> {
    let name = unit.input.name(&key.name);
    let ty = unit.input.rust(&key.ty);
    let first_value = literals::constant(unit.input.rust(key.value.as_ref()?), &ty);
    Some(Field { cloned: quote!(::core::clone::Clone::clone(&__from.#name)), name, ty, first_value })
}

/// Statements that reset the memory of `node`'s descendants.
pub(super) fn forget_below(unit: &Unit<'_>, node: &Node) -> TokenStream {
    let forget = |node: &Node, slot: Slot| {
        let place = place(unit, node, slot);
        let leaf = unit.leaves.get(&node.id).map(|leaf| &leaf.alias);
        let value = leaf.map_or_else(|| slot_field(unit, node, slot).first_value, |leaf| first_of_leaf(unit, leaf));
        quote!(#place = #value;)
    };
    let mut statements = TokenStream::new();
    for descendant in node.walk().skip(1) {
        for slot in unit.spec(descendant).slots_of(Life::Kept) {
            statements.extend(forget(descendant, slot));
        }
    }
    statements
}

/// `__Memory`'s fields between braces, each with one `part` of it.
fn listed(unit: &Unit<'_>, part: fn(Field) -> TokenStream, marker: &TokenStream) -> TokenStream {
    let mut fields = TokenStream::new();
    let mut add = |field: Field| {
        let name = lints::hidden_name(&field.name);
        let part = part(field);
        fields.extend(quote!(#name: #part,));
    };
    for field in own_keys(unit).filter_map(|key| key_field(unit, key)) {
        add(field);
    }
    for node in unit.nodes.values() {
        for field in slot_fields(unit, node).chain(kept_fields(unit, node)) {
            add(field);
        }
    }
    let marker = unit.header.is_generic().then(|| quote!(__marker: #marker));
    quote!({ #fields #marker })
}

pub(super) fn declare(unit: &Unit<'_>) -> TokenStream {
    let (params, _, where_clause) = unit.header.generics.split_for_impl();
    let fields = listed(unit, |field| field.ty, &generics::phantom(&unit.header.generics));
    quote!(pub struct __Memory #params #where_clause #fields)
}

pub(super) fn first_value(unit: &Unit<'_>) -> TokenStream {
    let fields = listed(unit, |field| field.first_value, &quote!(::core::marker::PhantomData));
    quote!(__Memory #fields)
}

/// A clone of `__from`.
pub(super) fn cloned(unit: &Unit<'_>) -> TokenStream {
    let fields = listed(unit, |field| field.cloned, &quote!(::core::marker::PhantomData));
    quote!(__Memory #fields)
}
