//! Watchers that choose one child on every tick. Each has a variant for each child that can be the running one.

use bt_lang::ir::{Guard, Node, Op, Operand, Outcome};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::watchers::{Watcher, child_field, child_state};
use super::{Field, Holds, Region, Variant};
use crate::tree::machine::{Machine, running, status};

/// A child's region, and the variant that holds it.
struct Choice {
    region: Region,
    variant: Variant,
}

impl Choice {
    fn new(parent: &Node, index: usize, region: Region) -> Self {
        let variant = Variant::new(parent.id, format_ident!("Child{index}"), parent.id, vec![child_field(0, &region)]);
        Self { region, variant }
    }

    /// Ticks this child. If it is not the running one, that one is first halted by `cut`.
    fn tick_in_place(&self, cut: &TokenStream) -> TokenStream {
        let (any, whole, open) = (self.variant.any(), self.variant.whole(), self.variant.open());
        let (idle, tick) = (&self.region.idle, self.region.tick(&child_state(0)));
        quote!({
            if !::core::matches!(__state, #any) { #cut let __child0 = #idle; *__state = #whole; }
            #open
            #tick
        })
    }
}

/// A watcher that polls, unless `first_is_settled` and its first child is the one that runs.
fn choosing(choices: Vec<Choice>, tick: TokenStream, first_is_settled: bool) -> Watcher {
    let ask = choices.iter().enumerate().map(|(index, Choice { region, variant })| {
        let polls = (index > 0 || !first_is_settled).then(|| quote!(__query.needs(__core::Wake::Now);));
        let (whole, ask) = (variant.whole(), region.ask(&child_state(0)));
        quote!(#whole => { #polls #ask })
    });
    Watcher {
        ask: ask.collect(),
        variants: choices.into_iter().map(|choice| choice.variant).collect(),
        tick,
        ..Watcher::default()
    }
}

/// An expression: the index of the running child, as an `Option`.
fn running_index(choices: &[Choice]) -> TokenStream {
    let (indices, patterns) = (0..choices.len(), choices.iter().map(|choice| choice.variant.any()));
    quote!(match __state { #(#patterns => ::core::option::Option::Some(#indices),)* _ => ::core::option::Option::None })
}

impl Machine<'_> {
    fn choices<'n>(&mut self, parent: &Node, bodies: impl IntoIterator<Item = &'n Node>) -> Vec<Choice> {
        bodies.into_iter().enumerate().map(|(index, body)| Choice::new(parent, index, self.region(body))).collect()
    }

    /// An earlier child starts while the later one still runs, so it starts in a local variable.
    pub(super) fn reactive(&mut self, node: &Node, go_on: Outcome) -> Watcher {
        let mut choices = self.choices(node, &node.children);
        let (cut, idle, running, go_on) = (self.cut(node), self.idle_variant(node.id).value, running(), status(go_on));
        let mut tick = TokenStream::new();
        let earlier = choices.len() - 1;
        for Choice { region, variant } in &mut choices[..earlier] {
            // With this field, the variant of a child that is only conditions costs no bytes and no test.
            variant.fields.push(Field::new("waits", Holds::Copied(region.waits.clone())));
            let (whole, child_idle) = (variant.whole(), &region.idle);
            let (resume, start) = (region.tick(&child_state(0)), region.tick(&quote!(&mut __child0)));
            tick.extend(quote! {{
                let __status = if let #whole = __state {
                    __bt::leaf::Waits::rely(*__waits);
                    let __status = #resume;
                    if __status != #running { *__state = #idle; }
                    __status
                } else {
                    let mut __child0 = #child_idle;
                    let __status = #start;
                    if let (#running, ::core::option::Option::Some(__waits)) = (__status, __bt::leaf::Waits::EVIDENCE) {
                        #cut
                        *__state = #whole;
                    }
                    __status
                };
                if __status != #go_on {
                    if __status != #running { #cut }
                    break 'run __status;
                }
            }});
        }
        tick.extend(choices[earlier].tick_in_place(&TokenStream::new()));
        choosing(choices, tick, true)
    }

    pub(super) fn reactive_switch(&mut self, node: &Node) -> Watcher {
        let (cut, mut tick, mut choices) = (self.cut(node), TokenStream::new(), Vec::new());
        for (index, child) in node.children.iter().enumerate() {
            let (test, body) = match child.op {
                Op::Case => (Some(self.region(&child.children[0])), &child.children[1]),
                _ => (None, child),
            };
            let choice = Choice::new(node, index, self.region(body));
            let open = child.gate().map(|gate| {
                let (any, memory) = (choice.variant.any(), self.memory_of(gate));
                let ready = match gate.op {
                    Op::Once { .. } => quote!(!#memory),
                    _ => [self.now(gate), quote!(>= #memory)].into_iter().collect(),
                };
                quote!((::core::matches!(__state, #any) || #ready) &&)
            });
            let passes = test.map_or(quote!(true), |test| {
                let (idle, success) = (&test.idle, status(Outcome::Success));
                [test.tick(&quote!(&mut #idle)), quote!(== #success)].into_iter().collect()
            });
            let run = choice.tick_in_place(&cut);
            tick.extend(quote!(if #open #passes { break 'run (#run); }));
            choices.push(choice);
        }
        tick.extend([cut, status(Outcome::Failure)]);
        choosing(choices, tick, !matches!(node.children[0].op, Op::Case))
    }

    pub(super) fn best(&mut self, node: &Node, margin: Option<&Operand>) -> Watcher {
        let scores = node.children.iter().map(|arm| match &arm.op {
            Op::Score(score) => self.number(arm, "score", score),
            _ => quote!(0.0),
        });
        let scores: Vec<_> = scores.collect();
        let margin = margin.map_or(quote!(0.0), |margin| self.number(node, "margin", margin));
        let choices =
            self.choices(node, node.children.iter().map(|arm| if arm.is_arm() { &arm.children[0] } else { arm }));
        let (cut, running, failure) = (self.cut(node), running_index(&choices), status(Outcome::Failure));
        let indices: Vec<usize> = (0..choices.len()).collect();
        let runs = choices.iter().map(|choice| choice.tick_in_place(&cut));
        let tick = quote! {
            let mut __contest = __bt::number::Contest::new(#running);
            #(__contest.enter(#indices, #scores);)*
            match __contest.winner(#margin) { #(::core::option::Option::Some(#indices) => #runs)* _ => { #cut #failure } }
        };
        choosing(choices, tick, false)
    }

    pub(super) fn guarded(&mut self, node: &Node, go_on: Outcome) -> Watcher {
        let choices = self.choices(node, &node.children);
        let (cut, running, idle) = (self.cut(node), running_index(&choices), self.idle_variant(node.id).value);
        let (unchanged, go_on) = (go_on == Outcome::Success, status(go_on));
        let indices: Vec<usize> = (0..choices.len()).collect();
        let guards: Vec<_> = node.children.iter().map(|child| self.guard(child)).collect();
        let runs = choices.iter().map(|choice| choice.tick_in_place(&TokenStream::new()));
        let tick = quote! {
            let mut __at = ::core::option::Option::unwrap_or(#running, 0);
            #(if __at > #indices && #guards != #unchanged { #cut *__state = #idle; __at = 0; })*
            #(if __at <= #indices { let __status = #runs; if __status != #go_on { break 'run __status; } })*
            #go_on
        };
        choosing(choices, tick, true)
    }

    /// An expression: whether `node` says that it could run. Observers hear nothing of it.
    fn guard(&self, node: &Node) -> TokenStream {
        let children = node.children.iter().map(|child| self.guard(child));
        match (node.guard, &node.op) {
            (_, Op::Broken) | (Guard::Yes, _) => quote!(true),
            (Guard::Own, Op::User { .. } | Op::Subtree(_)) => self.leaf_guard(node),
            (Guard::Own, _) => self.succeeds(node),
            (Guard::First, _) => children.take(1).collect(),
            (Guard::Not, _) => quote!((#(!#children)*)),
            (Guard::All, _) => quote!((#(#children)&&*)),
            (Guard::Any, _) => quote!((#(#children)||*)),
        }
    }
}
