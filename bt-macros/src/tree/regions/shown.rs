//! Tells an observer of the values inside a tree: scores, `let` keys and the keys of a `With`.
//!
//! Each call stands behind a constant, so that without an observer not even a key's `Debug` is compiled.

use bt_lang::ir::Node;
use proc_macro2::TokenStream;
use quote::quote;

use crate::rust;
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::tree::state;
use crate::tree::unit::Unit;

/// An expression: `score`, which is that of `arm`.
pub(super) fn score(unit: &Unit<'_>, arm: &Node, score: &TokenStream) -> TokenStream {
    let probe = unit.probe();
    let id = arm.id;
    quote!({ let __score = #score; if __P::IS_OBSERVER { #probe.arm_score(#id, __score); } __score })
}

/// A statement, for where the keys of the `With` `node` are bound.
pub(super) fn with_keys(unit: &Unit<'_>, node: &Node) -> TokenStream {
    let probe = unit.probe();
    let id = node.id;
    let calls = node.op.bindings().iter().enumerate().map(|(index, binding)| {
        let name = binding.name.as_str();
        let key = unit.bound_key(id, index);
        quote!(#probe.with_key(#id, #name, __bt::probe::Shown(&*#key).debug());)
    });
    quote!(if __P::IS_OBSERVER { #(#calls)* })
}

/// The root's `tick`, followed by the tree's `let` keys if it has any.
pub(super) fn then_let_keys(scope: &Scope<'_>, out: &mut Output, tick: TokenStream) -> TokenStream {
    let unit = scope.unit;
    let probe = unit.probe();
    let memory = unit.local("__memory");
    let calls = unit.tree.lets.iter().filter(|key| key.value.is_some()).map(|key| {
        let name = key.name.as_str();
        let field = unit.input.name(&key.name);
        quote!(#probe.let_key(#name, __bt::probe::Shown(&#memory.#field).debug());)
    });
    let calls = rust::concat(calls);
    if calls.is_empty() {
        return tick;
    }
    // A function of its own catches the root's `return`s.
    let state = state::ty(unit, 0);
    let head = scope.signature("root", 0, &quote!(__state: &mut #state));
    out.functions.extend(quote!(#[inline] #head -> __Status { #tick }));
    let call = scope.call("root", 0, &quote!(__state));
    quote!(let __status = #call; if __P::IS_OBSERVER { #calls } __status)
}
