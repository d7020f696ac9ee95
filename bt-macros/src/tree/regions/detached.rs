//! `behavior3::Delay` and `behavior3::Listen`, whose children are run by their tree and not by their parent.

use bt_lang::ir::{Detached, Node, Op, Trigger};
use proc_macro2::TokenStream;
use quote::quote;

use super::Code;
use super::flat::{Exits, Flat};
use crate::tree::machine::{Machine, Services, running};

fn in_order(mut statements: Vec<(u32, TokenStream)>) -> TokenStream {
    statements.sort_by_key(|(node, _)| *node);
    statements.into_iter().map(|(_, statement)| statement).collect()
}

impl Flat<'_, '_> {
    pub(super) fn detached(&mut self, node: &Node, detached: &Detached, own: Exits) {
        let (fail, machine) = (self.tick.jump(own.failure), &mut *self.machine);
        let names: Vec<_> = (0..detached.bindings.len()).map(|index| machine.bound_key((node.id, index))).collect();
        let values: Vec<_> = detached
            .bindings
            .iter()
            .enumerate()
            .map(|(index, binding)| machine.binding(node, index, binding))
            .collect();
        let bind = quote!(#(let ::core::option::Option::Some(#names) = #values else { #fail };)*);
        let (memory, keys) = (machine.memory_of(node), quote!((#(#names,)*)));
        let entry = match &detached.trigger {
            Trigger::Timer { duration, .. } => {
                let (now, micros) = (machine.now(node), machine.micros(node, "duration", duration));
                let report = machine.tell_report(node, &quote!(Fault(__bt::detached::FULL)));
                quote! {
                    if #memory.is_full() { #report #fail }
                    let __micros = #micros;
                    #bind
                    let __deadline = __bt::number::deadline(#now, __micros);
                    #memory.set(__deadline, #keys);
                }
            }
            Trigger::Event { .. } => {
                quote!(#memory = ::core::option::Option::None; #bind #memory = ::core::option::Option::Some(#keys);)
            }
        };
        machine.serve_later(node, detached);
        self.tick.add(quote!({ #entry }));
        self.go(own.success);
    }
}

impl Machine<'_> {
    /// Generates the child, which has the node's own keys and no ancestor's.
    fn serve_later(&mut self, node: &Node, Detached { bindings, trigger }: &Detached) {
        let own = bindings.iter().enumerate().map(|(index, binding)| ((node.id, index), self.input.rust(&binding.ty)));
        let outer = std::mem::replace(&mut self.bound_keys, own.collect());
        let names: Vec<_> = self.bound_keys.iter().map(|(key, _)| self.bound_key(*key)).collect();
        let (memory, child) = (self.memory_of(node), self.one_tick(&node.children[0], true));
        let lend = quote!(let (#(#names,)*) = &mut __keys;);
        match trigger {
            Trigger::Timer { .. } => {
                let now = self.now(node);
                let fire = quote! {
                    if !#memory.is_empty() {
                        let __now = #now;
                        while let ::core::option::Option::Some(mut __keys) = #memory.take_due(__now) { #lend #child }
                    }
                };
                self.services.timers.push((node.id, fire));
                // After every listener, since one may set a timer.
                self.services.answers.push((u32::MAX, quote!(#memory.ask(__query);)));
            }
            Trigger::Event { name, keys } => {
                let hears = self.hears_named(node, name, bindings.first(), keys);
                let answer = quote! {
                    if let ::core::option::Option::Some(mut __keys) = #memory.take() {
                        #lend
                        if #hears #child
                        #memory = ::core::option::Option::Some(__keys);
                    }
                };
                self.services.answers.push((node.id, answer));
            }
        }
        self.bound_keys = outer;
    }

    pub(in crate::tree) fn has_listeners(&self) -> bool {
        self.tree
            .root
            .walk()
            .any(|node| matches!(node.op, Op::Detached(Detached { trigger: Trigger::Event { .. }, .. })))
    }

    /// Wraps the root's code in what the tree does for its detached nodes, if it has any.
    pub(super) fn serve(&mut self, code: Code) -> Code {
        let Services { timers, answers } = std::mem::take(&mut self.services);
        if answers.is_empty() {
            return code;
        }
        let (timers, answers) = (in_order(timers), in_order(answers));
        let (params, args, probe) = (self.params(), self.args(), &self.env.probe);
        self.functions.extend(quote! {
            fn serve<__P: __bt::probe::Probe>(__query: &mut __bt::command::Query<'_>, #params #probe: &mut __P) { #answers }
        });
        let listens = self.has_listeners();
        let announce = |name: TokenStream| {
            listens.then(|| quote!(Self::serve(&mut __bt::command::Query::own(__bt::detached::#name), #args #probe);))
        };
        let [before, after, ended, interrupted] =
            [quote!(BEFORE), quote!(AFTER), quote!(ended(__status)), quote!(INTERRUPTED)].map(announce);
        let Code { rest, variants, tick, halt, ask } = code;
        let (idle, running) = (rest.pattern.clone(), running());
        Code {
            rest,
            variants,
            // The closure catches the root's `return`s.
            tick: quote! {
                #timers
                if ::core::matches!(__state, #idle) { #before }
                let __status = (|| -> __core::Status { #tick })();
                if __status != #running { #after #ended }
                __status
            },
            halt: quote!(if !::core::matches!(__state, #idle) { #interrupted } #halt),
            ask: quote! {
                __state => {
                    Self::serve(__query, #args #probe);
                    match __state { #ask _ => __query.needs(__core::Wake::Now) }
                }
            },
        }
    }
}
