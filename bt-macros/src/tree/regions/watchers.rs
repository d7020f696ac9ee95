//! What all watchers share, and those that wrap their children: `Timeout`, `With` and users' own nodes.

use bt_lang::ir::{Binding, Node, Op, Operand, Outcome};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::wrappers::deadline_field;
use super::{Code, Field, Holds, Region, Rest, Variant};
use crate::tree::machine::{Machine, running, status};

/// One watcher's own part.
#[derive(Default)]
pub(super) struct Watcher {
    pub variants: Vec<Variant>,
    /// Its rest, if it is not the variant `Idle`.
    pub rest: Option<Rest>,
    /// Gives the tick's status, or breaks `'run` with it. `__entering` says whether the run is new.
    pub tick: TokenStream,
    /// Whether children may still be running when it ends.
    pub leaves_children: bool,
    /// What it does after its children when it is halted, and what it does last however it ends.
    pub on_halt: TokenStream,
    pub on_stop: TokenStream,
    pub ask: TokenStream,
}

pub(super) fn child_field(index: usize, region: &Region) -> Field {
    Field::new(&format!("child{index}"), Holds::Region(region.clone()))
}

pub(super) fn child_state(index: usize) -> TokenStream {
    let name = format_ident!("__child{index}");
    quote!(#name)
}

/// The one variant of a watcher whose children all have room at once, and the statement that stores it.
///
/// The statement takes the `own` fields from variables of their names.
pub(super) fn all_children(node: &Node, own: Vec<Field>, regions: &[Region]) -> (Variant, TokenStream) {
    let children = regions.iter().enumerate().map(|(index, region)| child_field(index, region));
    let variant = Variant::new(node.id, format_ident!("Running"), node.id, own.into_iter().chain(children).collect());
    let (names, idle, whole) =
        ((0..regions.len()).map(child_state), regions.iter().map(|region| &region.idle), variant.whole());
    (variant, quote!(#(let #names = #idle;)* *__state = #whole;))
}

/// The one variant of a watcher that runs exactly while one of its children does, and its rest.
///
/// `own` has each other field with a value for it, which means nothing until the watcher is entered.
pub(super) fn tagless(node: &Node, own: Vec<(Field, TokenStream)>, regions: &[Region]) -> (Variant, Rest) {
    let (own, unset): (Vec<_>, Vec<_>) = own.into_iter().unzip();
    let (variant, _) = all_children(node, own, regions);
    let (path, names) = (&variant.path, variant.fields.iter().map(|field| &field.name));
    let values = unset.iter().chain(regions.iter().map(|region| &region.idle));
    let (children, patterns) = ((0..regions.len()).map(child_state), regions.iter().map(|region| &region.idle_pattern));
    let rest = Rest {
        value: quote!(#path { #(#names: #values),* }),
        pattern: quote!(#path { #(#children: #patterns,)* .. }),
        is_variant: false,
    };
    (variant, rest)
}

impl Machine<'_> {
    pub(super) fn watcher(&mut self, node: &Node) -> Code {
        let outer_keys = self.bound_keys.len();
        let watcher = match &node.op {
            Op::Reactive { go_on } => self.reactive(node, *go_on),
            Op::Guarded { go_on } => self.guarded(node, *go_on),
            Op::Switch { .. } => self.reactive_switch(node),
            Op::Best { margin } => self.best(node, margin.as_ref()),
            Op::Parallel { successes, failures, forgiving } => self.parallel(node, *successes, *failures, *forgiving),
            Op::ReactiveParallel => self.reactive_parallel(node),
            Op::Timeout(duration) => self.timeout(node, duration),
            Op::Watchdog => self.watchdog(node),
            Op::With(bindings) => self.with(node, bindings),
            _ => self.control(node),
        };
        self.bound_keys.truncate(outer_keys);
        self.declare_cut(node, &watcher.variants);
        let Watcher { variants, rest, tick, leaves_children, on_halt, on_stop, ask } = watcher;
        let rest = rest.unwrap_or_else(|| self.idle_variant(node.id));
        let (Rest { value: idle, pattern: is_idle, .. }, running, cut) = (&rest, running(), self.cut(node));
        let clear = rest.is_variant.then(|| quote!(*__state = #idle;));
        let (enter, result, halted) =
            (self.tell_enter(node), self.tell_result(node, &quote!(__status)), self.tell_halt(node));
        let cut_if_needed = leaves_children.then_some(&cut);
        let tick = quote! {
            let __entering = ::core::matches!(__state, #is_idle);
            if __entering { #enter }
            let __status: __core::Status = 'run: { #tick };
            if let #running = __status { return __status }
            #cut_if_needed #on_stop #clear #result
            __status
        };
        let halt = match rest.is_variant {
            true => quote!(if !::core::matches!(__state, #is_idle) { #cut #on_halt #on_stop #clear #halted }),
            // Halting an idle child does nothing, so only an observer pays for the test.
            false => quote!(let __was_idle = ::core::matches!(__state, #is_idle); #cut if !__was_idle { #halted }),
        };
        Code { rest, variants, tick, halt, ask }
    }

    /// The statement that halts a watcher's running children, from left to right.
    pub(super) fn cut(&self, node: &Node) -> TokenStream {
        let (name, args, probe) = (format_ident!("cut{}", node.id), self.args(), &self.env.probe);
        quote!(Self::#name(__state, #args #probe);)
    }

    fn declare_cut(&mut self, node: &Node, variants: &[Variant]) {
        let arms = variants.iter().map(|variant| {
            let halts = variant.fields.iter().filter_map(|Field { name, holds }| match holds {
                Holds::Region(child) => Some(child.halt(&quote!(#name))),
                _ => None,
            });
            let whole = variant.whole();
            quote!(#whole => { #(#halts;)* })
        });
        let (name, ty, args) = (format_ident!("cut{}", node.id), super::enum_name(node.id), self.generic_args());
        let (params, probe, inline) = (self.params(), &self.env.probe, super::inline_halts());
        self.functions.extend(quote! {
                    #inline
        fn #name<__P: __bt::probe::Probe>(__state: &mut #ty #args, #params #probe: &mut __P) {
                        match __state { #(#arms)* _ => {} }
                    }
                });
    }

    pub(super) fn child_regions(&mut self, node: &Node) -> Vec<Region> {
        node.children.iter().map(|child| self.region(child)).collect()
    }

    fn timeout(&mut self, node: &Node, duration: &Operand) -> Watcher {
        let (now, micros) = (self.now(node), self.micros(node, "duration", duration));
        let regions = self.child_regions(node);
        let (variant, rest) = tagless(node, vec![(deadline_field(), quote!(__core::Timestamp::ZERO))], &regions);
        let (whole, open, failure, child) = (variant.whole(), variant.open(), status(Outcome::Failure), child_state(0));
        let (tick, halt, ask) = (regions[0].tick(&child), regions[0].halt(&child), regions[0].ask(&child));
        let tick = quote! {
            #open
            if __entering {
                *__deadline = __bt::number::deadline(#now, #micros);
            } else if #now >= *__deadline {
                #halt;
                break 'run #failure
            }
            #tick
        };
        let ask = quote!(#whole => { __query.needs(__core::Wake::At(*__deadline)); #ask });
        Watcher { variants: vec![variant], rest: Some(rest), tick, ask, ..Watcher::default() }
    }

    fn watchdog(&mut self, node: &Node) -> Watcher {
        let (test, body) = (self.region(&node.children[0]), [self.region(&node.children[1])]);
        let fallback = self.one_tick(&node.children[2], true);
        let (variant, rest) = tagless(node, Vec::new(), &body);
        let (whole, open, child, tested) = (variant.whole(), variant.open(), child_state(0), quote!(&mut __test));
        let (idle, run_test, halt_test) = (&test.idle, test.tick(&tested), test.halt(&tested));
        let (tick, halt, ask) = (body[0].tick(&child), body[0].halt(&child), body[0].ask(&child));
        let (success, failure) = (status(Outcome::Success), status(Outcome::Failure));
        let (running, report) = (running(), self.tell_report(&node.children[0], &quote!(CutShort)));
        let tick = quote! {
            #open
            let mut __test = #idle;
            match #run_test {
                #success => #tick,
                #failure => { #halt; #fallback #failure }
                #running => { #report #halt_test; #halt; #failure }
            }
        };
        let ask = quote!(#whole => { __query.needs(__core::Wake::Now); #ask });
        Watcher { variants: vec![variant], rest: Some(rest), tick, ask, ..Watcher::default() }
    }

    fn with(&mut self, node: &Node, bindings: &[Binding]) -> Watcher {
        let failure = status(Outcome::Failure);
        let (mut keys, mut values) = (Vec::new(), TokenStream::new());
        for (index, binding) in bindings.iter().enumerate() {
            let (name, value, ty) =
                (self.bound_key((node.id, index)), self.binding(node, index, binding), self.input.rust(&binding.ty));
            values.extend(quote!(let ::core::option::Option::Some(#name) = #value else { break 'run #failure };));
            self.clone_bounds.add(quote!(for<'__x> #ty: ::core::clone::Clone));
            keys.push(Field { name, holds: Holds::Key(ty) });
        }
        self.bound_keys.extend(keys.iter().enumerate().map(|(index, key)| ((node.id, index), key.ty())));
        let regions = self.child_regions(node);
        let (variant, store) = all_children(node, keys, &regions);
        let (whole, open) = (variant.whole(), variant.open());
        let (tick, ask) = (regions[0].tick(&child_state(0)), regions[0].ask(&child_state(0)));
        let tick = quote!(if __entering { #values #store } #open #tick);
        Watcher { variants: vec![variant], tick, ask: quote!(#whole => #ask,), ..Watcher::default() }
    }

    /// A user's decorator or composite.
    fn control(&mut self, node: &Node) -> Watcher {
        self.control_site(node);
        let (leaf, name, count) = (self.leaves[&node.id].alias.clone(), &node.name, node.children.len());
        let regions = self.child_regions(node);
        let (variant, store) = all_children(node, vec![Field::new("own", Holds::Control(leaf.clone()))], &regions);
        let (whole, open, failure) = (variant.whole(), variant.open(), status(Outcome::Failure));
        let after = quote!(After { children: #count, child: __child, result: __result });
        let [start, enter, after, halt, stop] =
            [quote!(Start), quote!(Enter(#count)), after, quote!(Halt), quote!(Stop)]
                .map(|call| self.hook(node, &call));
        let steps = regions.iter().enumerate().map(|(index, region)| {
            let (tick, halt) = (region.tick(&child_state(index)), region.halt(&child_state(index)));
            quote! {
                __core::Step::Tick(#index) => (#index, #tick),
                __core::Step::Halt(#index) => { #halt; (#index, #failure) }
            }
        });
        let tick = quote! {
            if __entering { let __own = <#leaf as __bt::leaf::Leaf>::state(); #store }
            #open
            if __entering { #start; }
            let mut __step = #enter;
            loop {
                let (__child, __result) = match __step {
                    __core::Step::Return(__status) => break __status,
                    #(#steps)*
                    __core::Step::Tick(__child) | __core::Step::Halt(__child) => __bt::leaf::no_such_child(#name, __child, #count),
                    _ => break #failure,
                };
                __step = #after;
            }
        };
        let asks = regions.iter().enumerate().map(|(index, region)| region.ask(&child_state(index)));
        Watcher {
            ask: quote!(#whole => { __query.needs(__core::Wake::Now); #(#asks;)* }),
            on_halt: quote!(if let #whole = __state { #halt; }),
            on_stop: quote!(if let #whole = __state { #stop; }),
            variants: vec![variant],
            rest: None,
            tick,
            leaves_children: true,
        }
    }
}
