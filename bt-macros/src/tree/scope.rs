//! The keys that a node's ancestors bind. Every generated function takes those of its node as parameters, after the
//! ports of a tree that also has a blackboard.

use bt_lang::ir::{Node, NodeId};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::header::Header;
use super::unit::Unit;
use super::{ports_and_board, state};

pub(super) struct Scope<'a> {
    pub unit: &'a Unit<'a>,
    /// Each key, as the node that binds it and its place among that node's keys.
    keys: Vec<(NodeId, usize)>,
    /// The parameters of a function here, but for the probe.
    pub params: TokenStream,
    /// The arguments for those.
    pub args: TokenStream,
}

impl<'a> Scope<'a> {
    pub fn outermost(unit: &'a Unit<'a>) -> Self {
        Self::with_keys(unit, Vec::new())
    }

    /// The scope of `node`'s children.
    pub fn inside(&self, node: &Node) -> Self {
        let mut keys = self.keys.clone();
        for index in 0..node.op.bindings().len() {
            keys.push((node.id, index));
        }
        Self::with_keys(self.unit, keys)
    }

    fn with_keys(unit: &'a Unit<'a>, keys: Vec<(NodeId, usize)>) -> Self {
        let Header { board_ty, context_ty, generics, .. } = unit.header;
        let generic_args = generics.split_for_impl().1;
        let memory = unit.local("__memory");
        let board = unit.local("__board");
        let cx = unit.local("__cx");
        let mut names = Vec::new();
        let mut types = Vec::new();
        if unit.header.written.has_ports_and_board() {
            names.push(unit.local(ports_and_board::PORTS));
            types.push(ports_and_board::ports_type(unit.header));
        }
        for &(node, index) in &keys {
            names.push(unit.bound_key(node, index));
            types.push(unit.bound_type(node, index));
        }
        // Several keys are passed as one tuple. Clippy counts the parameters even of a macro's functions.
        let (key_params, key_args) = match names.len() > 1 {
            true => (quote!((#(#names,)*): (#(&mut #types,)*),), quote!((#(&mut *#names,)*),)),
            false => (quote!(#(#names: &mut #types,)*), quote!(#(#names,)*)),
        };
        let params =
            quote!(#memory: &mut __Memory #generic_args, #board: &mut #board_ty, #cx: &mut #context_ty, #key_params);
        Self { unit, keys, params, args: quote!(#memory, #board, #cx, #key_args) }
    }

    /// The head of the function `verb` of the node `id`. It takes `first`, the scope's parameters and the probe.
    pub fn signature(&self, verb: &str, id: NodeId, first: &TokenStream) -> TokenStream {
        let name = format_ident!("{verb}{id}");
        let params = &self.params;
        let probe = self.unit.probe();
        quote!(fn #name<__P: __Probe>(#first, #params #probe: &mut __P))
    }

    /// As [`Self::signature`], for a function that takes the state of the region `id` and a `__request`.
    pub fn walk_signature(&self, verb: &str, id: NodeId) -> TokenStream {
        let name = format_ident!("{verb}{id}");
        let ty = state::ty(self.unit, id);
        let params = &self.params;
        let probe = self.unit.probe();
        quote!(fn #name<'__e, __P: __Probe, __R: __Request<'__e>>(__state: &mut #ty, __request: &mut __R, #params #probe: &mut __P))
    }

    /// A call that halts the region at `root`, whose state is `state`.
    pub fn halt(&self, root: NodeId, state: &TokenStream) -> TokenStream {
        self.call("walk", root, &quote!(#state, &mut __Halt))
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

    /// As [`Self::call`], with another probe.
    pub fn call_with(&self, verb: &str, id: NodeId, first: &TokenStream, probe: &TokenStream) -> TokenStream {
        let name = format_ident!("{verb}{id}");
        let args = &self.args;
        quote!(Self::#name(#first, #args #probe))
    }
}
