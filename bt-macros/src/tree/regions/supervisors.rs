//! What all supervisors share, and those that wrap their children: `Timeout`, `With` and users' own nodes.

#![deny(clippy::wildcard_enum_match_arm)]

use bt_lang::ir::{Node, Op, Operand};
use bt_lang::spec::Life;
use proc_macro2::TokenStream;
use quote::quote;

use super::{Code, emit, one_tick, shown, status_of_one_tick, walk};
use crate::tree::analysis::{Region, Shape, Variant};
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::tree::unit::Unit;
use crate::tree::{deadlines, sites, state};

/// One supervisor, as its code is written.
pub(super) struct Supervisor<'a> {
    pub unit: &'a Unit<'a>,
    pub scope: &'a Scope<'a>,
    pub out: &'a mut Output,
    pub node: &'a Node,
    pub variants: &'a [Variant],
}

/// One supervisor's own part.
#[derive(Default)]
pub(super) struct Rule {
    /// Gives the tick's status, or breaks `'run` with it. `__entering` says whether the run is new.
    pub tick: TokenStream,
    /// Whether children may still be running when it ends.
    pub leaves_children: bool,
    /// What it does after its children when it is halted, and when it ends by itself.
    pub on_halt: TokenStream,
    pub on_end: TokenStream,
}

impl From<TokenStream> for Rule {
    fn from(tick: TokenStream) -> Self {
        Self { tick, ..Self::default() }
    }
}

pub(super) fn code(scope: &Scope<'_>, out: &mut Output, node: &Node, region: &Region) -> Code {
    let unit = scope.unit;
    let mut supervisor = Supervisor { unit, scope, out, node, variants: &region.variants };
    let Rule { tick, leaves_children, on_halt, on_end } = supervisor.rule();
    let halt_children = supervisor.halt_children();
    let halt_leftovers = leaves_children.then_some(&halt_children);
    let is_idle = state::is_idle(unit, node.id, &quote!(__state));
    let clear = (region.shape != Shape::Tagless).then(|| supervisor.clear());
    let enter = unit.tell_enter(node);
    let result = unit.tell_result(node, &quote!(__status));
    let halted = unit.tell_halt(node);
    let find_entering = (!region.is_untagged).then(|| quote!(let __entering = #is_idle;));
    let tick = quote! {
        #find_entering
        if __entering { #enter }
        let __status: __Status = 'run: { #tick };
        if let __Running = __status { return __status }
        #halt_leftovers #on_end #clear #result
        __status
    };
    let mut children = walk::running_nodes(scope, out, node, region);
    // The tick halts its children too, so it shares that part of the walk.
    if leaves_children || region.shape == Shape::Choosing {
        let head = scope.walk_signature("children", node.id);
        let inline = super::inline_halts();
        out.functions.extend(quote!(#inline #head { #children }));
        children = scope.call("children", node.id, &quote!(__state, __request));
    }
    // Halting an idle child does nothing, so without a tag only an observer pays for the test.
    let meet = quote!(if let (false, __Some(__query)) = (__was_idle, __request.query()) {
        __query.meet_uninterruptible()
    });
    let meet = matches!(node.op, Op::Uninterruptible).then_some(meet);
    let walk =
        quote!(let __was_idle = #is_idle; #meet #children; if __R::HALTS && !__was_idle { #on_halt #clear #halted });
    Code { tick, walk }
}

impl Supervisor<'_> {
    fn rule(&mut self) -> Rule {
        match &self.node.op {
            Op::Reactive { go_on, halt_first, .. } => self.reactive(*go_on, *halt_first).into(),
            Op::Prechecked { go_on } => self.prechecked(*go_on).into(),
            Op::Switch { .. } => self.reactive_switch().into(),
            Op::Best { margin, fallback, .. } => self.best(margin.as_ref(), *fallback).into(),
            Op::Parallel { successes, failures, forgiving } => self.parallel(*successes, *failures, *forgiving),
            Op::ReactiveParallel => self.reactive_parallel().into(),
            Op::Timeout(duration) => self.timeout(duration).into(),
            Op::Uninterruptible => self.uninterruptible().into(),
            Op::Watchdog => self.watchdog().into(),
            Op::With(_) => self.with().into(),
            Op::User { .. } => self.control(),
            // These stand in flat regions, and never come here.
            Op::Chain { .. } | Op::IfElse | Op::Case | Op::Score(_) | Op::Rotate { .. } | Op::Broken => Rule::default(),
            Op::RandomChoice { .. } | Op::Finally | Op::Map { .. } | Op::Loop(_) | Op::Each { .. } => Rule::default(),
            Op::Delay(_) | Op::Cooldown { .. } | Op::Once { .. } | Op::Fresh | Op::Assert { .. } => Rule::default(),
            Op::Poke | Op::Listen(_) | Op::Detached(_) | Op::Const(_) | Op::Wait { .. } => Rule::default(),
            Op::WaitFor(_) | Op::Data(_) | Op::Subtree(_) | Op::Every(_) => Rule::default(),
        }
    }

    /// Emits the region of each part.
    pub fn emit_parts(&mut self) {
        let inner = self.scope.inside(self.node);
        for part in self.node.parts() {
            emit(&inner, self.out, part);
        }
    }

    /// For each region that `variant` holds, the call that ticks it once the fields are bound.
    pub fn ticks(&self, variant: &Variant) -> Vec<TokenStream> {
        let inner = self.scope.inside(self.node);
        let tick = |(field, root)| {
            let name = state::field_name(self.unit, field);
            let entering = self.unit.analysis.regions[&root].is_untagged.then(|| quote!(, __entering));
            inner.call("tick", root, &quote!(#name #entering))
        };
        variant.children().map(tick).collect()
    }

    /// As [`Self::ticks`], but the calls halt.
    pub fn halts(&self, variant: &Variant) -> Vec<TokenStream> {
        variant.children().map(|(field, root)| self.scope.halt(root, &state::field_name(self.unit, field))).collect()
    }

    /// The statement that makes the region idle.
    pub fn clear(&self) -> TokenStream {
        state::clear(self.unit, self.node.id)
    }

    /// Statements that store `variant` with idle children. Its other fields are in variables of their names.
    pub fn store(&self, variant: &Variant) -> TokenStream {
        let names = variant.children().map(|(field, _)| state::field_name(self.unit, field));
        let values = variant.children().map(|(_, root)| state::idle(self.unit, root));
        let whole = state::whole(self.unit, variant);
        quote!(#(let #names = #values;)* *__state = #whole;)
    }

    /// The statement that binds the fields of its one variant.
    pub fn open(&self) -> TokenStream {
        state::open(self.unit, &self.variants[0])
    }

    /// The statement that halts its running children, from left to right.
    pub fn halt_children(&self) -> TokenStream {
        let call = self.scope.call("children", self.node.id, &quote!(__state, &mut __Halt));
        quote!(#call;)
    }

    fn timeout(&mut self, duration: &Operand) -> TokenStream {
        let now = sites::now(self.unit);
        let micros = deadlines::micros(self.scope, self.out, self.node, "duration", duration);
        let deadline = deadlines::after(self.unit, Life::Running, &now, &micros);
        let probe = self.unit.probe();
        let is_due = deadlines::is_due(self.unit, Life::Running, &now, &quote!(*__deadline));
        self.emit_parts();
        let open = self.open();
        let tick = &self.ticks(&self.variants[0])[0];
        let halt = &self.halts(&self.variants[0])[0];
        quote! {
            #open
            if __entering {
                *__deadline = #deadline;
            } else if #is_due && !#probe.is_resuming() {
                #halt;
                break 'run __Failure
            }
            #tick
        }
    }

    fn uninterruptible(&mut self) -> TokenStream {
        self.emit_parts();
        let open = self.open();
        let tick = &self.ticks(&self.variants[0])[0];
        quote!(#open #tick)
    }

    fn watchdog(&mut self) -> TokenStream {
        let probe = self.unit.probe();
        let test = status_of_one_tick(self.scope, self.out, &self.node.children[0], true);
        emit(self.scope, self.out, &self.node.children[1]);
        let fallback = one_tick(self.scope, self.out, &self.node.children[2], true);
        let open = self.open();
        let tick = &self.ticks(&self.variants[0])[0];
        let halt = &self.halts(&self.variants[0])[0];
        quote! {
            #open
            let __tested = if #probe.is_resuming() { __Success } else { #test };
            match __tested {
                __Success => #tick,
                __Failure => { #halt; #fallback __Failure }
                __Running => { #halt; __Failure }
            }
        }
    }

    fn with(&mut self) -> TokenStream {
        let bind = sites::bind_keys(self.scope, self.out, self.node, &quote!(break 'run __Failure));
        self.emit_parts();
        let store = self.store(&self.variants[0]);
        let open = self.open();
        let tick = &self.ticks(&self.variants[0])[0];
        let tell = shown::with_keys(self.unit, self.node);
        quote!(if __entering { #bind #store } #open let __status = #tick; #tell __status)
    }

    /// A user's decorator or composite.
    fn control(&mut self) -> Rule {
        sites::control(self.scope, self.out, self.node);
        self.emit_parts();
        let variant = &self.variants[0];
        let leaf = self.unit.leaf(self.node.id);
        let name = &self.node.name;
        let count = self.node.children.len();
        let probe = self.unit.probe();
        let hook = |call| self.scope.call_unobserved("hook", self.node.id, &quote!(__bt::leaf::Call::#call, __own));
        let start = hook(quote!(Start));
        let enter = hook(quote!(Enter(#count)));
        let after = hook(quote!(After { children: #count, child: __child, result: __result }));
        let store = self.store(variant);
        let open = self.open();
        let indices: Vec<usize> = (0..count).collect();
        let ticks = self.ticks(variant);
        let halts = self.halts(variant);
        let tick = quote! {
            if __entering {
                let mut __own = <#leaf as __bt::leaf::NodeType>::state();
                { let __own = &mut __own; #start; }
                #store
            }
            #open
            let mut __step = match #probe.resumed_pass() { __Some(__pass) => __core::Step::Tick(__pass.child()), __None => #enter };
            loop {
                let (__child, __result) = match __step {
                    __core::Step::Return(__status) => break __status,
                    #(
                        __core::Step::Tick(#indices) => {
                            #probe.fork(__Pass::new(false), #indices);
                            let __result = #ticks;
                            if #probe.join() { return __Running }
                            (#indices, __result)
                        }
                        __core::Step::Halt(#indices) => { #halts; (#indices, __Failure) }
                    )*
                    __core::Step::Tick(__child) | __core::Step::Halt(__child) => __bt::leaf::no_such_child(#name, __child, #count),
                    _ => break __Failure,
                };
                __step = #after;
            }
        };
        let whole = state::whole(self.unit, variant);
        let idle = state::idle(self.unit, self.node.id);
        // The state is taken out first, so that a halt after a panic in these hooks does not call them again.
        let last =
            |hooks: &[TokenStream]| quote!(if let #whole = &mut ::core::mem::replace(__state, #idle) { #(#hooks;)* });
        let hooks = [hook(quote!(Halt)), hook(quote!(Stop))];
        Rule { tick, leaves_children: true, on_halt: last(&hooks), on_end: last(&hooks[1..]) }
    }
}
