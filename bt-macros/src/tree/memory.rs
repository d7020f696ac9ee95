//! What a tree keeps between runs: `let` keys, and its nodes' memory.

use bt_lang::ast::Key;
use bt_lang::ir::{Detached, Node, Op, Trigger};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::machine::Machine;
use crate::{generics, rust};

/// One field of `__Memory`.
struct Field {
    name: Ident,
    ty: TokenStream,
    first_value: TokenStream,
    /// A clone of the field of `__from`.
    cloned: TokenStream,
}

fn field_name(node: &Node) -> Ident {
    format_ident!("__node{}", node.id)
}

impl Machine<'_> {
    /// The place that holds `node`'s memory.
    pub fn memory_of(&self, node: &Node) -> TokenStream {
        let (memory, name) = (&self.env.memory, field_name(node));
        quote!(#memory.#name)
    }

    fn node_field(&self, node: &Node) -> Option<Field> {
        let name = field_name(node);
        let (ty, first_value) = match node.op {
            Op::Chain { resuming: true, .. } | Op::Rotate { .. } => (quote!(::core::primitive::u8), quote!(0)),
            Op::Once { .. } => (quote!(::core::primitive::bool), quote!(false)),
            Op::Cooldown { .. } => (quote!(__core::Timestamp), quote!(__core::Timestamp::ZERO)),
            Op::Detached(Detached { ref bindings, ref trigger }) => {
                let types = bindings.iter().map(|binding| self.input.rust(&binding.ty));
                let (ty, first_value) = match trigger {
                    Trigger::Timer { slots, .. } => {
                        (quote!(__bt::detached::Timers<(#(#types,)*), #slots>), quote!(__bt::detached::Timers::NONE))
                    }
                    Trigger::Event { .. } => {
                        (quote!(::core::option::Option<(#(#types,)*)>), quote!(::core::option::Option::None))
                    }
                };
                return Some(Field {
                    cloned: quote!(::core::clone::Clone::clone(&__from.#name)),
                    name,
                    ty,
                    first_value,
                });
            }
            _ => {
                let leaf = &self.leaves.get(&node.id)?.alias;
                let cloned = quote!(<#leaf as __bt::leaf::Duplicate>::duplicate_memory(&__from.#name));
                let leaf = quote!(<#leaf as __bt::leaf::Leaf>);
                return Some(Field { name, ty: quote!(#leaf::Memory), first_value: quote!(#leaf::MEMORY), cloned });
            }
        };
        Some(Field { cloned: quote!(__from.#name), name, ty, first_value })
    }

    fn key_field(&self, key: &Key) -> Option<Field> {
        let (name, ty) = (self.input.name(&key.name), self.input.rust(&key.ty));
        let first_value = rust::constant(self.input.rust(key.value.as_ref()?), &ty);
        Some(Field { cloned: quote!(::core::clone::Clone::clone(&__from.#name)), name, ty, first_value })
    }

    /// Statements that reset the memory of `node`'s descendants.
    pub fn forget_below(&self, node: &Node) -> TokenStream {
        let memory = &self.env.memory;
        let fields = node.walk().skip(1).filter_map(|node| self.node_field(node));
        fields.map(|Field { name, first_value, .. }| quote!(#memory.#name = #first_value;)).collect()
    }

    /// Declares `__Memory`, and gives its first value and a clone of `__from`.
    pub fn declare_memory(&mut self) -> (TokenStream, TokenStream) {
        let mut fields: Vec<Field> =
            self.tree.lets.iter().chain(&self.tree.globals).filter_map(|key| self.key_field(key)).collect();
        for Field { ty, .. } in &fields {
            self.clone_bounds.add(quote!(for<'__x> #ty: ::core::clone::Clone));
        }
        for node in self.tree.root.walk().filter(|node| matches!(node.op, Op::Detached(_))) {
            if let Some(Field { ty, .. }) = self.node_field(node) {
                self.clone_bounds.add(quote!(for<'__x> #ty: ::core::clone::Clone));
            }
        }
        fields.extend(self.tree.root.walk().filter_map(|node| self.node_field(node)));
        let generics = &self.header.generics;
        let (params, _, where_clause) = generics.split_for_impl();
        let list = |part: fn(&Field) -> &TokenStream, marker: TokenStream| {
            let (names, parts) = (fields.iter().map(|field| &field.name), fields.iter().map(part));
            let marker = self.header.is_generic().then(|| quote!(__marker: #marker));
            quote!({ #(#names: #parts,)* #marker })
        };
        let declared = list(|field| &field.ty, generics::phantom(generics));
        let first = list(|field| &field.first_value, quote!(::core::marker::PhantomData));
        let cloned = list(|field| &field.cloned, quote!(::core::marker::PhantomData));
        self.items.extend(quote!(pub struct __Memory #params #where_clause #declared));
        (quote!(__Memory #first), quote!(__Memory #cloned))
    }
}
