//! Nodes of a flat region that do something before or after one child.

use bt_lang::ir::{Node, Operand, Outcome};
use bt_lang::spec::Life;
use quote::quote;

use super::flat::{Exits, Flat, LastWork};
use super::one_tick;
use crate::tree::{deadlines, memory, sites};

impl Flat<'_> {
    pub(super) fn delay(&mut self, node: &Node, duration: &Operand, own: Exits) {
        let now = sites::now(self.unit);
        let micros = deadlines::micros(self.scope, self.out, node, "duration", duration);
        let due = self.tick.label();
        let is_pending = deadlines::is_pending(self.unit, Life::BeforeChild, &now, &quote!(*__deadline));
        let wait = self.wait_while(node, &is_pending, due);
        let deadline = deadlines::after(self.unit, Life::BeforeChild, &quote!(__now), &micros);
        let must_wait = deadlines::is_pending(self.unit, Life::BeforeChild, &quote!(__now), &quote!(__deadline));
        self.tick.add(quote!(let __now = #now; let __deadline = #deadline; if #must_wait { #wait }));
        self.tick.place(due);
        self.node(&node.children[0], own);
    }

    pub(super) fn cooldown(&mut self, node: &Node, duration: &Operand, after: Option<Outcome>, wait: bool, own: Exits) {
        let ready = memory::of(self.unit, node);
        let now = sites::now(self.unit);
        let micros = deadlines::micros(self.scope, self.out, node, "duration", duration);
        let deadline = deadlines::after(self.unit, Life::Kept, &now, &micros);
        let cool = quote!(#ready = #deadline;);
        let is_cooling = deadlines::is_pending(self.unit, Life::Kept, &now, &ready);
        if wait {
            let start = self.tick.label();
            let wait = self.wait_while(node, &is_cooling, start);
            self.tick.add(quote!(if #is_cooling { #wait }));
            self.tick.place(start);
        } else {
            let fail = self.tick.jump(own.failure);
            self.tick.add(quote!(if #is_cooling { #fail }));
        }
        // The child has exits apart from the node's, which are also reached while it cools.
        let outcomes = after.map_or(vec![Outcome::Success, Outcome::Failure], |after| vec![after]);
        let cooling: Vec<_> = outcomes.into_iter().map(|outcome| (outcome, self.tick.label())).collect();
        let exits = cooling.iter().fold(own, |exits, &(outcome, label)| exits.but(outcome, label));
        self.node(&node.children[0], exits);
        for (outcome, label) in cooling {
            self.tick.place(label);
            self.tick.add(cool.clone());
            self.tick.go(own.on(outcome));
        }
        if after.is_none() {
            // What the duration is read from may be why the child is halted. Then no cooling starts.
            let deadline = deadlines::after(self.unit, Life::Kept, &now, &quote!(__micros));
            let if_readable = |micros| quote!(if let __Some(__micros) = #micros { #ready = #deadline; });
            let work = sites::checked_micros(self.scope, self.out, node, duration).map_or(cool, if_readable);
            self.on_halt(node, &work);
        }
    }

    pub(super) fn once(&mut self, node: &Node, forgiving: bool, own: Exits) -> LastWork {
        let spent = memory::of(self.unit, node);
        let fail = self.tick.jump(own.failure);
        self.tick.add(quote!(if #spent { #fail }));
        self.node(&node.children[0], if forgiving { own.but(Outcome::Failure, own.success) } else { own });
        LastWork::on_result(quote!(#spent = true;))
    }

    pub(super) fn assert(&mut self, node: &Node, message: &str, panic: bool, own: Exits) -> LastWork {
        self.node(&node.children[0], own);
        let report = self.unit.tell_report(node, &quote!(Assertion(#message)));
        let log = sites::log(self.unit, &quote!(Error), &quote!("assertion failed: {}", #message));
        // The `if` keeps rustc from reporting what follows as unreachable.
        let panic = panic.then(|| {
            quote!(if true {
                ::core::panic!("assertion failed: {}", #message);
            })
        });
        LastWork { failure: quote!(#report #log; #panic), ..LastWork::default() }
    }

    pub(super) fn finally(&mut self, node: &Node, own: Exits) -> LastWork {
        self.node(&node.children[0], own);
        let cleanup = one_tick(self.scope, self.out, &node.children[1], true);
        self.on_halt(node, &cleanup);
        LastWork::on_result(cleanup)
    }

    pub(super) fn poke(&mut self, node: &Node, own: Exits) {
        self.tick.add(one_tick(self.scope, self.out, &node.children[0], false));
        self.tick.go(own.success);
    }
}
