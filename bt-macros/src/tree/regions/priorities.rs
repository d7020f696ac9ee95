//! Supervisors that choose one child on every tick. Each has a variant for each child that can be the running one.

use bt_lang::ir::{Node, Op, Operand, Outcome, Precheck};
use bt_lang::spec::{Kind, Life};
use proc_macro2::TokenStream;
use quote::quote;

use super::supervisors::Supervisor;
use super::{shown, status, tick_in_local};
use crate::tree::analysis::Variant;
use crate::tree::{deadlines, memory, sites, state};

impl Supervisor<'_> {
    /// Ticks the child that `variant` holds. If it is not the running one, `make_way` comes first.
    fn tick_in_place(&self, variant: &Variant, make_way: Option<&TokenStream>) -> TokenStream {
        let any = state::any(variant);
        let store = self.store(variant);
        let open = state::open(self.unit, variant);
        let tick = &self.ticks(variant)[0];
        quote!({
            if !::core::matches!(__state, #any) { #make_way #store }
            #open
            #tick
        })
    }

    /// An expression: the index of the running child, as an `Option`.
    fn running_index(&self) -> TokenStream {
        let indices = 0..self.variants.len();
        let patterns = self.variants.iter().map(state::any);
        quote!(match __state { #(#patterns => __Some(#indices),)* _ => __None })
    }

    pub(super) fn reactive(&mut self, go_on: Outcome, halt_first: bool) -> TokenStream {
        self.emit_parts();
        let decide = self.decide_to_stay();
        let running = self.running_index();
        let probe = self.unit.probe();
        // The running child is not on trial, so its halt goes round the probe that holds the trial.
        let outer_probe = if halt_first { quote!(#probe.outer) } else { quote!(#probe) };
        let halt_running = self.scope.call_with("children", self.node.id, &quote!(__state, &mut __Halt), &outer_probe);
        let halt_running = quote!(#halt_running;);
        let go_on = status(go_on);
        let earlier = self.variants.len() - 1;
        let tries =
            self.node.children.iter().zip(self.variants).take(earlier).enumerate().map(|(index, (child, variant))| {
                let tick = self.tick_earlier(child, variant, &halt_running, halt_first);
                quote!(if __first <= #index {
                    let __status = #tick;
                    if __status != #go_on {
                        if __status != __Running { #halt_running }
                        break 'run __status;
                    }
                })
            });
        let last = self.tick_in_place(&self.variants[earlier], None);
        let trying = halt_first.then(|| {
            quote! {
                let mut __trial = <__bt::trial::Trial as ::core::default::Default>::default();
                let #probe = &mut __bt::trial::Trying { outer: #probe, own: __Some(&mut __trial) };
            }
        });
        quote! {
            #decide
            let __first = if __stays { ::core::option::Option::unwrap_or(#running, 0) } else { 0 };
            #trying
            #(#tries)*
            #last
        }
    }

    /// An expression that ticks `child`. It starts while a later one may still run, so it starts in a local variable.
    fn tick_earlier(
        &self,
        child: &Node,
        variant: &Variant,
        halt_running: &TokenStream,
        halt_first: bool,
    ) -> TokenStream {
        let whole = state::whole(self.unit, variant);
        let idle = state::idle(self.unit, child.id);
        let clear = self.clear();
        let resume = self.scope.call("tick", child.id, &quote!(__child0));
        let resume = quote!({
            __bt::leaf::Waits::rely(*__waits);
            let __status = #resume;
            if __status != __Running { #clear }
            __status
        });
        let start = tick_in_local(self.scope, child, halt_running);
        let start = quote! {
            let mut __child0 = #idle;
            let __status = #start;
            if let (__Running, __Some(__waits)) = (__status, __bt::leaf::Waits::EVIDENCE) { *__state = #whole; }
        };
        if !halt_first {
            return quote!(if let #whole = __state #resume else { #start __status });
        }
        let probe = self.unit.probe();
        let is_idle = state::is_idle(self.unit, self.node.id, &quote!(__state));
        quote!(loop {
            if let #whole = __state { break #resume }
            #probe.watch(!#is_idle);
            #start
            if !#probe.conclude() { break __status }
        })
    }

    pub(super) fn reactive_switch(&mut self) -> TokenStream {
        self.emit_parts();
        let decide = self.decide_to_stay();
        let halt_children = self.halt_children();
        let cases = self.node.children.iter().zip(self.variants).map(|(child, variant)| {
            let run = self.tick_in_place(variant, Some(&halt_children));
            let (Op::Case, [test, body]) = (&child.op, &child.children[..]) else {
                return quote!(if true { break 'run (#run); });
            };
            let is_open = self.is_open(body, variant).into_iter();
            let idle = state::idle(self.unit, test.id);
            let test = self.scope.call("tick", test.id, &quote!(&mut #idle));
            let any = state::any(variant);
            quote! {
                let __is_chosen = if __stays { ::core::matches!(__state, #any) } else { #(#is_open &&)* #test == __Success };
                if __is_chosen { break 'run (#run); }
            }
        });
        quote!(#decide #(#cases)* #halt_children __Failure)
    }

    /// If `body` is a gate, an expression: whether it runs or could start. If not, its case is passed over untested.
    fn is_open(&self, body: &Node, variant: &Variant) -> Option<TokenStream> {
        let spec = Some(self.unit.spec(body)).filter(|spec| spec.is_gate)?;
        let any = state::any(variant);
        let memory = memory::of(self.unit, body);
        let now = sites::now(self.unit);
        let has_cooled = deadlines::is_due(self.unit, Life::Kept, &now, &memory);
        let could_start = if spec.slots[0].kind == Kind::Deadline { has_cooled } else { quote!(!#memory) };
        Some(quote!((::core::matches!(__state, #any) || #could_start)))
    }

    pub(super) fn best(&mut self, margin: Option<&Operand>, fallback: bool) -> TokenStream {
        let decide = self.decide_to_stay();
        let scores = self.node.children.iter().map(|arm| match &arm.op {
            Op::Score(score) => {
                let score = sites::number(self.scope, self.out, arm, "score", score);
                shown::score(self.unit, arm, &score)
            }
            _ => quote!(0.0),
        });
        let scores: Vec<_> = scores.collect();
        let margin =
            margin.map_or(quote!(0.0), |margin| sites::number(self.scope, self.out, self.node, "margin", margin));
        self.emit_parts();
        let halt_children = self.halt_children();
        let running = self.running_index();
        let indices: Vec<usize> = (0..self.variants.len()).collect();
        let runs = self.variants.iter().map(|variant| self.tick_in_place(variant, Some(&halt_children)));
        let failed = self.unit.spec(self.node).slots.last().filter(|_| fallback);
        let failed = failed.map(|&slot| memory::place(self.unit, self.node, slot));
        let entries = indices.iter().zip(scores).map(|(index, score)| match &failed {
            Some(failed) => quote!(if #failed >> #index & 1 == 0 { __contest.enter(#index, #score) }),
            None => quote!(__contest.enter(#index, #score);),
        });
        let round = quote! {
            let __winner = if __stays { #running } else {
                let mut __contest = __bt::number::Contest::new(#running);
                #(#entries)*
                __contest.winner(#margin)
            };
            let __status = match __winner { #(__Some(#indices) => #runs)* _ => { #halt_children break 'run __Failure } };
        };
        let Some(failed) = failed else { return quote!(#decide #round __status) };
        let clear = self.clear();
        quote! {
            #decide
            let mut __stays = __stays;
            if __entering { #failed = 0; }
            loop {
                #round
                let (__Failure, __Some(__loser)) = (__status, __winner) else { break __status };
                #failed |= 1 << __loser;
                #clear
                __stays = false;
            }
        }
    }

    pub(super) fn prechecked(&mut self, go_on: Outcome) -> TokenStream {
        self.emit_parts();
        let halt_children = self.halt_children();
        let running = self.running_index();
        let clear = self.clear();
        let probe = self.unit.probe();
        // A child before the running one let the chain go on, so its precheck is expected to say the same.
        let unchanged = go_on == Outcome::Success;
        let go_on = status(go_on);
        let indices: Vec<usize> = (0..self.variants.len()).collect();
        let prechecks = self.node.children.iter().map(|child| self.precheck(child));
        let runs = self.variants.iter().map(|variant| self.tick_in_place(variant, None));
        quote! {
            let mut __at = ::core::option::Option::unwrap_or(#running, 0);
            #(if __at > #indices && !#probe.is_resuming() && #prechecks != #unchanged { #halt_children #clear __at = 0; })*
            #(if __at <= #indices { let __status = #runs; if __status != #go_on { break 'run __status; } })*
            #go_on
        }
    }

    /// An expression: whether `node` says that it could run. Observers hear nothing of it.
    fn precheck(&self, node: &Node) -> TokenStream {
        let children = node.children.iter().map(|child| self.precheck(child));
        match node.precheck {
            _ if matches!(node.op, Op::Broken) => quote!(true),
            Precheck::Yes => quote!(true),
            Precheck::Own => sites::holds(self.scope, node),
            Precheck::First => node.children.first().map(|child| self.precheck(child)).unwrap_or_default(),
            Precheck::Not => quote!((#(!#children)*)),
            Precheck::All => quote!((#(#children)&&*)),
            Precheck::Any => quote!((#(#children)||*)),
        }
    }
}
