//! The keys that a node's ancestors bind. Every generated function takes those of its node as parameters.

use bt_lang::ir::{Node, NodeId};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::header::Header;
use super::unit::Unit;

pub(super) struct Scope<'a> {
    pub unit: &'a Unit<'a>,
    /// Each key's node, and which of that node's bindings it is.
    keys: Vec<(NodeId, usize)>,
}

impl<'a> Scope<'a> {
    pub fn outermost(unit: &'a Unit<'a>) -> Self {
        Self { unit, keys: Vec::new() }
    }

    /// The scope of `node`'s children.
    pub fn inside(&self, node: &Node) -> Self {
        let own = (0..node.op.bindings().len()).map(|index| (node.id, index));
        Self { unit: self.unit, keys: self.keys.iter().copied().chain(own).collect() }
    }

    /// The parameters of a function here, but for the probe.
    pub fn params(&self) -> TokenStream {
        let Header { board_ty, context_ty, generics, .. } = self.unit.header;
        let args = generics.split_for_impl().1;
        let own = [quote!(__Memory #args), board_ty.clone(), context_ty.clone()];
        let types = own.into_iter().chain(self.keys.iter().map(|&(node, index)| self.unit.bound_type(node, index)));
        self.names().zip(types).map(|(name, ty)| quote!(#name: &mut #ty,)).collect()
    }

    /// The arguments for [`Self::params`].
    pub fn args(&self) -> TokenStream {
        self.names().map(|name| quote!(#name,)).collect()
    }

    fn names(&self) -> impl Iterator<Item = proc_macro2::Ident> {
        let own = ["__memory", "__board", "__cx"].map(|name| self.unit.local(name));
        own.into_iter().chain(self.keys.iter().map(|&(node, index)| self.unit.bound_key(node, index)))
    }

    /// The head of the function `verb` of the node `id`. It takes `first`, the scope's parameters and the probe.
    pub fn signature(&self, verb: &str, id: NodeId, first: &TokenStream) -> TokenStream {
        let name = format_ident!("{verb}{id}");
        let params = self.params();
        let probe = self.unit.probe();
        quote!(fn #name<__P: __bt::probe::Probe>(#first, #params #probe: &mut __P))
    }

    /// A call of a function that has such a [`signature`](Self::signature).
    pub fn call(&self, verb: &str, id: NodeId, first: &TokenStream) -> TokenStream {
        self.call_with(verb, id, first, &self.unit.probe().into_token_stream())
    }

    /// As [`Self::call`], but observers hear nothing of it.
    pub fn call_unobserved(&self, verb: &str, id: NodeId, first: &TokenStream) -> TokenStream {
        let probe = self.unit.probe();
        self.call_with(verb, id, first, &quote!(&mut #probe.unobserved()))
    }

    fn call_with(&self, verb: &str, id: NodeId, first: &TokenStream, probe: &TokenStream) -> TokenStream {
        let name = format_ident!("{verb}{id}");
        let args = self.args();
        quote!(Self::#name(#first, #args #probe))
    }
}
