//! Generated code builds in a crate that forbids every lint that its own code keeps to. Clippy checks this file too.

#![forbid(warnings, deprecated_safe, future_incompatible, keyword_idents, let_underscore, nonstandard_style)]
#![forbid(refining_impl_trait, rust_2018_compatibility, rust_2018_idioms, rust_2021_compatibility, unused)]
#![forbid(rust_2024_compatibility, ambiguous_negative_literals, closure_returning_async_block, deprecated)]
#![forbid(deprecated_in_future, deref_into_dyn_supertrait, ffi_unwind_calls, impl_trait_redundant_captures)]
#![forbid(irrefutable_let_patterns, macro_use_extern_crate, meta_variable_misuse, missing_copy_implementations)]
#![forbid(missing_debug_implementations, missing_docs, non_ascii_idents, private_bounds, private_interfaces)]
#![forbid(redundant_imports, redundant_lifetimes, single_use_lifetimes, trivial_casts, trivial_numeric_casts)]
#![forbid(unit_bindings, unnameable_types, unreachable_pub, unused_import_braces, unused_lifetimes)]
#![forbid(unused_qualifications, unused_results, variant_size_differences)]
// An `allow` under a group that is forbidden is itself only a lint, which `future_incompatible` makes an error.
#![forbid(clippy::all, clippy::nursery, clippy::pedantic)]

use std::fmt::Display;

use bt_core::prelude::*;
use bt_core::testing::TestContext;
use bt_script::{Script, dictionary, reloading};

/// A public blackboard.
#[derive(Blackboard, Debug, Default)]
pub struct Keys {
    n: u32,
    item: u32,
    speed: f32,
    at: Timestamp,
    maybe: Option<u32>,
    list: Vec<u32>,
    near: Vec<u32>,
    spans: Vec<f32>,
    map: std::collections::BTreeMap<u32, u32>,
}

#[derive(Blackboard)]
struct Borrowed<'a> {
    n: &'a mut u32,
}

/// A public, generic action.
#[derive(Action, Debug)]
pub struct Add<'a, T: Copy + Into<u32>> {
    step: T,
    #[bt(default = 1)]
    scale: f32,
    total: &'a mut u32,
    #[bt(state)]
    ticks: u8,
    #[bt(memory = Vec::new())]
    totals: Vec<u32>,
}

impl<C, T: Copy + Into<u32>> Tick<C> for Add<'_, T> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.total += self.step.into();
        self.ticks += 1;
        self.totals.push(*self.total);
        Status::from(self.scale > 0.0)
    }
}

#[derive(Condition)]
struct Has<'a> {
    list: &'a [u32],
}

impl<C> Check<C> for Has<'_> {
    fn check(&mut self, _: &mut C) -> bool {
        !self.list.is_empty()
    }
}

#[derive(Decorator)]
struct Plain;

impl<C> Decorate<C> for Plain {}

#[derive(Composite)]
struct Last;

impl<C> Compose<C> for Last {
    fn enter(&mut self, _: &mut C, children: usize) -> Step {
        Step::Tick(children - 1)
    }

    fn after(&mut self, _: &mut C, _: usize, _: usize, result: Status) -> Step {
        Step::Return(result)
    }
}

/// A public function.
#[action]
pub const fn double(n: &mut u32) {
    *n *= 2;
}

#[condition]
fn is_shown<T: Display>(value: &T, #[cfg(any())] gone: u8, cx: &impl Clock) -> bool {
    !value.to_string().is_empty() && cx.now() == Timestamp::ZERO
}

bt! {
    /// A public tree.
    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    pub tree Brain for Keys in TestContext {
        let unused: u8 = 0;
        let camelCase: f32 = 1;
        Sequence[
            Plain< Last[Fail, Add::<u8>(3, => n)] >,
            ReactiveSwitch[Case[is_shown::<u32>(n), Cooldown(1s)< Once< Twice::<2>(=> n) > >]],
            Parallel[Push(n, => list), Concat(list, list, => list), RandomIndex(list, => maybe), Random(1, 2, => speed)],
            Filter(list, => item, => near)< With(let got: u32 = maybe?, let a: u8 = 1, let b: u8 = 2)< Has(list) > >,
            RandomChoice(weights: [1, camelCase])[Rotate[Log("{n}")], Best[Score(speed)< Finally[Succeed, Fail] >]],
            Race[Timeout(speed)< Listen::<u32>(=> n)< Succeed > >, ReactiveSequence[Subtree< Any >]],
            Selector[Succeed, Forever< Fail >, WaitFor::<u8>, Retry(n)< Wait(1s) >, #[cfg(test)] Now(=> at)],
            Selector[Succeed, SetField(1, => map[n]), GetField(map[n], => item), Assert("no", panic: true)< Fail >,
                 IfElse[Has(list), Succeed, Delay(1s)< Fail >]],
        ]
    }

    tree Twice<const TIMES: u8>(n: &mut u32, notUsed: u8 = 0) { Repeat(TIMES, burst: true)< double(=> n) > }
    tree Any { ForEach(list, => item)< NotNull(maybe) > }
    tree Shares { global n: u32; Sequence[Check(n > 0), Let(n + 1, => n), Check(camelCase)] }
    tree Lends { global n: u32; global m: u32; global k: u32 = 1; Sequence[Check(n.pow(2) > m && k > 0), Let(k, => m), Let(2, => k)] }
    tree Sleeps for Keys in TestContext {
        ReactiveSelector[Sequence[Has(list), Check(n > 0 && speed < 1.0 && maybe.is_some())], ForceFailure< Invert< Has(near) > >,
            aki::Sequence[Has(list), Subtree< Any >, behavior3::Watchdog[Has(list), Wait(1s), Fail]],
            ReactiveSwitch[Case[Has(list), Once< Fail >], Case[Has(near), Cooldown(1s)< Fail >], Case[Has(list), Fail], Fail]]
    }
    tree Keeps for Keys in TestContext {
        Sequence[Add::<u8>(u8::try_from(maybe.unwrap()).unwrap(), => list[0]), Wait(spans[1]), Add::<u8>(1, => list[usize::from(n.is_power_of_two())]),
            Wait(maybe.map_or(1.0, |_| spans[0])), Add::<u8>(1, => n), Add::<u8>(2, => n)]
    }
    tree Interrupts for Keys in TestContext {
        ReactiveSelector(halt_first: true, every: speed)[
            Best(fallback: true)[Score(n)< builtin::Every(1s)< Check(n > 0) > >],
            builtin::Uninterruptible< ReactiveParallel[double(=> n), RepeatUntilFailure< Fail >] >,
        ]
    }
    const LOW: u32 = 3;
    const NotShouted: f32 = 1;
    tree Mend(amount: u32 = LOW, notUsed: &str = "", out: &mut u32 = 0) for Keys {
        const REST: std::time::Duration = 1s;
        'mend: With(let a: u32 = amount)< Sequence[Wait(REST), Let(n + a, => out), double(=> out)] >
    }
    tree Mends for Keys in TestContext { Sequence[Mend(n, => item), Mend(out => list[0]), Subtree< Mend >, Subtree< MendsAny >] }
    tree MendsAny { Subtree< Mend(n, => item) > }
    tree Never { Forever< Succeed > }
}

#[derive(Clone)]
struct Pos {
    x: u8,
}

dictionary! { Nothing {} }

dictionary! {
    Bots {
        includes: [Nothing],
        nodes: [Add<u8>, Has, double, #[cfg(test)] is_shown::<u32>],
        types: [Pos { x }],
        functions: [origin = || Pos { x: 0 }],
        constants: [u8::MAX],
        context: [Clock, RandomBits, Logger],
    }
}

struct Scene<'a> {
    pos: &'a Pos,
    spans: &'a [f32],
}

impl Scene<'_> {
    fn span(&self, index: usize) -> f32 {
        self.spans[index]
    }
}

impl Clock for Scene<'_> {
    fn now(&self) -> Timestamp {
        Timestamp::ZERO
    }
}

dictionary! { Timed { cx: impl Clock + Send { now() } } }

dictionary! { Lent { cx: &mut dyn Clock { now() } } }

dictionary! {
    Asking {
        includes: [Timed],
        cx: Scene<'_> { pos.x, spans, #[cfg(test)] span(), spans.contains(_), spans.len() },
    }
}

reloading! { Nothing:
    tree Reloaded for () in TestContext { include "bt-script/tests/guard.bt" }
}

#[test]
fn it_all_runs() {
    let mut cx = TestContext::new(1);
    assert_eq!(Brain::new().tick(&mut Keys::default(), &mut cx), Status::Success);
    assert_eq!(bt! { double(=> n) }.tick(&mut Borrowed { n: &mut 1 }, &mut ()), Status::Success);
    assert_eq!(Never::new().tick(&mut (), &mut ()), Status::Running);
    assert_eq!(Keeps::new().tree_name(), "Keeps");
    assert_eq!(Lends::new().tree_name(), "Lends");
    assert_eq!(Sleeps::new().tree_name(), "Sleeps");
    assert_eq!(Interrupts::new().tree_name(), "Interrupts");
    assert_eq!(Mends::new().tick(&mut Keys::default(), &mut cx), Status::Running);
    assert_eq!(Shares::new().tree_name(), "Shares");
    assert_eq!(Reloaded::new().tick(&mut (), &mut cx), Status::Success);
    assert!(Script::<(), Bots>::parse("a.bt", "Check(origin().x == 0)").is_ok());
    assert!(Script::<(), Lent>::parse("a.bt", "Check(cx.now() == Timestamp::ZERO)").is_ok());
    let asking = Script::<(), Asking>::parse("a.bt", "Check(cx.pos.x == 0 && cx.span(0) > 0.0)").unwrap();
    assert_eq!(asking.instance().tick(&mut (), &mut Scene { pos: &Pos { x: 0 }, spans: &[1.0] }), Status::Success);
}
