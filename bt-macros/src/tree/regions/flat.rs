//! A flat region: one function that jumps to where the tree was waiting.
//!
//! Each node adds its code in source order, and leaves it by a jump to one of its parent's labels.
//! Counters live in local variables, and are stored in the variant only while the tree waits.

#![deny(clippy::wildcard_enum_match_arm)]

use bt_lang::ir::{Node, NodeId, Op, Outcome};
use bt_lang::spec::Life;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::blocks::{Blocks, Label};
use super::{Code, dispatch, status, walk};
use crate::tree::analysis::{Field, Region, Variant};
use crate::tree::output::Output;
use crate::tree::scope::Scope;
use crate::tree::unit::Unit;
use crate::tree::{COMPACT, memory, state};

/// Where a node goes when it ends.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    pub success: Label,
    pub failure: Label,
}

impl Exits {
    pub fn on(self, outcome: Outcome) -> Label {
        match outcome {
            Outcome::Success => self.success,
            Outcome::Failure => self.failure,
        }
    }

    /// The same, but that `outcome` goes to `label`.
    pub fn but(self, outcome: Outcome, label: Label) -> Self {
        match outcome {
            Outcome::Success => Self { success: label, ..self },
            Outcome::Failure => Self { failure: label, ..self },
        }
    }
}

/// The code of one region, as it is written.
pub(super) struct Flat<'a> {
    pub unit: &'a Unit<'a>,
    pub scope: &'a Scope<'a>,
    pub out: &'a mut Output,
    pub region: &'a Region,
    pub tick: Blocks,
    /// What its nodes do when they are halted, innermost first.
    pub halt_work: TokenStream,
    pub locals: TokenStream,
    /// Whether a loop goes back to `'dispatch`.
    pub redispatches: bool,
    resume_arms: Vec<TokenStream>,
}

/// The statements that deal with the variant in which a node waits.
pub(super) struct Waiting {
    /// Stores it, with its own fields from variables of their names.
    pub store: TokenStream,
    /// Binds its fields.
    pub open: TokenStream,
    /// With its fields bound, loads the counters and makes the region idle.
    pub leave: TokenStream,
}

/// The local variable of `node`'s counter `name`.
pub(super) fn counter(node: NodeId, name: &str) -> Ident {
    format_ident!("__{name}{node}")
}

pub(super) fn code(scope: &Scope<'_>, out: &mut Output, root: &Node, region: &Region) -> Code {
    let mut flat = Flat {
        unit: scope.unit,
        scope,
        out,
        region,
        tick: Blocks::default(),
        halt_work: TokenStream::new(),
        locals: TokenStream::new(),
        redispatches: false,
        resume_arms: Vec::new(),
    };
    let entry = flat.tick.label();
    let exits = flat.exits();
    flat.tick.place(entry);
    flat.node(root, exits);
    // A region that is one leaf returns that leaf's status.
    for outcome in [Outcome::Success, Outcome::Failure].into_iter().filter(|_| !has_own_status(root)) {
        let status = status(outcome);
        flat.tick.place(exits.on(outcome));
        flat.tick.add(quote!(return #status;));
    }
    let after_halt = flat.after_halt(root);
    let Flat { tick, locals, redispatches, resume_arms, .. } = flat;
    let tick = tick.finish(dispatch::to_arms(&resume_arms));
    let tick = if redispatches { quote!('dispatch: loop { #tick }) } else { tick };
    let idle = state::idle(scope.unit, root.id);
    let has_leaves = region.variants.iter().any(|variant| variant.fields.contains(&Field::Leaf(variant.node)));
    let guard = has_leaves.then(|| quote!(let mut __guard = __bt::unwinding::Ending::new(__state, #idle); let (__state, __ending) = __guard.parts();));
    let running_nodes = walk::running_nodes(scope, out, root, region);
    // None of that work is for an idle region, so the test only saves time.
    let was_running = (!COMPACT).then(|| quote!(&&__tag != 0));
    let walk = quote!(#guard let __tag = __tag_of(__state); #running_nodes if __R::HALTS #was_running { #after_halt });
    Code { tick: quote!(#guard #locals #tick), walk }
}

/// Whether the node ends with a status in a variable, and not by a jump for each result.
fn has_own_status(node: &Node) -> bool {
    node.op.path().is_some() || matches!(node.op, Op::Const(_) | Op::Data(_))
}

impl<'a> Flat<'a> {
    fn exits(&mut self) -> Exits {
        Exits { success: self.tick.label(), failure: self.tick.label() }
    }

    /// Adds the code that enters `node`.
    pub fn node(&mut self, node: &Node, exits: Exits) {
        if node.id != self.region.root && self.unit.analysis.regions.contains_key(&node.id) {
            self.nested(node, exits);
        } else if node.op.path().is_some() {
            self.user_leaf(node, exits);
        } else if matches!(node.op, Op::Const(_) | Op::Data(_)) {
            self.instant(node, exits);
        } else {
            self.inner(node, exits);
        }
    }

    /// A node with exits of its own, where it tells the observer and does its last work.
    fn inner(&mut self, node: &Node, outer: Exits) {
        let own = self.exits();
        for slot in self.unit.spec(node).slots_of(Life::Running).filter(|_| !node.children.is_empty()) {
            let variable = counter(node.id, slot.name);
            let (ty, first_value) = state::plain_slot(self.unit, slot);
            self.locals.extend(quote!(let mut #variable: #ty = #first_value;));
        }
        self.tick.add(self.unit.tell_enter(node));
        let last_work = self.body(node, own);
        for (outcome, work) in [(Outcome::Success, last_work.success), (Outcome::Failure, last_work.failure)] {
            self.tick.place(own.on(outcome));
            self.tick.add(work);
            self.tick.add(self.unit.tell_result(node, &status(outcome)));
            self.tick.go(outer.on(outcome));
        }
    }

    fn body(&mut self, node: &Node, own: Exits) -> LastWork {
        match &node.op {
            Op::Chain { go_on, resuming: true } => return self.resuming_chain(node, *go_on, own),
            Op::Rotate { rewind_on_halt } => return self.rotate(node, *rewind_on_halt, own),
            Op::Finally => return self.finally(node, own),
            Op::Chain { go_on, .. } => self.chain(&node.children, *go_on, own),
            Op::IfElse => self.if_else(node, own),
            Op::Switch { .. } => self.switch(node, own),
            Op::RandomChoice { weights } => self.random_choice(node, weights.as_ref(), own),
            Op::Map { success, failure } => {
                self.node(&node.children[0], Exits { success: own.on(*success), failure: own.on(*failure) });
            }
            Op::Loop(rule) => self.rounds(node, rule, own),
            Op::Every(period) => self.every(node, period, own),
            Op::Each { list, item, kept } => self.each(node, list, item, kept.as_ref(), own),
            Op::Delay(duration) => self.delay(node, duration, own),
            Op::Cooldown { duration, after, wait } => self.cooldown(node, duration, *after, *wait, own),
            Op::Once { forgiving } => return self.once(node, *forgiving, own),
            Op::Fresh => {
                self.tick.add(memory::forget_below(self.unit, node));
                self.node(&node.children[0], own);
            }
            Op::Assert { message, panic } => return self.assert(node, message, *panic, own),
            Op::Detached(detached) => self.detached(node, detached, own),
            Op::Poke => self.poke(node, own),
            Op::Listen(_) => self.listen(node),
            Op::Wait { duration, jitter, strict } => self.wait(node, duration, jitter.as_ref(), *strict, own),
            Op::WaitFor(_) => self.wait_for(node, own),
            // A node with a mistake, or an arm of one. Its children are still checked.
            Op::Broken | Op::Case | Op::Score(_) => self.chain(&node.children, Outcome::Success, own),
            // These are leaves or supervisors, which never come here.
            Op::User { .. } | Op::Subtree(_) | Op::Const(_) | Op::Data(_) | Op::With(_) | Op::Timeout(_) => {}
            Op::Reactive { .. } | Op::Prechecked { .. } | Op::Best { .. } | Op::Watchdog => {}
            Op::Parallel { .. } | Op::ReactiveParallel | Op::Uninterruptible => {}
        }
        LastWork::default()
    }

    fn variant(&self, node: &Node) -> &'a Variant {
        self.region.variant_of(node).expect("a node that waits in its code also does in its spec")
    }

    /// The statement that makes the region idle.
    pub fn clear(&self) -> TokenStream {
        state::clear(self.unit, self.region.root)
    }

    pub fn waiting(&self, node: &Node) -> Waiting {
        let variant = self.variant(node);
        let variable = |field| {
            let Field::Counter(owner, slot) = field else { return None };
            Some(counter(owner, slot.name).into_token_stream())
        };
        let name = |field| state::field_name(self.unit, field);
        let value = state::with_fields(self.unit, variant, &|field| variable(field).unwrap_or_else(|| name(field)));
        let counters = variant.fields.iter().filter_map(|&field| Some((variable(field)?, name(field))));
        let loads = counters.map(|(variable, name)| quote!(#variable = *#name;));
        let clear = self.clear();
        Waiting {
            store: quote!(*__state = #value;),
            open: state::open(self.unit, variant),
            leave: quote!(#(#loads)* #clear),
        }
    }

    /// Says what a tick does when it finds `node` waiting, with its variant's fields bound. That ends in a jump or a return.
    pub fn on_resume(&mut self, node: &Node, resume: &TokenStream) {
        let whole = state::whole(self.unit, self.variant(node));
        self.resume_arms.push(quote!(#whole => { #resume }));
    }
}

/// What a node does last, for each of its results.
#[derive(Default)]
pub(super) struct LastWork {
    pub success: TokenStream,
    pub failure: TokenStream,
}

impl LastWork {
    /// The same work after S and F.
    pub fn on_result(work: TokenStream) -> Self {
        Self { success: work.clone(), failure: work }
    }
}
