//! Gives a site its global keys, each as a `&mut` in a variable.
//!
//! The context lends them. So a site that needs the context too, as every user's node does, works on clones.

use std::collections::BTreeMap;

use bt_lang::ir::{KeyRef, Operand};
use bt_lang::token::Kind;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use super::keys;
use crate::rust;
use crate::tree::output::Output;
use crate::tree::unit::Unit;

/// The global keys that one site names, by their index.
#[derive(Default)]
pub(super) struct Globals(BTreeMap<usize, Use>);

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

fn variable(unit: &Unit<'_>, index: usize) -> Ident {
    unit.local(&format!("__global{index}"))
}

impl Globals {
    /// Notes which keys meet a call in `operand`.
    pub fn note_calls(&mut self, operand: &Operand) {
        let is_call = may_call(operand);
        for &(_, key) in &operand.keys {
            if let KeyRef::Global(index) = key {
                self.0.entry(index).or_default().meets_a_call |= is_call;
            }
        }
    }

    /// Notes that the site names a key, and gives the key's variable at `span`.
    pub fn name(&mut self, index: usize, is_written: bool, span: Span) -> Ident {
        self.0.entry(index).or_default().is_written |= is_written;
        format_ident!("__global{index}", span = span)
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
        for (&index, used) in self.0.iter().filter(|(index, _)| !lent.contains(index)) {
            let variable = variable(unit, index);
            let clone = format_ident!("__clone{index}");
            let global = keys::global(unit, out, &unit.tree.globals[index]);
            around.before.extend(quote! {
                let mut #clone = ::core::clone::Clone::clone(&*#global);
                let #variable = &mut #clone;
            });
            around.after.extend(used.is_written.then(|| quote!(*#global = #clone;)));
        }
        let lent_keys: Vec<_> = lent.iter().map(|&index| &unit.tree.globals[index]).collect();
        if !lent.is_empty() {
            let variables = lent.iter().map(|&index| variable(unit, index));
            let borrow = keys::globals(unit, out, &lent_keys);
            around.before.extend(quote!(let (#(#variables,)*) = #borrow;));
        }
        for index in lent.into_iter().filter(|index| self.0[index].meets_a_call && !self.0[index].is_written) {
            let variable = variable(unit, index);
            let clone = format_ident!("__clone{index}");
            around.before.extend(quote! {
                let mut #clone = ::core::option::Option::None;
                let #variable = { use __bt::globals::LendClone as _; __bt::globals::Lender(#variable).lend(&mut #clone) };
            });
        }
        around
    }
}
