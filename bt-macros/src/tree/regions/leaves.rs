//! The places where a flat region ends: leaves, waits, and regions nested in it.

use bt_lang::ir::{Node, Operand};
use bt_lang::spec::Life;
use proc_macro2::TokenStream;
use quote::quote;

use super::blocks::Label;
use super::flat::{Exits, Flat, Waiting, counter};
use crate::tree::{COMPACT, deadlines, sites, state};

impl Flat<'_> {
    /// An expression that leaves `node` with `__status`, which is not `Running`.
    fn exit(&mut self, node: &Node, exits: Exits) -> TokenStream {
        if node.id == self.region.root {
            return quote!(return __status);
        }
        let success = self.tick.jump(exits.success);
        let failure = self.tick.jump(exits.failure);
        quote!(match __status { __Success => #success, _ => #failure })
    }

    /// A first tick works on a local state, which is stored only if the run goes on. Later ticks work in place.
    ///
    /// That calls the leaf from two places. Compact code stores the state first, and has one.
    pub(super) fn user_leaf(&mut self, node: &Node, exits: Exits) {
        sites::leaf(self.scope, self.out, node);
        let drive = |phase| sites::drive(self.scope, node, &phase);
        let enter = drive(if COMPACT { quote!(__Prepare(&mut __slot)) } else { quote!(__Enter(&mut __slot)) });
        let tick = drive(quote!(__Resume(__leaf, __ending)));
        let Waiting { store, open, leave } = self.waiting(node);
        let exit = self.exit(node, exits);
        let mut resume = quote!(let __status = #tick; if let __Running = __status { return __Running } #leave #exit);
        let shared_tick = COMPACT.then(|| self.tick.label());
        // A tree comes back unticked, as it must be stored before any of its actions can panic.
        let unless_ticked = quote!(if let __Running = __status { return __Running } continue 'dispatch);
        let goes_on = shared_tick.map_or(unless_ticked, |label| self.tick.jump(label));
        self.redispatches |= !COMPACT;
        self.tick.add(quote! {{
            let mut __slot = __None;
            let __status = #enter;
            if let __Some(__leaf) = __slot { #store #goes_on }
            #exit
        }});
        if let Some(label) = shared_tick {
            self.tick.place(label);
            self.tick.add(quote!({ #open #resume }));
            resume = goes_on;
        }
        self.on_resume(node, &resume);
    }

    pub(super) fn instant(&mut self, node: &Node, exits: Exits) {
        let enter = self.unit.tell_enter(node);
        let work = sites::instant(self.scope, self.out, node);
        let tell = self.unit.tell_result(node, &quote!(__status));
        let exit = self.exit(node, exits);
        self.tick.add(quote!({ #enter let __status: __Status = ::core::convert::From::from(#work); #tell #exit }));
    }

    pub(super) fn nested(&mut self, node: &Node, exits: Exits) {
        super::emit(self.scope, self.out, node);
        let Waiting { store, open, leave } = self.waiting(node);
        let idle = state::idle(self.unit, node.id);
        // A region without a tag is told whether its run is new.
        let entering = self.unit.analysis.regions[&node.id].is_untagged.then(|| counter(node.id, "entering"));
        let entering = entering.as_slice();
        self.locals.extend(quote!(#(let mut #entering = false;)*));
        let tick = self.scope.call("tick", node.id, &quote!(__child0 #(, ::core::mem::take(&mut #entering))*));
        let exit = self.exit(node, exits);
        let running = self.tick.label();
        self.tick.add(quote!({ let __child0 = #idle; #store #(#entering = true;)* }));
        self.tick.place(running);
        self.tick
            .add(quote!({ #open let __status = #tick; if let __Running = __status { return __Running } #leave #exit }));
        let resume = self.tick.jump(running);
        self.on_resume(node, &resume);
    }

    /// Makes `node` wait while `holds` does, and then go to `next`. Gives the statement that starts the wait.
    pub(super) fn wait_while(&mut self, node: &Node, holds: &TokenStream, next: Label) -> TokenStream {
        let Waiting { store, leave, .. } = self.waiting(node);
        let next = self.tick.jump(next);
        self.on_resume(node, &quote!(if #holds { return __Running } #leave #next));
        quote!(#store return __Running;)
    }

    pub(super) fn wait(&mut self, node: &Node, duration: &Operand, jitter: Option<&Operand>, strict: bool, own: Exits) {
        let now = sites::now(self.unit);
        deadlines::check_reach(self.unit, self.out, node, duration, jitter);
        let mut micros = sites::micros(self.scope, self.out, node, "duration", duration);
        if let Some(jitter) = jitter {
            let jitter = sites::micros(self.scope, self.out, node, "jitter", jitter);
            let bits = sites::random_bits(self.unit);
            micros = quote!(__bt::random::jittered(#micros, #jitter, #bits));
        }
        if strict {
            micros = quote!(::core::primitive::u64::saturating_add(#micros, 1));
        }
        let is_pending = deadlines::is_pending(self.unit, Life::Running, &now, &quote!(*__deadline));
        let deadline = deadlines::after(self.unit, Life::Running, &now, &micros);
        let wait = self.wait_while(node, &is_pending, own.success);
        self.tick.add(quote!(let __deadline = #deadline; #wait));
    }

    pub(super) fn wait_for(&mut self, node: &Node, own: Exits) {
        let wait = self.wait_while(node, &quote!(!*__heard), own.success);
        self.tick.add(quote!(let __heard = false; #wait));
    }

    /// A tick only keeps it running. Its child runs in the query of an event.
    pub(super) fn listen(&mut self, node: &Node) {
        let store = self.waiting(node).store;
        self.tick.add(quote!(#store return __Running;));
        self.on_resume(node, &quote!(return __Running));
    }
}
