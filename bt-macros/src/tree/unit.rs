//! One tree, with all that is settled before its code is emitted. Emitting only reads it.

use bt_lang::ir::{self, Node, NodeId};
use bt_lang::spec::Spec;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use super::analysis::Analysis;
use super::header::Header;
use crate::input::Input;
use crate::sorted_map::SortedMap;

pub(super) struct Unit<'a> {
    pub header: &'a Header<'a>,
    pub tree: &'a ir::Tree,
    /// The nodes of [`Analysis::root`]. The written ones are in source order.
    pub nodes: SortedMap<NodeId, &'a Node>,
    pub input: &'a Input,
    pub analysis: &'a Analysis,
    /// The type of each user's node.
    pub leaves: SortedMap<NodeId, LeafType>,
}

#[derive(Clone)]
pub(super) struct LeafType {
    pub alias: TokenStream,
    /// The same type, named so that it is equal in text for all the nodes that have it.
    pub shared: TokenStream,
    /// Where that type was first named. Errors about it all point there, so rustc shows one.
    pub first_use: Span,
    /// The first node with the same type, ports and position, whose checks stand for this one's.
    pub checked_as: NodeId,
}

impl Unit<'_> {
    pub fn spec(&self, node: &Node) -> &Spec {
        &self.analysis.specs[&node.id]
    }

    /// The type of the user's node `id`.
    pub fn leaf(&self, id: NodeId) -> &TokenStream {
        &self.leaves[&id].alias
    }

    /// The type of a key that `node` binds.
    pub fn bound_type(&self, node: NodeId, index: usize) -> TokenStream {
        self.input.rust(&self.nodes[&node].op.bindings()[index].ty)
    }

    /// The variable that holds a key that `node` binds.
    pub fn bound_key(&self, node: NodeId, index: usize) -> Ident {
        self.local(&format!("__with{node}_{index}"))
    }

    /// A local variable that code with the user's spans can name.
    pub fn local(&self, name: &str) -> Ident {
        Ident::new(name, self.input.hygiene())
    }

    pub fn probe(&self) -> Ident {
        self.local("__probe")
    }

    /// A statement that makes `call` of the probe, unless `node` is one that observers do not hear of.
    fn tell(&self, node: &Node, call: impl FnOnce(NodeId) -> TokenStream) -> TokenStream {
        let probe = self.probe();
        let call = call(node.id);
        if node.id < self.analysis.node_count { quote!(#probe.#call;) } else { TokenStream::new() }
    }

    pub fn tell_enter(&self, node: &Node) -> TokenStream {
        self.tell(node, |id| quote!(enter(#id)))
    }

    pub fn tell_result(&self, node: &Node, status: &TokenStream) -> TokenStream {
        self.tell(node, |id| quote!(result(#id, #status)))
    }

    pub fn tell_halt(&self, node: &Node) -> TokenStream {
        self.tell(node, |id| quote!(halt(#id)))
    }

    pub fn tell_report(&self, node: &Node, report: &TokenStream) -> TokenStream {
        self.tell(node, |id| quote!(report(#id, __core::inspect::Report::#report)))
    }
}
