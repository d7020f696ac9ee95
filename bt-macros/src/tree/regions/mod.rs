//! The control flow of each region: its functions `tick` and `walk`.
//!
//! Every region is idle again once it has ended or been halted. Halting an idle region does nothing.

mod blocks;
mod branches;
mod detached;
mod dispatch;
mod flat;
mod halting;
mod leaves;
mod looking_back;
mod loops;
#[cfg(test)]
mod manual;
mod parallel;
mod priorities;
mod retest;
mod shown;
mod supervisors;
mod untagged;
mod walk;
mod wrappers;

use bt_lang::ir::{Node, Outcome};
use proc_macro2::TokenStream;
use quote::quote;

use super::analysis::Shape;
use super::output::Output;
use super::scope::Scope;
use super::{COMPACT, state};
pub(super) use detached::has_listeners;
pub(super) use looking_back::has_uninterruptible;

/// The status of `outcome`, by its name in `bt-core`'s `walk::names`.
fn status(outcome: Outcome) -> TokenStream {
    match outcome {
        Outcome::Success => quote!(__Success),
        Outcome::Failure => quote!(__Failure),
    }
}

/// The bodies of a region's functions over `__state`.
struct Code {
    tick: TokenStream,
    walk: TokenStream,
}

/// Every ancestor that can interrupt a region halts it, so inlining a halt copies it many times.
fn inline_halts() -> Option<TokenStream> {
    (!COMPACT).then(|| quote!(#[inline]))
}

/// Emits the functions of the region at `root`, and of those below it.
pub(super) fn emit(scope: &Scope<'_>, out: &mut Output, root: &Node) {
    let region = &scope.unit.analysis.regions[&root.id];
    let own_code = match region.shape {
        Shape::Flat if region.is_untagged => untagged::code,
        Shape::Flat => flat::code,
        Shape::Choosing | Shape::Holding | Shape::Tagless => supervisors::code,
    };
    let code = own_code(scope, out, root, region);
    let Code { tick, walk } = if root.id == 0 { detached::serve(scope, out, root, code) } else { code };
    let tick = if root.id == 0 { shown::then_let_keys(scope, out, tick) } else { tick };
    let ty = state::ty(scope.unit, root.id);
    let entering = region.is_untagged.then(|| quote!(, __entering: ::core::primitive::bool));
    let tick_head = scope.signature("tick", root.id, &quote!(__state: &mut #ty #entering));
    let walk_head = scope.walk_signature("walk", root.id);
    let inline_walk = inline_halts();
    out.functions.extend(quote!(#[inline] #tick_head -> __Status { #tick } #inline_walk #walk_head { #walk }));
}

/// Emits `child`, and gives a statement that ticks it once and halts it if it is still running.
fn one_tick(scope: &Scope<'_>, out: &mut Output, child: &Node, report: bool) -> TokenStream {
    let status = status_of_one_tick(scope, out, child, report);
    quote!({ let _ = #status; })
}

/// As [`one_tick`], but an expression. `Running` says that the child was cut short.
fn status_of_one_tick(scope: &Scope<'_>, out: &mut Output, child: &Node, report: bool) -> TokenStream {
    emit(scope, out, child);
    let idle = state::idle(scope.unit, child.id);
    let halt = scope.halt(child.id, &quote!(__child0));
    let report = report.then(|| scope.unit.tell_report(child, &quote!(CutShort)));
    let tick = tick_in_local(scope, child, &quote!(#report #halt;));
    let probe = scope.unit.probe();
    quote!({ let mut __child0 = #idle; #probe.pause_trial(); let __status = #tick; #probe.unpause_trial(); __status })
}

/// An expression that ticks `child` in the local variable `__child0`, does `if_running`, and gives the status.
fn tick_in_local(scope: &Scope<'_>, child: &Node, if_running: &TokenStream) -> TokenStream {
    let tick = scope.call("tick", child.id, &quote!(__child0));
    let work = quote!(let __status = #tick; if __status == __Running { #if_running } __status);
    if COMPACT || scope.unit.analysis.regions[&child.id].variants.is_empty() {
        return quote!({ let __child0 = &mut __child0; #work });
    }
    // A later halt of the tree could not reach what has started here.
    let halt = scope.halt(child.id, &quote!(__child0));
    let inline = crate::rust::inline_in_release();
    quote!(__bt::unwinding::halting(&mut __child0, #inline |__child0, __unwinds| if __unwinds { #halt; __Failure } else { #work }))
}
