//! Loops of a flat region.
//!
//! Labelled blocks jump only forwards, so each loop has a variant for "between rounds". A round
//! that starts in the same tick stores it and dispatches again.

use bt_lang::ir::{Loop, Node, Operand, Outcome, Pace};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::blocks::Label;
use super::flat::{Exits, Flat, Waiting, counter};
use crate::tree::analysis::Field;
use crate::tree::sites::{self, EachSites};
use crate::tree::{deadlines, state};

impl Flat<'_> {
    pub(super) fn rounds(&mut self, node: &Node, rule: &Loop, own: Exits) {
        let round = self.tick.label();
        let again = self.tick.label();
        let (count_down, stop_if_spent) = self.limit(node, rule, own);
        let begun_now = (rule.pace == Pace::AfterResume).then(|| self.begun_now(node));
        let (before_round, after_round) = match rule.pace {
            Pace::AfterResume => (stop_if_spent, TokenStream::new()),
            Pace::EachTick | Pace::Burst => (TokenStream::new(), stop_if_spent),
        };
        let between = self.between_rounds(node, &before_round, round);
        self.tick.place(round);
        if let Some(begun_now) = &begun_now {
            self.tick.add(quote!(#begun_now = true;));
        }
        let exits = Exits { success: again, failure: again };
        self.node(&node.children[0], rule.until.map_or(exits, |(last, result)| exits.but(last, own.on(result))));
        self.redispatches |= rule.pace != Pace::EachTick;
        let next = match rule.pace {
            Pace::EachTick => quote!(return __Running;),
            Pace::Burst => quote!(continue 'dispatch;),
            Pace::AfterResume => quote!(if #begun_now { return __Running } continue 'dispatch;),
        };
        self.tick.place(again);
        self.tick.add(quote!(#count_down #after_round #between #next));
    }

    /// Declares the variable that says whether the loop's round began in this tick.
    fn begun_now(&mut self, node: &Node) -> Ident {
        let begun_now = counter(node.id, "begun");
        let probe = self.unit.probe();
        self.locals.extend(quote!(let mut #begun_now = #probe.is_resuming();));
        begun_now
    }

    pub(super) fn every(&mut self, node: &Node, period: &Operand, own: Exits) {
        let now = sites::now(self.unit);
        let micros = deadlines::micros(self.scope, self.out, node, "period", period);
        let beat = counter(node.id, "beat");
        let begun_now = self.begun_now(node);
        let round = self.tick.label();
        let again = self.tick.label();
        let slot = self.unit.spec(node).slots[0];
        let saved = state::field_name(self.unit, Field::Counter(node.id, slot));
        let Waiting { store, leave, .. } = self.waiting(node);
        let start = self.tick.jump(round);
        self.on_resume(node, &quote!(if !#saved.is_due(#now) { return __Running } #leave #start));
        let ty = state::plain_slot(self.unit, slot).0;
        self.tick.add(quote!(#beat = #ty::at(#now, 0);));
        self.tick.place(round);
        self.tick.add(quote!(#beat = #beat.next(#now, #micros); #begun_now = true;));
        self.node(&node.children[0], own.but(Outcome::Success, again));
        self.tick.place(again);
        self.redispatches = true;
        let refresh = self.unit.deadline_unit().map(|_| quote!(#beat = #beat.unless_stale(#now);));
        self.tick.add(quote!(#refresh #store if #begun_now { return __Running } continue 'dispatch;));
    }

    /// Reads the count on entry. Gives the statements that use up a round, and that end the loop if none is left.
    fn limit(&mut self, node: &Node, rule: &Loop, own: Exits) -> (TokenStream, TokenStream) {
        let Some((count, result)) = &rule.limit else { return Default::default() };
        // A literal takes the counter's own type, which may be narrow.
        let literal = count.expr.integer().map(|count| Literal::i128_unsuffixed(count.clamp(0, u32::MAX.into())));
        let value = literal.map_or_else(|| sites::count(self.scope, self.out, node, count), |literal| quote!(#literal));
        let left = counter(node.id, "left");
        let spent = self.tick.jump(own.on(*result));
        let none = if rule.pace == Pace::AfterResume { quote!(#left = 1;) } else { spent.clone() };
        self.tick.add(quote!(#left = #value; if #left == 0 { #none }));
        (quote!(#left = #left.wrapping_sub(1);), quote!(if #left == 0 { #spent }))
    }

    /// Makes the loop's variant run `check` and go to `round`. Gives the statement that stores it.
    fn between_rounds(&mut self, node: &Node, check: &TokenStream, round: Label) -> TokenStream {
        let Waiting { store, leave, .. } = self.waiting(node);
        let round = self.tick.jump(round);
        self.on_resume(node, &quote!(#leave #check #round));
        store
    }

    pub(super) fn each(&mut self, node: &Node, list: &Operand, item: &Operand, kept: Option<&Operand>, own: Exits) {
        let EachSites { begin, fetch, push } = sites::each(self.scope, self.out, node, list, item, kept);
        let index = counter(node.id, "index");
        let length = counter(node.id, "length");
        let any_kept = counter(node.id, "kept");
        let success = self.tick.jump(own.success);
        let failure = self.tick.jump(own.failure);
        let start = kept.map(|_| quote!(#any_kept = false;));
        let done = if kept.is_some() { quote!(if #any_kept { #success } else { #failure }) } else { success };
        let round = self.tick.label();
        let keep = self.tick.label();
        let next = self.tick.label();
        let between = self.between_rounds(node, &TokenStream::new(), round);
        self.tick.add(quote!(#start #index = 0; #length = #begin;));
        self.tick.place(round);
        self.tick.add(quote!(if #index >= #length || !{ let __index = #index; #fetch } { #done }));
        if let Some(push) = push {
            self.node(&node.children[0], Exits { success: keep, failure: next });
            self.tick.place(keep);
            self.tick.add(quote!(if !#push { #failure } #any_kept = true;));
        } else {
            self.node(&node.children[0], own.but(Outcome::Success, next));
        }
        self.tick.place(next);
        self.redispatches = true;
        self.tick.add(quote!(#index = #index.wrapping_add(1); #between continue 'dispatch;));
    }
}
