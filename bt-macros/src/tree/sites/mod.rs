//! Sites: a small function for each place where the user's tokens or keys are needed.
//!
//! Each of the user's tokens is emitted once, here, so that a mistake in it gives one error. The
//! regions only call these functions, which the optimiser inlines.

mod abilities;
mod access;
mod bind;
mod data;
mod declare;
mod keys;
mod typed;
mod user;
mod values;

use bt_lang::ir::Node;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::machine::Machine;
use crate::rust;
use access::Access;

impl<'a> Machine<'a> {
    /// Declares the site `name` of `node`, and gives the expression that calls it.
    ///
    /// `extra` are more parameters, by name and type. The call takes them from variables of those names.
    fn site(
        &mut self,
        node: &Node,
        name: &str,
        extra: &[(&str, TokenStream)],
        returns: &TokenStream,
        body: impl FnOnce(&mut Access<'_, 'a>) -> TokenStream,
    ) -> TokenStream {
        let body = Access::around(self, node, |access| {
            let body = body(access);
            access.machine.made.extend(access.writes_board.then(|| format!("writer {name}{}", node.id)));
            body
        });
        let (function, params, inline) = (format_ident!("{name}{}", node.id), self.params(), rust::inline_in_release());
        let (names, types) = (extra.iter().map(|(name, _)| self.local(name)), extra.iter().map(|(_, ty)| ty));
        let declaration = quote!(#inline fn #function(#params #(#names: #types),*) -> #returns { #body });
        self.functions.extend(declaration);
        self.call_site(node, name, extra)
    }

    /// Calls a site, and tells the probe if it writes a key of the blackboard. One that answers `false` has not.
    fn call_site(&self, node: &Node, name: &str, extra: &[(&str, TokenStream)]) -> TokenStream {
        let (function, probe) = (format_ident!("{name}{}", node.id), &self.env.probe);
        let (args, names) = (self.args(), extra.iter().map(|(name, _)| format_ident!("{name}")));
        let call = quote!(Self::#function(#args #(#names),*));
        match self.made.contains(&format!("writer {function}")) {
            true => quote!(__bt::probe::Answer::tell(#call, #probe)),
            false => call,
        }
    }
}
