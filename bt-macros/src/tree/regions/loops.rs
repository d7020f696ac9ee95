//! Loops of a flat region.
//!
//! Labelled blocks jump only forwards, so each loop has a variant for "between rounds". A round
//! that starts in the same tick stores it and dispatches again.

use bt_lang::ir::{Loop, Node, Operand, Outcome, Pace};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::blocks::Label;
use super::flat::{Arms, Exits, Flat};
use crate::tree::machine::{narrowest, running};

impl Flat<'_, '_> {
    pub(super) fn rounds(&mut self, node: &Node, rule: &Loop, own: Exits) {
        let (round, again) = (self.tick.label(), self.tick.label());
        let (count_down, stop_if_spent) = self.limit(node, rule, own);
        let begun_now = format_ident!("begun{}", node.id);
        let (before_round, after_round) = match rule.pace {
            Pace::AfterResume => (stop_if_spent, TokenStream::new()),
            Pace::EachTick | Pace::Burst => (TokenStream::new(), stop_if_spent),
        };
        let between = self.between_rounds(node, &before_round, round, own);
        self.tick.place(round);
        if rule.pace == Pace::AfterResume {
            self.locals.extend(quote!(let mut #begun_now = false;));
            self.tick.add(quote!(#begun_now = true;));
        }
        let exits = Exits { success: again, failure: again, ..own };
        self.node(&node.children[0], rule.until.map_or(exits, |(last, result)| exits.but(last, own.on(result))));
        let running = running();
        self.redispatches |= rule.pace != Pace::EachTick;
        let next = match rule.pace {
            Pace::EachTick => quote!(return #running;),
            Pace::Burst => quote!(continue 'dispatch;),
            Pace::AfterResume => quote!(if #begun_now { return #running } continue 'dispatch;),
        };
        self.tick.place(again);
        self.tick.add(quote!(#count_down #after_round #between #next));
    }

    /// Reads the count on entry. Gives the statements that use up a round, and that end the loop if none is left.
    fn limit(&mut self, node: &Node, rule: &Loop, own: Exits) -> (TokenStream, TokenStream) {
        let Some((count, result)) = &rule.limit else { return Default::default() };
        let (ty, value) = match count.expr.integer() {
            Some(count) => {
                let count = count.clamp(0, u32::MAX.into()) as usize;
                let literal = Literal::usize_unsuffixed(count);
                (narrowest(count), quote!(#literal))
            }
            None => (quote!(::core::primitive::u32), self.machine.count(node, count)),
        };
        let (left, spent) = (self.counter(node, "left", ty), self.tick.jump(own.on(*result)));
        let none = if rule.pace == Pace::AfterResume { quote!(#left = 1;) } else { spent.clone() };
        self.tick.add(quote!(#left = #value; if #left == 0 { #none }));
        (quote!(#left = #left.wrapping_sub(1);), quote!(if #left == 0 { #spent }))
    }

    /// Declares the variant, which runs `check` and goes to `round`. Gives the statement that stores it.
    fn between_rounds(&mut self, node: &Node, check: &TokenStream, round: Label, own: Exits) -> TokenStream {
        let variant = self.variant(node, None);
        let (store, leave, round) = (self.store(&variant), self.leave(), self.tick.jump(round));
        self.declare(variant, Arms { resume: quote!(#leave #check #round), ..Arms::default() }, own.halted);
        store
    }

    pub(super) fn each(&mut self, node: &Node, list: &Operand, item: &Operand, kept: Option<&Operand>, own: Exits) {
        let sites = self.machine.each_sites(node, list, item, kept);
        let index = self.counter(node, "index", quote!(::core::primitive::u32));
        let length = self.counter(node, "length", quote!(::core::primitive::u32));
        let (success, failure) = (self.tick.jump(own.success), self.tick.jump(own.failure));
        let any_kept = kept.map(|_| self.counter(node, "kept", quote!(::core::primitive::bool)));
        let (start, done) = match &any_kept {
            Some(any) => (quote!(#any = false;), quote!(if #any { #success } else { #failure })),
            None => (TokenStream::new(), success),
        };
        let (round, keep, next) = (self.tick.label(), self.tick.label(), self.tick.label());
        let between = self.between_rounds(node, &TokenStream::new(), round, own);
        let (begin, fetch) = (sites.begin, sites.fetch);
        self.tick.add(quote!(#start #index = 0; #length = #begin;));
        self.tick.place(round);
        self.tick.add(quote!(if #index >= #length || !{ let __index = #index; #fetch } { #done }));
        let exits = if kept.is_some() {
            Exits { success: keep, failure: next, ..own }
        } else {
            own.but(Outcome::Success, next)
        };
        self.node(&node.children[0], exits);
        if let (Some(any), Some(push)) = (any_kept, sites.keep) {
            self.tick.place(keep);
            self.tick.add(quote!(if !#push { #failure } #any = true;));
        }
        self.tick.place(next);
        self.redispatches = true;
        self.tick.add(quote!(#index = #index.wrapping_add(1); #between continue 'dispatch;));
    }
}
