//! Sites: a small function for each place where the user's tokens or keys are needed.
//!
//! Each of the user's tokens is emitted once, here, so that a mistake in it gives one error. The
//! regions only call these functions, which the optimiser inlines.

mod abilities;
mod access;
mod bind;
mod checked;
mod clauses;
mod data;
mod declare;
mod globals;
mod hidden_writes;
mod kept;
mod keys;
mod typed;
mod user;
mod values;

use bt_lang::ir::Node;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::output::Output;
use super::scope::Scope;
use crate::rust;
pub(super) use abilities::{declare_abilities, log, now, random_bits};
use access::Access;
pub(super) use data::{holds, instant};
pub(super) use declare::declare_leaves;
pub(super) use kept::{Kept, checked_micros, kept};
pub(super) use user::{control, drive, leaf};
pub(super) use values::{EachSites, bind_keys, count, each, hears, hears_named, micros, number, pick};

/// A site's name within its node, and its type.
struct Site<'a> {
    name: &'a str,
    /// One more parameter, by name and type. The call takes it from a variable of that name.
    extra: Option<(&'a str, TokenStream)>,
    returns: TokenStream,
}

impl<'a> Site<'a> {
    fn new(name: &'a str, returns: TokenStream) -> Self {
        Self { name, extra: None, returns }
    }

    /// Declares it for `node`, and gives the expression that calls it.
    fn emit(
        self,
        scope: &Scope<'_>,
        out: &mut Output,
        node: &Node,
        body: impl FnOnce(&mut Access<'_>) -> TokenStream,
    ) -> TokenStream {
        let mut access = Access::new(scope, out);
        let body = body(&mut access);
        self.declare(scope, node, access, &body)
    }

    /// The rest of [`Self::emit`], which is not generic and so is compiled once.
    fn declare(self, scope: &Scope<'_>, node: &Node, mut access: Access<'_>, body: &TokenStream) -> TokenStream {
        let writes_board = access.writes_board;
        let may_hide_write = access.may_hide_write;
        access.moved = self.extra.as_ref().map(|(name, _)| scope.unit.local(name));
        let body = access.finish(node, body);
        let function = format_ident!("{}{}", self.name, node.id);
        let inline = rust::inline_in_release();
        let params = &scope.params;
        let extra = self.extra.iter().map(|(name, _)| scope.unit.local(name));
        let extra_type = self.extra.iter().map(|(_, ty)| ty);
        let takes_probe = self.extra.iter().any(|(_, ty)| rust::mentions(ty, &format_ident!("__P")));
        let generics = takes_probe.then(|| quote!(<__P: __Probe>));
        let answer = &self.returns;
        let returns = if may_hide_write { quote!((#answer, ::core::primitive::bool)) } else { answer.clone() };
        access
            .out
            .functions
            .extend(quote!(#inline fn #function #generics(#params #(#extra: #extra_type)*) -> #returns { #body }));
        let args = &scope.args;
        let extra = self.extra.map(|(name, _)| format_ident!("{name}"));
        let call = quote!(Self::#function(#args #extra));
        let probe = scope.unit.probe();
        let call = if may_hide_write { quote!(__bt::hidden_writes::tell(#call, #probe)) } else { call };
        // The probe hears of the write, unless the site answers `false` and so has not made it.
        if writes_board { quote!(__bt::probe::Answer::tell(#call, #probe)) } else { call }
    }
}
