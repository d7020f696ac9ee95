//! The walk over the running nodes, which serves a halt, `send` and `next_tick`. Queries follow each node's wake rule.

use bt_lang::ir::{Node, Op};
use bt_lang::spec::{ChildUse, Kind, Life, WakeRule};
use proc_macro2::TokenStream;
use quote::quote;

use super::retest::Retests;
use super::{looking_back, one_tick};
use crate::tree::analysis::{Field, Region, Shape, Variant};
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::tree::{deadlines, memory, sites, state};

/// Gives `__request` to what runs in the region, from left to right.
///
/// A region that is idle, or in a variant that has no arm here, needs a tick at once.
pub(super) fn running_nodes(scope: &Scope<'_>, out: &mut Output, root: &Node, region: &Region) -> TokenStream {
    let unit = scope.unit;
    let spec = unit.spec(root);
    let skips_finished =
        matches!(spec.wake, WakeRule::Child | WakeRule::ChildOrUser) && spec.children.contains(&ChildUse::Concurrent);
    let retests = Retests::declare(scope, out, root);
    let mut arms = TokenStream::new();
    if skips_finished && region.shape == Shape::Tagless {
        let idle = state::idle_pattern(unit, root.id);
        arms.extend(quote!(#idle if !__R::HALTS => __request.needs(__core::Wake::Now),));
    }
    let inner = if region.shape == Shape::Flat { scope } else { &scope.inside(root) };
    for (index, variant) in region.variants.iter().enumerate() {
        // A region in a flat one answers for its own root.
        let is_nested = region.shape == Shape::Flat && variant.children().next().is_some();
        let mut answer = if is_nested { TokenStream::new() } else { own_answer(scope, out, variant, index, &retests) };
        for (field, child) in variant.children() {
            let name = state::field_name(unit, field);
            if spec.looks_back && !answer.is_empty() {
                let is_held = looking_back::is_uninterruptible(inner, "walk", unit.nodes[&child], &name);
                answer = quote!(if __request.asks_wake() && !#is_held { #answer });
            }
            let walk = inner.call("walk", child, &quote!(#name, __request));
            let is_finished = skips_finished.then(|| state::is_idle(unit, child, &name)).into_iter();
            answer.extend(quote!(#(if __R::HALTS || !#is_finished)* { #walk }));
        }
        if !answer.is_empty() {
            let counts_time = matches!(unit.nodes[&variant.node].op, Op::Every(_));
            let pattern =
                if counts_time { state::whole(unit, variant) } else { state::without_counters(unit, variant) };
            arms.extend(quote!(#pattern => { #answer }));
        }
    }
    let otherwise = (region.shape != Shape::Tagless).then(|| quote!(_ => __request.needs(__core::Wake::Now)));
    quote!(match __state { #arms #otherwise })
}

/// What the variant's node says for itself. `index` is the variant's position, and so that of a running alternative.
fn own_answer(scope: &Scope<'_>, out: &mut Output, variant: &Variant, index: usize, retests: &Retests) -> TokenStream {
    let node = scope.unit.nodes[&variant.node];
    let spec = scope.unit.spec(node);
    match spec.wake {
        WakeRule::Child | WakeRule::ChildElseNow | WakeRule::AllChildrenElseNow => TokenStream::new(),
        WakeRule::FirstChildElseNow if index == 0 => TokenStream::new(),
        WakeRule::FirstChildElseNow | WakeRule::Now => retests.answer(scope, index),
        WakeRule::ChildOrUser => {
            let ask = scope.call_unobserved("hook", node.id, &quote!(__bt::leaf::Call::Query(__query), __own));
            let after_leaf = scope.unit.deadline_unit().map(|_| quote!(__request.after_leaf();));
            quote!(if let (true, __Some(__query)) = (__request.asks_wake(), __request.query()) { #ask; #after_leaf })
        }
        WakeRule::ChildElseDeadline if spec.slots[0].kind == Kind::Beat => {
            let beat = state::field_name(scope.unit, Field::Counter(node.id, spec.slots[0]));
            match scope.unit.deadline_unit() {
                None => quote!(__request.needs(#beat.wake());),
                Some(_) => deadlines::needs(scope.unit, &quote!(#beat.deadline)),
            }
        }
        WakeRule::ChildOrDeadline | WakeRule::ChildElseDeadline => {
            let is_kept = spec.slots[0].life == Life::Kept;
            let deadline = if is_kept { memory::of(scope.unit, node) } else { quote!(*__deadline) };
            deadlines::needs(scope.unit, &deadline)
        }
        WakeRule::Event => {
            let hearing = hearing(scope, out, node);
            quote!(if let __Some(__query) = __request.query() { #hearing })
        }
        WakeRule::User => {
            let call = sites::drive(scope, node, &quote!(__R::of(__request, __leaf, __ending)));
            let after_leaf = scope.unit.deadline_unit().map(|_| quote!(__request.after_leaf();));
            quote!(#call; #after_leaf)
        }
    }
}

fn hearing(scope: &Scope<'_>, out: &mut Output, node: &Node) -> TokenStream {
    let (Op::WaitFor(event) | Op::Listen(event)) = &node.op else { unreachable!("`{}` names no event", node.name) };
    let hears = sites::hears(scope, out, node, event);
    if node.children.is_empty() {
        return quote!(*__heard |= #hears; if *__heard { __query.needs(__core::Wake::Now) });
    }
    let answer = one_tick(scope, out, &node.children[0], true);
    quote!(if #hears #answer)
}
