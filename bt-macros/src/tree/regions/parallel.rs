//! Watchers whose children run side by side.

use bt_lang::ir::{Node, Outcome};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::watchers::{Watcher, child_state, tagless};
use super::{Field, Holds};
use crate::tree::machine::{Machine, narrowest, running, status};

impl Machine<'_> {
    /// A child that has ended is idle, so no flag says which are finished.
    pub(super) fn parallel(&mut self, node: &Node, successes: usize, failures: usize, forgiving: bool) -> Watcher {
        let regions = self.child_regions(node);
        let count = regions.len();
        let mut counters = Vec::new();
        // Only a quorum between one and all needs counting. "All" is known when none is left running.
        let mut tally = |outcome: Outcome, needed: usize, name: &str| {
            let (status, limit) = (status(outcome), Literal::usize_unsuffixed(needed));
            if needed == 1 {
                return quote!(break 'run #status);
            } else if needed == count {
                return TokenStream::new();
            }
            let field = Field::new(name, Holds::Copied(narrowest(needed)));
            let name = field.name.clone();
            counters.push((field, quote!(0)));
            quote!(*#name = #name.wrapping_add(1); if *#name >= #limit { break 'run #status })
        };
        let on_success = tally(Outcome::Success, successes, "successes");
        let on_failure = if forgiving { on_success.clone() } else { tally(Outcome::Failure, failures, "failures") };
        // Then no child is ever finished while the node runs.
        let ends_with_any = successes == 1 && (forgiving || failures == 1);
        let zeroed: Vec<_> = counters.iter().map(|(field, _)| field.name.clone()).collect();
        let (variant, rest) = tagless(node, counters, &regions);
        let (whole, open, running) = (variant.whole(), variant.open(), running());
        let (ticks, asks): (Vec<_>, Vec<_>) = (regions.iter().enumerate())
            .map(|(index, region)| {
                let child = child_state(index);
                let (tick, ask) = (region.tick(&child), region.ask(&child));
                let finished = if ends_with_any { quote!(false) } else { region.is_idle(&child) };
                let tick = quote! {
                    if __entering || !#finished {
                        match #tick {
                            #running => __any_running = true,
                            __core::Status::Success => { #on_success }
                            __core::Status::Failure => { #on_failure }
                        }
                    }
                };
                (tick, quote!(if !#finished { #ask }))
            })
            .unzip();
        let last = status(if successes == count { Outcome::Success } else { Outcome::Failure });
        let tick = quote! {
            #open
            if __entering { #(*#zeroed = 0;)* }
            let mut __any_running = false;
            #(#ticks)*
            if __any_running { #running } else { #last }
        };
        let idle = &rest.pattern;
        let at_rest = (!ends_with_any).then(|| quote!(#idle => __query.needs(__core::Wake::Now),));
        Watcher {
            ask: quote!(#at_rest #whole => { #(#asks)* }),
            rest: Some(rest),
            variants: vec![variant],
            tick,
            leaves_children: true,
            ..Watcher::default()
        }
    }

    pub(super) fn reactive_parallel(&mut self, node: &Node) -> Watcher {
        let regions = self.child_regions(node);
        let (variant, rest) = tagless(node, Vec::new(), &regions);
        let (whole, open, running) = (variant.whole(), variant.open(), running());
        let ticks = regions.iter().enumerate().map(|(index, region)| region.tick(&child_state(index)));
        let asks = regions.iter().enumerate().map(|(index, region)| region.ask(&child_state(index)));
        let tick = quote! {
            #open
            let (mut __any_running, mut __all_succeeded) = (false, true);
            #(match #ticks {
                #running => __any_running = true,
                __core::Status::Failure => __all_succeeded = false,
                __core::Status::Success => {}
            })*
            if __any_running { #running } else { ::core::convert::From::from(__all_succeeded) }
        };
        let ask = quote!(#whole => { #(#asks;)* });
        Watcher { ask, variants: vec![variant], rest: Some(rest), tick, ..Watcher::default() }
    }
}
