//! Watchers whose children run side by side.

use bt_lang::ir::{Node, Outcome};
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::watchers::{Watcher, all_children, child_state};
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
            counters.push(field);
            quote!(*#name = #name.wrapping_add(1); if *#name >= #limit { break 'run #status })
        };
        let on_success = tally(Outcome::Success, successes, "successes");
        let on_failure = if forgiving { on_success.clone() } else { tally(Outcome::Failure, failures, "failures") };
        let zeroed: Vec<_> = counters.iter().map(|field| field.name.clone()).collect();
        let (variant, store) = all_children(node, counters, &regions);
        let (whole, open, running) = (variant.whole(), variant.open(), running());
        let (ticks, asks): (Vec<_>, Vec<_>) = (regions.iter().enumerate())
            .map(|(index, region)| {
                let child = child_state(index);
                let (finished, tick, ask) = (region.is_idle(&child), region.tick(&child), region.ask(&child));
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
            if __entering { #(let #zeroed = 0;)* #store }
            #open
            let mut __any_running = false;
            #(#ticks)*
            if __any_running { #running } else { #last }
        };
        Watcher {
            ask: quote!(#whole => { #(#asks)* }),
            variants: vec![variant],
            tick,
            leaves_children: true,
            ..Watcher::default()
        }
    }

    pub(super) fn reactive_parallel(&mut self, node: &Node) -> Watcher {
        let regions = self.child_regions(node);
        let (variant, store) = all_children(node, Vec::new(), &regions);
        let (whole, open, running) = (variant.whole(), variant.open(), running());
        let ticks = regions.iter().enumerate().map(|(index, region)| region.tick(&child_state(index)));
        let asks = regions.iter().enumerate().map(|(index, region)| region.ask(&child_state(index)));
        let tick = quote! {
            if __entering { #store }
            #open
            let (mut __any_running, mut __all_succeeded) = (false, true);
            #(match #ticks {
                #running => __any_running = true,
                __core::Status::Failure => __all_succeeded = false,
                __core::Status::Success => {}
            })*
            if __any_running { #running } else { ::core::convert::From::from(__all_succeeded) }
        };
        Watcher { ask: quote!(#whole => { #(#asks;)* }), variants: vec![variant], tick, ..Watcher::default() }
    }
}
