//! A flat region: one enum, and one function that jumps to where the tree was waiting.
//!
//! Each node adds its code in source order, and leaves it by a jump to one of its parent's labels.
//! Counters live in local variables, and are stored in the variant only while the tree waits.

use bt_lang::ir::{Node, NodeId, Op, Outcome};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::blocks::{Blocks, Label};
use super::{Code, Field, Holds, Variant, plan};
use crate::tree::machine::{Machine, status};

/// Where a node goes when it ends, and where a halt goes after it.
#[derive(Clone, Copy)]
pub(super) struct Exits {
    pub success: Label,
    pub failure: Label,
    pub halted: Label,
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

pub(super) struct Flat<'m, 'a> {
    pub machine: &'m mut Machine<'a>,
    pub root: NodeId,
    pub tick: Blocks,
    pub halt: Blocks,
    /// The statement that makes the region idle.
    pub clear: TokenStream,
    /// The counters of the current node's ancestors: each one's variable, and its field.
    pub counters: Vec<(Ident, Field)>,
    pub locals: TokenStream,
    /// Whether a loop goes back to `'dispatch`.
    pub redispatches: bool,
    variants: Vec<Variant>,
    resume_arms: TokenStream,
    halt_arms: TokenStream,
    ask_arms: TokenStream,
}

/// What to do in a variant, with its fields bound.
#[derive(Default)]
pub(super) struct Arms {
    /// Leaves by a jump or a return.
    pub resume: TokenStream,
    /// What comes before the ancestors are halted.
    pub halt: TokenStream,
    /// Empty for `Wake::Now`.
    pub ask: TokenStream,
}

impl Machine<'_> {
    pub(super) fn flat(&mut self, root: &Node) -> Code {
        let rest = self.idle_variant(root.id);
        let idle = &rest.value;
        let mut flat = Flat {
            machine: self,
            root: root.id,
            tick: Blocks::default(),
            halt: Blocks::default(),
            clear: quote!(*__state = #idle;),
            counters: Vec::new(),
            locals: TokenStream::new(),
            redispatches: false,
            variants: Vec::new(),
            resume_arms: TokenStream::new(),
            halt_arms: TokenStream::new(),
            ask_arms: TokenStream::new(),
        };
        let (entry, exits) = (flat.tick.label(), flat.exits());
        flat.tick.place(entry);
        flat.node(root, exits);
        for outcome in [Outcome::Success, Outcome::Failure] {
            let status = status(outcome);
            flat.tick.place(exits.on(outcome));
            flat.tick.add(quote!(return #status;));
        }
        flat.halt.place(exits.halted);
        let Flat { tick, halt, locals, redispatches, variants, resume_arms, halt_arms, ask_arms, .. } = flat;
        let idle = &rest.pattern;
        let tick = tick.finish(quote!(match __state { #idle => {} #resume_arms }));
        let halt = halt.finish(quote!(match __state { #idle => return, #halt_arms }));
        let tick = if redispatches { quote!('dispatch: loop { #tick }) } else { tick };
        Code { rest, variants, tick: quote!(#locals #tick), halt, ask: ask_arms }
    }
}

impl Flat<'_, '_> {
    fn exits(&mut self) -> Exits {
        Exits { success: self.tick.label(), failure: self.tick.label(), halted: self.halt.label() }
    }

    /// Adds the code that enters `node`.
    pub fn node(&mut self, node: &Node, exits: Exits) {
        if plan::is_watcher(node) || (node.id != self.root && self.machine.cuts.contains(&node.id)) {
            return self.nested(node, exits);
        }
        match &node.op {
            Op::User { .. } | Op::Subtree(_) => self.user_leaf(node, exits),
            Op::Const(_) | Op::Data(_) => self.instant(node, exits),
            _ => self.inner(node, exits),
        }
    }

    /// A node with exits of its own, where it tells the observer and does its last work.
    fn inner(&mut self, node: &Node, outer: Exits) {
        let own = self.exits();
        let counters = self.counters.len();
        self.tick.add(self.machine.tell_enter(node));
        let last_work = self.body(node, own);
        self.counters.truncate(counters);
        for (outcome, work) in [(Outcome::Success, last_work.success), (Outcome::Failure, last_work.failure)] {
            let (tell, jump) = (self.machine.tell_result(node, &status(outcome)), self.tick.jump(outer.on(outcome)));
            self.tick.place(own.on(outcome));
            self.tick.add(quote!(#work #tell #jump;));
        }
        let (work, tell, jump) = (last_work.halted, self.machine.tell_halt(node), self.halt.jump(outer.halted));
        self.halt.place(own.halted);
        self.halt.add(quote!(#work #tell #jump;));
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
                self.node(&node.children[0], Exits { success: own.on(*success), failure: own.on(*failure), ..own });
            }
            Op::Loop(rule) => self.rounds(node, rule, own),
            Op::Each { list, item, kept } => self.each(node, list, item, kept.as_ref(), own),
            Op::Delay(duration) => self.delay(node, duration, own),
            Op::Cooldown { duration, after, wait } => self.cooldown(node, duration, *after, *wait, own),
            Op::Once { forgiving } => return self.once(node, *forgiving, own),
            Op::Fresh => {
                self.tick.add(self.machine.forget_below(node));
                self.node(&node.children[0], own);
            }
            Op::Assert { message, panic } => return self.assert(node, message, *panic, own),
            Op::Detached(detached) => self.detached(node, detached, own),
            Op::Poke => self.poke(node, own),
            Op::Listen(event) => self.listen(node, event, own),
            Op::Wait { duration, jitter, strict } => self.wait(node, duration, jitter.as_ref(), *strict, own),
            Op::WaitFor(event) => self.wait_for(node, event, own),
            // A node with a mistake, or an arm of one. Its children are still checked.
            _ => self.chain(&node.children, Outcome::Success, own),
        }
        LastWork::default()
    }

    /// Adds a jump to `label`.
    pub fn go(&mut self, label: Label) {
        let jump = self.tick.jump(label);
        self.tick.add(quote!(#jump;));
    }

    /// Declares a counter that lasts while `node` runs, and gives its variable.
    pub fn counter(&mut self, node: &Node, name: &str, ty: TokenStream) -> Ident {
        let variable = format_ident!("{name}{}", node.id);
        self.locals.extend(quote!(let mut #variable: #ty = ::core::default::Default::default();));
        self.counters.push((variable.clone(), Field::new(&format!("saved_{variable}"), Holds::Copied(ty))));
        variable
    }

    /// A variant that holds the counters and `payload`.
    pub fn variant(&self, node: &Node, payload: Option<Field>) -> Variant {
        let name = node.name.rsplit("::<").last().and_then(|path| path.rsplit("::").next()).unwrap_or_default();
        let fields = self.counters.iter().map(|(_, field)| field.clone()).chain(payload).collect();
        Variant::new(
            self.root,
            format_ident!("{}{}", name.trim_start_matches("r#"), format!("_{}", node.id)),
            node.id,
            fields,
        )
    }

    /// The statement that stores `variant`, whose payload is in a variable of its field's name.
    pub fn store(&self, variant: &Variant) -> TokenStream {
        let counters = self.counters.iter().map(|(variable, Field { name, .. })| quote!(#name: #variable));
        let (path, payload) = (&variant.path, variant.fields.get(self.counters.len()).map(|field| &field.name));
        quote!(*__state = #path { #(#counters,)* #payload };)
    }

    /// The statements that leave a variant whose fields are bound: they load the counters, and drop the rest.
    pub fn leave(&self) -> TokenStream {
        let (clear, loads) =
            (&self.clear, self.counters.iter().map(|(variable, Field { name, .. })| quote!(#variable = *#name;)));
        quote!(#(#loads)* #clear)
    }

    /// Adds `variant` to the region. A halt in it goes on to `halted`.
    pub fn declare(&mut self, variant: Variant, Arms { resume, halt, ask }: Arms, halted: Label) {
        let (whole, clear, jump) = (variant.whole(), &self.clear, self.halt.jump(halted));
        self.resume_arms.extend(quote!(#whole => { #resume }));
        self.halt_arms.extend(quote!(#whole => { #halt #clear #jump }));
        if !ask.is_empty() {
            self.ask_arms.extend(quote!(#whole => { #ask }));
        }
        self.variants.push(variant);
    }
}

/// What a node does last, for each way that it can end.
#[derive(Default)]
pub(super) struct LastWork {
    pub success: TokenStream,
    pub failure: TokenStream,
    pub halted: TokenStream,
}

impl LastWork {
    /// The same work after S and F, and none after a halt.
    pub fn on_result(work: TokenStream) -> Self {
        Self { success: work.clone(), failure: work, halted: TokenStream::new() }
    }
}
