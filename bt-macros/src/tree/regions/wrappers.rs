//! Nodes of a flat region that do something before or after one child.

use bt_lang::ir::{Node, Operand, Outcome};
use proc_macro2::TokenStream;
use quote::quote;

use super::flat::{Arms, Exits, Flat, LastWork};
use super::{Field, Holds};
use crate::tree::machine::{Machine, running};

impl Machine<'_> {
    /// Generates `child`, and gives a statement that ticks it once and halts it if it is still running.
    pub(super) fn one_tick(&mut self, child: &Node, report: bool) -> TokenStream {
        let region = self.region(child);
        let (idle, running, state) = (&region.idle, running(), quote!(&mut __once));
        let (tick, halt) = (region.tick(&state), region.halt(&state));
        let report = report.then(|| self.tell_report(child, &quote!(CutShort)));
        quote!({ let mut __once = #idle; if #tick == #running { #report #halt; } })
    }
}

pub(super) fn deadline_field() -> Field {
    Field::new("deadline", Holds::Copied(quote!(__core::Timestamp)))
}

impl Flat<'_, '_> {
    pub(super) fn delay(&mut self, node: &Node, duration: &Operand, own: Exits) {
        let (now, micros, running) =
            (self.machine.now(node), self.machine.micros(node, "duration", duration), running());
        let (variant, due) = (self.variant(node, Some(deadline_field())), self.tick.label());
        let (store, leave, jump) = (self.store(&variant), self.leave(), self.tick.jump(due));
        self.tick.add(quote! {
            let __now = #now;
            let __deadline = __bt::number::deadline(__now, #micros);
            if __now < __deadline { #store return #running }
        });
        let resume = quote!(if #now < *__deadline { return #running } #leave #jump);
        let ask = quote!(__query.needs(__core::Wake::At(*__deadline)));
        self.declare(variant, Arms { resume, ask, ..Arms::default() }, own.halted);
        self.tick.place(due);
        self.node(&node.children[0], own);
    }

    pub(super) fn cooldown(&mut self, node: &Node, duration: &Operand, after: Option<Outcome>, wait: bool, own: Exits) {
        let (ready, now, running) = (self.machine.memory_of(node), self.machine.now(node), running());
        let micros = self.machine.micros(node, "duration", duration);
        let cool = quote!(#ready = __bt::number::deadline(#now, #micros););
        if wait {
            let (variant, start) = (self.variant(node, None), self.tick.label());
            let (store, leave, jump) = (self.store(&variant), self.leave(), self.tick.jump(start));
            self.tick.add(quote!(if #now < #ready { #store return #running }));
            let resume = quote!(if #now < #ready { return #running } #leave #jump);
            let ask = quote!(__query.needs(__core::Wake::At(#ready)));
            self.declare(variant, Arms { resume, ask, ..Arms::default() }, own.halted);
            self.tick.place(start);
        } else {
            let fail = self.tick.jump(own.failure);
            self.tick.add(quote!(if #now < #ready { #fail }));
        }
        // The child has exits apart from the node's, which are also reached while it cools.
        let cooling = [Outcome::Success, Outcome::Failure]
            .into_iter()
            .filter(|&outcome| after.is_none_or(|after| after == outcome));
        let cooling: Vec<_> = cooling.map(|outcome| (outcome, self.tick.label())).collect();
        let halted = if after.is_none() { self.halt.label() } else { own.halted };
        self.node(
            &node.children[0],
            cooling.iter().fold(Exits { halted, ..own }, |exits, &(outcome, label)| exits.but(outcome, label)),
        );
        for (outcome, label) in cooling {
            self.tick.place(label);
            self.tick.add(cool.clone());
            self.go(own.on(outcome));
        }
        if after.is_none() {
            self.halt.place(halted);
            self.halt.add(cool);
        }
    }

    pub(super) fn once(&mut self, node: &Node, forgiving: bool, own: Exits) -> LastWork {
        let (spent, fail) = (self.machine.memory_of(node), self.tick.jump(own.failure));
        self.tick.add(quote!(if #spent { #fail }));
        self.node(&node.children[0], if forgiving { own.but(Outcome::Failure, own.success) } else { own });
        LastWork::on_result(quote!(#spent = true;))
    }

    pub(super) fn assert(&mut self, node: &Node, message: &str, panic: bool, own: Exits) -> LastWork {
        self.node(&node.children[0], own);
        let report = self.machine.tell_report(node, &quote!(Assertion(#message)));
        let log = self.machine.log(node, &quote!(Error), &quote!("assertion failed: {}", #message));
        let panic = panic.then(|| quote!(::core::panic!("assertion failed: {}", #message);));
        LastWork { failure: quote!(#report #log; #panic), ..LastWork::default() }
    }

    pub(super) fn finally(&mut self, node: &Node, own: Exits) -> LastWork {
        self.node(&node.children[0], own);
        let cleanup = self.machine.one_tick(&node.children[1], true);
        LastWork { halted: cleanup.clone(), ..LastWork::on_result(cleanup) }
    }

    pub(super) fn poke(&mut self, node: &Node, own: Exits) {
        let once = self.machine.one_tick(&node.children[0], false);
        self.tick.add(once);
        self.go(own.success);
    }
}
