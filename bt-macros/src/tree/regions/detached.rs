//! `behavior3::Delay` and `behavior3::Listen`, whose children are run by their tree and not by their parent.

use bt_lang::ir::{Detached, Node, Op, Trigger};
use bt_lang::spec::{Kind, Life};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::flat::{Exits, Flat};
use super::{Code, one_tick};
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::tree::unit::Unit;
use crate::tree::{deadlines, memory, sites, state};

fn key_names(unit: &Unit<'_>, node: &Node) -> Vec<Ident> {
    (0..node.op.bindings().len()).map(|index| unit.bound_key(node.id, index)).collect()
}

pub fn has_listeners(unit: &Unit<'_>) -> bool {
    unit.analysis.specs.values().flat_map(|spec| &spec.slots).any(|slot| slot.kind == Kind::Subscription)
}

impl Flat<'_> {
    pub(super) fn detached(&mut self, node: &Node, detached: &Detached, own: Exits) {
        // A jump that is made and not used would leave its label's code unreachable, which rustc reports.
        let fail = if node.op.bindings().is_empty() { TokenStream::new() } else { self.tick.jump(own.failure) };
        let bind = sites::bind_keys(self.scope, self.out, node, &fail);
        let keys = key_names(self.unit, node);
        let memory = memory::of(self.unit, node);
        let entry = match &detached.trigger {
            Trigger::Timer { duration, .. } => {
                let now = sites::now(self.unit);
                let micros = deadlines::micros(self.scope, self.out, node, "duration", duration);
                let deadline = deadlines::after(self.unit, Life::Kept, &now, &quote!(__micros));
                let report = self.unit.tell_report(node, &quote!(Fault(__bt::detached::FULL)));
                quote! {
                    if #memory.is_full() { #report #fail }
                    let __micros = #micros;
                    #bind
                    let __deadline = #deadline;
                    #memory.set(__deadline, (#(#keys,)*));
                }
            }
            Trigger::Event { .. } => {
                quote!(#memory = __None; #bind #memory = __Some((#(#keys,)*));)
            }
        };
        self.tick.add(quote!({ #entry }));
        self.tick.go(own.success);
    }
}

/// Wraps the root's code in what the tree does for its detached nodes, if it has any.
pub(super) fn serve(scope: &Scope<'_>, out: &mut Output, root: &Node, code: Code) -> Code {
    let unit = scope.unit;
    let probe = unit.probe();
    let mut fire_timers = TokenStream::new();
    let mut listeners = TokenStream::new();
    let mut deadlines = TokenStream::new();
    for node in root.walk() {
        let Op::Detached(Detached { bindings, trigger }) = &node.op else { continue };
        // The child has the node's own keys, and no ancestor's.
        let inner = scope.inside(node);
        let child = one_tick(&inner, out, &node.children[0], true);
        let memory = memory::of(unit, node);
        let names = key_names(unit, node);
        let lend = quote!(let (#(#names,)*) = &mut __keys;);
        if let Trigger::Event { name, keys } = trigger {
            let hears = sites::hears_named(&inner, out, node, name, bindings.first(), keys);
            listeners.extend(quote! {
                if let __Some(mut __keys) = #memory.take() {
                    #lend
                    if #hears #child
                    #memory = __Some(__keys);
                }
            });
        } else {
            let now = sites::now(unit);
            let origin = unit.deadline_unit().map(|_| &now);
            deadlines.extend(quote!(#memory.query(__query, #origin);));
            fire_timers.extend(quote! {
                if !#memory.is_empty() && !#probe.is_resuming() {
                    let __now = #now;
                    while let __Some(mut __keys) = #memory.take_due(__now) { #lend #child }
                }
            });
        }
    }
    if listeners.is_empty() && deadlines.is_empty() {
        return code;
    }
    let head = scope.signature("serve", root.id, &quote!(__query: &mut __bt::command::Query<'_>));
    // Deadlines come after every listener, since one may set a timer.
    out.functions.extend(quote!(#head { #listeners #deadlines }));
    let announce = |name: TokenStream| {
        let call = scope.call("serve", root.id, &quote!(&mut __bt::command::Query::own(__bt::detached::#name)));
        (!listeners.is_empty()).then(|| quote!(#call;))
    };
    let before = announce(quote!(BEFORE));
    let after = announce(quote!(AFTER));
    let ended = announce(quote!(ended(__status)));
    let interrupted = announce(quote!(INTERRUPTED));
    let serve = scope.call("serve", root.id, &quote!(__query));
    let is_idle = state::is_idle(unit, root.id, &quote!(__state));
    let Code { tick, walk } = code;
    Code {
        // The closure catches the root's `return`s.
        tick: quote! {
            #fire_timers
            if #is_idle { #before }
            let __status = (|| -> __Status { #tick })();
            if __status != __Running { #after #ended }
            __status
        },
        walk: quote! {
            if let __Some(__query) = __request.query() { #serve } else if !#is_idle { #interrupted }
            #walk
        },
    }
}
