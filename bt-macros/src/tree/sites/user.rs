//! The calls of users' nodes and subtrees.

use bt_lang::ir::{Node, Op};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use super::access::Access;
use super::declare::position;
use crate::rust;
use crate::tree::header::Board;
use crate::tree::machine::{LeafType, Machine};

impl Machine<'_> {
    /// The call of one hook: `__call` on the state `__own`.
    fn call_hook(&mut self, node: &Node) -> TokenStream {
        let LeafType { alias, shared, first_use: span } = self.leaves[&node.id].clone();
        let (header, memory) = (self.header, self.memory_of(node));
        let (board_ty, context) = (rust::placed(&header.board_ty, span), rust::placed(&header.context_ty, span));
        let is_subtree = matches!(node.op, Op::Subtree(_));
        let runs = match is_subtree {
            true => quote_spanned!(span=> __bt::leaf::Machine<#board_ty, #context>),
            false => quote_spanned!(span=> __bt::leaf::Run<#context>),
        };
        if header.written.context.is_none() || header.is_generic() || (is_subtree && header.board == Board::Any) {
            // Naming the context keeps rustc from judging the bound while it looks `tick` up, which it words badly.
            self.bounds.add(quote_spanned!(span=> __bt::check::Checked<#context, #shared>: #runs));
        }
        let leaf = rust::respan(alias.clone(), span);
        // A node that is a type parameter can be checked only once it is known.
        let is_parameter = header.generics.type_params().any(|param| param.ident == alias.to_string());
        let (position, must_be_condition) = (position(node), node.must_be_condition);
        let check = is_parameter.then(|| quote!(const { __bt::check::node(<#leaf as __bt::leaf::Leaf>::INFO, &[], #position, #must_be_condition, "") };));
        let Op::User { args, .. } = &node.op else {
            return quote_spanned!(span=> #check <#leaf as #runs>::call(__call, __own, &mut #memory, __board, __cx, __probe));
        };
        Access::around(self, node, |access| {
            if let Some(arg) = args.first().filter(|_| is_parameter) {
                let error = bt_lang::Error::new(
                    arg.value.expr.span(),
                    format!("`{}` is a type parameter, so its ports are unknown", node.name),
                );
                access.refuse(error.help("let the node that is passed for it take its own arguments, in a tree"));
            }
            // Inputs go first, so that a key can be copied in and written by the same node.
            let (written, read): (Vec<_>, Vec<_>) = args.iter().enumerate().partition(|(_, arg)| arg.written);
            let bindings: TokenStream =
                read.into_iter().chain(written).map(|(index, arg)| access.bind(node, &alias, index, arg)).collect();
            let probe = &access.machine.env.probe;
            let wrote = access.writes_board.then(|| quote!(__bt::probe::Probe::wrote(#probe);));
            quote_spanned! {span=>
                #check
                #wrote
                let mut __ports = <#leaf as __bt::leaf::Leaf>::ports();
                #bindings
                <#leaf as #runs>::call(__call, __ports, __own, &mut #memory, __cx, __probe)
            }
        })
    }

    pub fn leaf_site(&mut self, node: &Node) {
        let (hook, leaf, id) = (self.call_hook(node), &self.leaves[&node.id].alias, node.id);
        let (name, params, inline) = (format_ident!("leaf{id}"), self.params(), rust::inline_in_release());
        let (call, own, probe) = (self.local("__call"), self.local("__own"), &self.env.probe);
        self.functions.extend(quote! {
            #inline
            fn #name<__P: __bt::probe::Probe>(__phase: __bt::leaf::Phase<'_, '_, #leaf>, #params #probe: &mut __P) -> __core::Status {
                __bt::leaf::drive(__phase, #id, #probe, #inline |#call, #own, #probe| { #hook })
            }
        });
    }

    /// An expression that takes a leaf through a `Phase`.
    pub fn drive(&self, node: &Node, phase: &TokenStream) -> TokenStream {
        let (name, args, probe) = (format_ident!("leaf{}", node.id), self.args(), &self.env.probe);
        quote!(Self::#name(__bt::leaf::Phase::#phase, #args #probe))
    }

    pub fn leaf_guard(&self, node: &Node) -> TokenStream {
        let (name, args, probe) = (format_ident!("leaf{}", node.id), self.args(), &self.env.probe);
        quote!((Self::#name(__bt::leaf::Phase::Guard, #args &mut #probe.unobserved()) == __core::Status::Success))
    }

    pub fn control_site(&mut self, node: &Node) {
        let (hook, leaf) = (self.call_hook(node), &self.leaves[&node.id].alias);
        let (name, params, inline) = (format_ident!("hook{}", node.id), self.params(), rust::inline_in_release());
        let (call, own, probe) = (self.local("__call"), self.local("__own"), &self.env.probe);
        self.functions.extend(quote! {
            #inline
            fn #name<__P: __bt::probe::Probe>(
                #call: __bt::leaf::Call<'_, '_>, #own: &mut <#leaf as __bt::leaf::Leaf>::State, #params #probe: &mut __P,
            ) -> __core::Step {
                #hook
            }
        });
    }

    /// An expression that makes a `Call` of a decorator or composite whose state is `__own`.
    pub fn hook(&self, node: &Node, call: &TokenStream) -> TokenStream {
        let (name, args, probe) = (format_ident!("hook{}", node.id), self.args(), &self.env.probe);
        quote!(Self::#name(__bt::leaf::Call::#call, __own, #args &mut #probe.unobserved()))
    }
}
