//! Supervisors that choose one child on every tick. Each has a variant for each child that can be the running one.

use bt_lang::ir::{Node, Op, Operand, Outcome, Precheck};
use bt_lang::spec::{Kind, Life};
use proc_macro2::TokenStream;
use quote::quote;

use super::supervisors::Supervisor;
use super::{FAILURE, RUNNING, SUCCESS, status, tick_in_local};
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

    /// An earlier child starts while the later one still runs, so it starts in a local variable.
    pub(super) fn reactive(&mut self, go_on: Outcome) -> TokenStream {
        self.emit_parts();
        let halt_children = self.halt_children();
        let clear = self.clear();
        let go_on = status(go_on);
        let earlier = self.variants.len() - 1;
        let tries = self.node.children.iter().zip(self.variants).take(earlier).map(|(child, variant)| {
            let whole = state::whole(self.unit, variant);
            let idle = state::idle(self.unit, child.id);
            let resume = self.scope.call("tick", child.id, &quote!(__child0));
            let start = tick_in_local(self.scope, child, &halt_children);
            quote! {{
                let __status = if let #whole = __state {
                    __bt::leaf::Waits::rely(*__waits);
                    let __status = #resume;
                    if __status != #RUNNING { #clear }
                    __status
                } else {
                    let mut __child0 = #idle;
                    let __status = #start;
                    if let (#RUNNING, __Some(__waits)) = (__status, __bt::leaf::Waits::EVIDENCE) {
                        *__state = #whole;
                    }
                    __status
                };
                if __status != #go_on {
                    if __status != #RUNNING { #halt_children }
                    break 'run __status;
                }
            }}
        });
        let last = self.tick_in_place(&self.variants[earlier], None);
        quote!(#(#tries)* #last)
    }

    pub(super) fn reactive_switch(&mut self) -> TokenStream {
        self.emit_parts();
        let halt_children = self.halt_children();
        let cases = self.node.children.iter().zip(self.variants).map(|(child, variant)| {
            let run = self.tick_in_place(variant, Some(&halt_children));
            let (Op::Case, [test, body]) = (&child.op, &child.children[..]) else {
                return quote!(if true { break 'run (#run); });
            };
            let is_open = self.is_open(body, variant).into_iter();
            let idle = state::idle(self.unit, test.id);
            let test = self.scope.call("tick", test.id, &quote!(&mut #idle));
            quote!(if #(#is_open &&)* #test == #SUCCESS { break 'run (#run); })
        });
        quote!(#(#cases)* #halt_children #FAILURE)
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

    pub(super) fn best(&mut self, margin: Option<&Operand>) -> TokenStream {
        let scores = self.node.children.iter().map(|arm| match &arm.op {
            Op::Score(score) => sites::number(self.scope, self.out, arm, "score", score),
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
        quote! {
            let mut __contest = __bt::number::Contest::new(#running);
            #(__contest.enter(#indices, #scores);)*
            match __contest.winner(#margin) { #(__Some(#indices) => #runs)* _ => { #halt_children #FAILURE } }
        }
    }

    pub(super) fn prechecked(&mut self, go_on: Outcome) -> TokenStream {
        self.emit_parts();
        let halt_children = self.halt_children();
        let running = self.running_index();
        let clear = self.clear();
        // A child before the running one let the chain go on, so its precheck is expected to say the same.
        let unchanged = go_on == Outcome::Success;
        let go_on = status(go_on);
        let indices: Vec<usize> = (0..self.variants.len()).collect();
        let prechecks = self.node.children.iter().map(|child| self.precheck(child));
        let runs = self.variants.iter().map(|variant| self.tick_in_place(variant, None));
        quote! {
            let mut __at = ::core::option::Option::unwrap_or(#running, 0);
            #(if __at > #indices && #prechecks != #unchanged { #halt_children #clear __at = 0; })*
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
            Precheck::First => children.take(1).collect(),
            Precheck::Not => quote!((#(!#children)*)),
            Precheck::All => quote!((#(#children)&&*)),
            Precheck::Any => quote!((#(#children)||*)),
        }
    }
}
