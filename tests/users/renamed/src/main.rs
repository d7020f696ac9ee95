//! A crate of the 2021 edition that has another name for its dependency, and allows no warning.

#![deny(warnings)]

use brains::prelude::*;
use brains::testing::TestContext;

#[derive(Blackboard, Default)]
#[bt(crate = brains)]
struct Keys {
    n: u32,
    speed: f32,
    maybe: Option<u32>,
    list: Vec<u32>,
    near: Vec<u32>,
}

#[derive(Action)]
#[bt(crate = brains)]
struct Add<'a, T: Copy + Into<u32>> {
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
#[bt(crate = brains)]
struct Yes;

impl<C> Check<C> for Yes {
    fn check(&mut self, _: &mut C) -> bool {
        true
    }
}

#[derive(Decorator)]
#[bt(crate = brains)]
struct Plain;

impl<C> Decorate<C> for Plain {}

#[derive(Composite)]
#[bt(crate = brains)]
struct Last;

impl<C> Compose<C> for Last {
    fn enter(&mut self, _: &mut C, children: usize) -> Step {
        Step::Tick(children - 1)
    }

    fn after(&mut self, _: &mut C, _: usize, _: usize, result: Status) -> Step {
        Step::Return(result)
    }
}

#[action(crate = brains)]
const fn double(n: &mut u32) {
    *n *= 2;
}

#[condition(crate = brains)]
const fn is_even(n: u32) -> bool {
    n.is_multiple_of(2)
}

bt! {
    #[derive(Clone)]
    tree Brain for Keys in TestContext {
        let item: u32 = 0;
        Sequence[
            Plain< Last[Fail, Add::<u8>(3, => n)] >,
            ReactiveSwitch[Case[Sequence[Yes, Invert< is_even(n) >], Cooldown(1s)< Once< Twice::<2>(=> n) > >]],
            Parallel[Push(n, => list), Concat(list, list, => list), RandomIndex(list, => maybe), Random(1, 2, => speed)],
            Filter(list, => item, => near)< With(let got: u32 = maybe?)< Check(got == item) > >,
            RandomChoice(weights: [1, speed])[Rotate[Log("{n}")], Best[Score(speed)< Finally[Succeed, Fail] >]],
            Race[Timeout(speed)< Listen::<u32>(=> n)< Succeed > >, ReactiveSequence[Subtree< Any >]],
        ]
    }

    tree Twice<const TIMES: u8>(n: &mut u32) { Repeat(TIMES, burst: true)< double(=> n) > }
    tree Any { include "src/any.bt" }
}

fn main() {
    let mut keys = Keys::default();
    let mut cx = TestContext::new(1);
    assert_eq!(Brain::new().tick(&mut keys, &mut cx), Status::Success);
    assert_eq!(bt! { Sequence[is_even(n), double(=> n)] }.tick(&mut keys, &mut cx), Status::Success);
    assert_eq!((keys.n, keys.near), (24, vec![12, 12]));
}
