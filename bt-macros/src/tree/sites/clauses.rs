//! The site of `Check(a && b && c)`, which tells the probe of the clause that is false.

use bt_lang::clauses;
use bt_lang::ir::{KeyRef, Node, Operand};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::Site;
use crate::lints;
use crate::tree::header::Board;
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::tree::unit::Unit;

fn of(unit: &Unit<'_>, node: &Node) -> Option<Vec<Operand>> {
    let clauses = clauses::of(node);
    // A tree that does not know its keys' types refuses the expression as a whole.
    let names_board = clauses.iter().flat_map(|clause| &clause.keys).any(|&(_, key)| key == KeyRef::Board);
    let is_refused = names_board && unit.header.board == Board::Any;
    (!clauses.is_empty() && !is_refused).then_some(clauses)
}

/// If `node` has clauses, declares its site and gives the call.
pub(super) fn site(scope: &Scope<'_>, out: &mut Output, node: &Node) -> Option<TokenStream> {
    let clauses = of(scope.unit, node)?;
    let listener = scope.unit.local("__listener");
    let extra = Some(("__listener", quote!(&mut __P)));
    let call =
        Site { name: "data", extra, returns: quote!(::core::primitive::bool) }.emit(scope, out, node, |access| {
            let id = node.id;
            let tests = clauses.iter().map(|clause| {
                let value = access.read(clause);
                let text = clause.expr.to_string();
                let test = quote_spanned!(lints::hidden(access.span(clause))=> (#value));
                quote!({ if __P::IS_OBSERVER { __clause = #text; } #test })
            });
            // Without an observer, the optimiser is given the plain expression.
            quote! {
                let mut __clause = "";
                let __holds: ::core::primitive::bool = #(#tests)&&*;
                if __P::IS_OBSERVER && !__holds { __Probe::false_clause(#listener, #id, __clause) }
                __holds
            }
        });
    let probe = scope.unit.probe();
    Some(quote!({ let __listener = &mut *#probe; #call }))
}

/// The last argument of `node`'s site, if it takes one, for a call that observers do not hear of.
pub(super) fn nobody(unit: &Unit<'_>, node: &Node) -> Option<TokenStream> {
    of(unit, node).map(|_| quote!(&mut ()))
}
