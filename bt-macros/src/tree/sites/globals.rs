//! Gives a site its global keys, each as a `&mut` in a variable.
//!
//! The context lends them. So a site that needs the context too, as every user's node does, works on clones.

use bt_lang::ast::Key;
use bt_lang::ir::{KeyRef, Operand};
use bt_lang::token::Kind;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

use super::abilities;
use super::keys::key_trait;
use crate::rust;
use crate::sorted_map::SortedMap;
use crate::tree::output::{Helper, Output};
use crate::tree::unit::Unit;

/// The global keys that one site names, by their index.
#[derive(Default)]
pub(super) struct Globals(SortedMap<usize, Use>);

#[derive(Clone, Copy, Default)]
struct Use {
    is_written: bool,
    /// Whether it stands in an expression that calls a function, a method or a macro.
    meets_a_call: bool,
}

/// The statements around a site's body.
#[derive(Default)]
pub(super) struct Around {
    pub before: TokenStream,
    pub after: TokenStream,
}

fn may_call(operand: &Operand) -> bool {
    operand.expr.0.windows(2).any(|pair| pair[1].is("(") || (pair[0].is("!") && pair[1].kind == Kind::Open))
}

fn variable(index: usize, span: Span) -> Ident {
    format_ident!("__global{index}", span = span)
}

impl Globals {
    /// Notes which keys meet a call in `operand`.
    pub fn note_calls(&mut self, operand: &Operand) {
        let is_call = may_call(operand);
        for &(_, key) in &operand.keys {
            if let KeyRef::Global(index) = key {
                self.0.get_or_insert(index, Use::default()).meets_a_call |= is_call;
            }
        }
    }

    /// Notes that the site names a key, and gives the key's variable at `span`.
    pub fn name(&mut self, index: usize, is_written: bool, span: Span) -> Ident {
        self.0.get_or_insert(index, Use::default()).is_written |= is_written;
        variable(index, span)
    }

    /// The keys that `body` can borrow where they are.
    fn lendable(&self, unit: &Unit<'_>, body: &TokenStream) -> Vec<usize> {
        let needs = |name| rust::mentions(body, &unit.local(name));
        if self.0.is_empty() || needs("__cx") {
            return Vec::new();
        }
        let is_always_shared = |index: &usize| unit.tree.globals[*index].value.is_none();
        let always_shared: Vec<usize> = self.0.keys().copied().filter(is_always_shared).collect();
        if !always_shared.is_empty() || needs("__memory") {
            return always_shared;
        }
        // A key with a first value is looked up by name, which borrows the whole of both its possible homes.
        self.0.keys().copied().take(1).collect()
    }

    pub fn around(&self, unit: &Unit<'_>, out: &mut Output, body: &TokenStream) -> Around {
        let mut around = Around::default();
        let lent = self.lendable(unit, body);
        for &(index, used) in self.0.entries().iter().filter(|(index, _)| !lent.contains(index)) {
            let variable = variable(index, unit.input.hygiene());
            let clone = format_ident!("__clone{index}");
            let global = borrow_one(unit, out, &unit.tree.globals[index]);
            around.before.extend(quote! {
                let mut #clone = ::core::clone::Clone::clone(&*#global);
                let #variable = &mut #clone;
            });
            around.after.extend(used.is_written.then(|| quote!(*#global = #clone;)));
        }
        let lent_keys: Vec<_> = lent.iter().map(|&index| &unit.tree.globals[index]).collect();
        if !lent.is_empty() {
            let variables = lent.iter().map(|&index| variable(index, unit.input.hygiene()));
            let borrow = borrow(unit, out, &lent_keys);
            around.before.extend(quote!(let (#(#variables,)*) = #borrow;));
        }
        for index in lent.into_iter().filter(|index| self.0[index].meets_a_call && !self.0[index].is_written) {
            let variable = variable(index, unit.input.hygiene());
            let clone = format_ident!("__clone{index}");
            around.before.extend(quote! {
                let mut #clone = ::core::option::Option::None;
                let #variable = { use __bt::globals::LendClone as _; __bt::globals::Lender(#variable).lend(&mut #clone) };
            });
        }
        around
    }
}

/// An expression: `&mut` a global key.
fn borrow_one(unit: &Unit<'_>, out: &mut Output, key: &Key) -> TokenStream {
    let tuple = borrow(unit, out, &[key]);
    quote!(#tuple.0)
}

/// An expression: a tuple of `&mut` each of these global keys. One that has a first value must be alone.
fn borrow(unit: &Unit<'_>, out: &mut Output, keys: &[&Key]) -> TokenStream {
    let position = |key: &&Key| unit.tree.globals.iter().position(|other| std::ptr::eq(*key, other));
    let positions: Vec<String> = keys.iter().filter_map(position).map(|position| position.to_string()).collect();
    let function = format_ident!("globals{}", positions.join("_"));
    let first = keys[0];
    let memory = first.value.is_some().then(|| unit.local("__memory"));
    let memory = memory.as_slice();
    let cx = unit.local("__cx");
    if out.helpers.insert(Helper::Global(function.to_string())) {
        let text = first.name.as_str();
        let span = unit.input.at(first.name.span);
        let (board_ty, board) = abilities::globals(unit, out, &format!("global {text}"), first.name.span);
        let body = if let [memory] = memory {
            let name = unit.input.name(&first.name);
            quote!((__bt::keys::find(#board, #text).unwrap_or(&mut #memory.#name),))
        } else {
            let takes = keys.iter().map(|key| take(unit, out, key, &board_ty));
            let slots = unit.local("__slots");
            let split = quote_spanned!(span=> __bt::keys::Split::split(#board));
            quote!(let #slots = &mut #split; (#(#takes,)*))
        };
        let types = keys.iter().map(|key| unit.input.rust(&key.ty));
        let args = unit.header.generics.split_for_impl().1;
        let context = &unit.header.context_ty;
        out.functions.extend(quote! {
            #[inline(always)]
            fn #function<'__g>(#(#memory: &'__g mut __Memory #args,)* #cx: &'__g mut #context) -> (#(&'__g mut #types,)*) { #body }
        });
    }
    quote!(Self::#function(#(#memory,)* #cx))
}

/// An expression that takes `key` from the `__slots` of the global blackboard.
fn take(unit: &Unit<'_>, out: &mut Output, key: &Key, board_ty: &TokenStream) -> TokenStream {
    let ty = unit.input.rust(&key.ty);
    let span = unit.input.at(key.name.span);
    let has = key_trait(unit, out, key.name.as_str(), key.name.span, true);
    let exactly = quote_spanned!(span=> __bt::data::Exactly<#ty>);
    if unit.header.has_open_context() {
        out.bounds.add(quote_spanned!(span=> #board_ty: #has));
        out.bounds.add(quote_spanned!(span=> <#board_ty as #has>::Type: #exactly + 'static));
    }
    quote_spanned!(span=> <_ as #exactly>::exactly_mut(<#board_ty as #has>::take(__slots).into_mut()))
}
