//! The places where a flat region ends: leaves, waits, and regions nested in it.

use bt_lang::ir::{Event, Node, Operand, Outcome};
use proc_macro2::TokenStream;
use quote::quote;

use super::flat::{Arms, Exits, Flat};
use super::wrappers::deadline_field;
use super::{COMPACT, Field, Holds};
use crate::tree::machine::{running, status};

impl Flat<'_, '_> {
    /// An expression that jumps on a status that is not `Running`.
    fn exit_on(&mut self, result: &TokenStream, exits: Exits) -> TokenStream {
        let (succeeded, success, failure) =
            (status(Outcome::Success), self.tick.jump(exits.success), self.tick.jump(exits.failure));
        quote!(if let #succeeded = #result { #success } else { #failure })
    }

    /// A first tick works on a local state, which is stored only if the run goes on. Later ticks work in place.
    ///
    /// That calls the leaf from two places. Compact code stores the state first, and has one.
    pub(super) fn user_leaf(&mut self, node: &Node, exits: Exits) {
        self.machine.leaf_site(node);
        let leaf = self.machine.leaves[&node.id].alias.clone();
        let variant = self.variant(node, Some(Field::new("leaf", Holds::Leaf(leaf))));
        let enter = if COMPACT { quote!(Prepare(&mut __slot)) } else { quote!(Enter(&mut __slot)) };
        let [enter, resume, halt, ask] =
            [enter, quote!(Resume(__leaf)), quote!(Halt(__leaf)), quote!(Ask(__leaf, __query))]
                .map(|phase| self.machine.drive(node, &phase));
        let (store, leave, running) = (self.store(&variant), self.leave(), running());
        let exit = self.exit_on(&quote!(__status), exits);
        let mut resume = quote!(let __status = #resume; if let #running = __status { return #running } #leave #exit);
        let shared_tick = COMPACT.then(|| self.tick.label());
        let goes_on = shared_tick.map_or(quote!(return #running), |label| self.tick.jump(label));
        self.tick.add(quote! {{
            let mut __slot = ::core::option::Option::None;
            let __status = #enter;
            if let ::core::option::Option::Some(__leaf) = __slot { #store #goes_on }
            #exit
        }});
        if let Some(label) = shared_tick {
            let open = variant.open();
            self.tick.place(label);
            self.tick.add(quote!({ #open #resume }));
            resume = goes_on;
        }
        self.declare(variant, Arms { resume, halt: quote!(#halt;), ask: quote!(#ask;) }, exits.halted);
    }

    pub(super) fn instant(&mut self, node: &Node, exits: Exits) {
        self.machine.data_site(node);
        let (enter, work) = (self.machine.tell_enter(node), self.machine.succeeds(node));
        let (tell, exit) = (self.machine.tell_result(node, &quote!(__status)), self.exit_on(&quote!(__status), exits));
        self.tick
            .add(quote!({ #enter let __status: __core::Status = ::core::convert::From::from(#work); #tell #exit }));
    }

    pub(super) fn nested(&mut self, node: &Node, exits: Exits) {
        let region = self.machine.region(node);
        let variant = self.variant(node, Some(Field::new("inner", Holds::Region(region.clone()))));
        let (inner, idle, running, resume) = (quote!(__inner), &region.idle, running(), self.tick.label());
        let (store, open, leave) = (self.store(&variant), variant.open(), self.leave());
        let (tick, halt, exit) = (region.tick(&inner), region.halt(&inner), self.exit_on(&quote!(__status), exits));
        self.tick.add(quote!({ let __inner = #idle; #store }));
        self.tick.place(resume);
        self.tick
            .add(quote!({ #open let __status = #tick; if let #running = __status { return #running } #leave #exit }));
        let arms = Arms { resume: self.tick.jump(resume), halt: quote!(#halt;), ask: region.ask(&inner) };
        self.declare(variant, arms, exits.halted);
    }

    pub(super) fn wait(&mut self, node: &Node, duration: &Operand, jitter: Option<&Operand>, strict: bool, own: Exits) {
        let (now, mut micros) = (self.machine.now(node), self.machine.micros(node, "duration", duration));
        if let Some(jitter) = jitter {
            let (jitter, bits) = (self.machine.micros(node, "jitter", jitter), self.machine.random_bits(node));
            micros = quote!(__bt::random::jittered(#micros, #jitter, #bits));
        }
        if strict {
            micros = quote!(::core::primitive::u64::saturating_add(#micros, 1));
        }
        let (variant, running) = (self.variant(node, Some(deadline_field())), running());
        let (store, leave, done) = (self.store(&variant), self.leave(), self.tick.jump(own.success));
        self.tick.add(quote!(let __deadline = __bt::number::deadline(#now, #micros); #store return #running;));
        let resume = quote!(if #now < *__deadline { return #running } #leave #done);
        let ask = quote!(__query.needs(__core::Wake::At(*__deadline)));
        self.declare(variant, Arms { resume, ask, ..Arms::default() }, own.halted);
    }

    pub(super) fn wait_for(&mut self, node: &Node, event: &Event, own: Exits) {
        let variant = self.variant(node, Some(Field::new("heard", Holds::Copied(quote!(::core::primitive::bool)))));
        let (store, leave, done, running) =
            (self.store(&variant), self.leave(), self.tick.jump(own.success), running());
        let hears = self.machine.hears(node, event);
        self.tick.add(quote!(let __heard = false; #store return #running;));
        let resume = quote!(if !*__heard { return #running } #leave #done);
        let ask = quote!(*__heard |= #hears; if *__heard { __query.needs(__core::Wake::Now) });
        self.declare(variant, Arms { resume, ask, ..Arms::default() }, own.halted);
    }

    pub(super) fn listen(&mut self, node: &Node, event: &Event, own: Exits) {
        let (variant, running) = (self.variant(node, None), running());
        let (hears, answer) = (self.machine.hears(node, event), self.machine.one_tick(&node.children[0], true));
        let store = self.store(&variant);
        self.tick.add(quote!(#store return #running;));
        let arms = Arms { resume: quote!(return #running), ask: quote!(if #hears #answer), ..Arms::default() };
        self.declare(variant, arms, own.halted);
    }
}
