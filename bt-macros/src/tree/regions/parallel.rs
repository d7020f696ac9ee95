//! Supervisors whose children run side by side.

use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::supervisors::{Rule, Supervisor};
use crate::tree::state;

impl Supervisor<'_> {
    /// Statements that bind the fields, `__pass`, and the index of the `__first` child to tick.
    fn begin_pass(&self) -> TokenStream {
        let open = self.open();
        let probe = self.unit.probe();
        quote!(#open let mut __pass = #probe.resumed_pass().unwrap_or(__Pass::new(__entering)); let __first = __pass.child();)
    }

    /// For each child, an expression that ticks it, and that returns if the tick is suspended there.
    fn ticks_in_pass(&self) -> Vec<TokenStream> {
        let probe = self.unit.probe();
        let in_pass = |(index, tick): (usize, TokenStream)| {
            quote!({
                #probe.fork(__pass, #index);
                let __status = #tick;
                if #probe.join() { return __Running }
                __status
            })
        };
        self.ticks(&self.variants[0]).into_iter().enumerate().map(in_pass).collect()
    }

    /// A child that has ended is idle, so no flag says which are finished.
    pub(super) fn parallel(&mut self, successes: usize, failures: usize, forgiving: bool) -> Rule {
        self.emit_parts();
        if self.unit.analysis.regions[&self.node.id].is_untagged {
            return self.first_to_end().into();
        }
        let slots = &self.unit.spec(self.node).slots;
        let tally = |status: TokenStream, needed: usize, name: &str| {
            let count = format_ident!("__{name}");
            let limit = Literal::usize_unsuffixed(needed);
            if slots.iter().any(|slot| slot.name == name) {
                Some(quote!(*#count = #count.wrapping_add(1); if *#count >= #limit { break 'run #status }))
            } else {
                (needed == 1).then(|| quote!(break 'run #status))
            }
        };
        let on_success = tally(quote!(__Success), successes, "successes");
        let on_failure = if forgiving { on_success.clone() } else { tally(quote!(__Failure), failures, "failures") };
        let counts = slots.iter().map(|slot| format_ident!("__{}", slot.name));
        // Then no child is ever finished while the node runs.
        let ends_with_any = successes == 1 && failures == 1;
        let is_finished = self.variants[0].children().map(|(field, root)| match ends_with_any {
            true => quote!(false),
            false => state::is_idle(self.unit, root, &state::field_name(self.unit, field)),
        });
        let ticks = self.ticks_in_pass();
        let indices = 0..ticks.len();
        let begin = self.begin_pass();
        let when_all_ended = if successes == ticks.len() { quote!(__Success) } else { quote!(__Failure) };
        let tick = quote! {
            #begin
            if __entering { #(*#counts = 0;)* }
            #(if __first <= #indices && (__pass.is_entering() || !#is_finished) {
                match #ticks {
                    __Running => __pass.note(__Running),
                    __Success => { #on_success }
                    __Failure => { #on_failure }
                }
            })*
            if __pass.any_running() { __Running } else { #when_all_ended }
        };
        Rule { leaves_children: true, ..tick.into() }
    }

    /// Any result ends it. Its leaves have no tags, so it works out which of them are left to halt.
    fn first_to_end(&self) -> TokenStream {
        let variant = &self.variants[0];
        let begin = self.begin_pass();
        let probe = self.unit.probe();
        let ticks = self.ticks_in_pass();
        let indices = 0..ticks.len();
        let halts = self.halts(variant).into_iter().zip(variant.children()).enumerate();
        let halts = halts.map(|(index, (halt, (_, root)))| match self.unit.analysis.regions[&root].is_untagged {
            // The children after the one that ended have not started, if this is the first tick.
            true => quote!(if #index < __ended || (#index > __ended && !__pass.is_entering()) { #halt; }),
            false => quote!(#halt;),
        });
        quote! {
            #begin
            let (__ended, __status) = 'children: {
                #(if __first <= #indices {
                    let __entering = __pass.is_entering() && !#probe.is_resuming();
                    let __status = #ticks;
                    if __status != __Running { break 'children (#indices, __status) }
                })*
                break 'run __Running
            };
            #(#halts)*
            __status
        }
    }

    pub(super) fn reactive_parallel(&mut self) -> TokenStream {
        self.emit_parts();
        let begin = self.begin_pass();
        let ticks = self.ticks_in_pass();
        let indices = 0..ticks.len();
        quote! {
            #begin
            #(if __first <= #indices { let __status = #ticks; __pass.note(__status); })*
            if __pass.any_running() { __Running } else { ::core::convert::From::from(!__pass.any_failed()) }
        }
    }
}
