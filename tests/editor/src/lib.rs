//! Correct trees, which `check.py` points into and edits.

use std::collections::HashMap;

use bt_core::prelude::*;
use bt_core::testing::TestContext;

#[derive(Clone, Copy)]
pub struct Point {
    pub east: f32,
    pub north: f32,
}

#[derive(Blackboard)]
pub struct Guard {
    /// Metres in a second.
    pub pace: f32,
    pub post: Point,
    pub stamina: u32,
    pub intruder: Option<Point>,
    pub route: Vec<Point>,
    pub weapon: String,
    pub ammo: HashMap<String, u32>,
}

#[derive(Blackboard)]
pub struct Borrowed<'a> {
    pub spot: &'a mut Point,
}

/// Walks to a point.
#[derive(Action)]
pub struct MoveTo<'a> {
    goal: Point,
    /// How fast to go.
    #[bt(default = 1)]
    speed: f32,
    reached: &'a mut Point,
    #[bt(state)]
    steps: u8,
}

impl<C> Tick<C> for MoveTo<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        *self.reached = self.goal;
        self.steps += 1;
        (self.speed > 0.0).into()
    }
}

#[derive(Decorator)]
pub struct Quietly;

impl<C> Decorate<C> for Quietly {}

/// Whether it is time to rest.
#[condition]
pub fn is_tired(level: u32) -> bool {
    level < 10
}

bt! {
    /// Keeps watch.
    #[derive(Clone)]
    pub tree Sentry for Guard in TestContext {
        let rounds: u8 = 0;
        ReactiveSelector[
            With(let seen: Point = intruder?)< MoveTo(seen, speed: pace * 2.0, reached => post) >,
            Sequence[is_tired(stamina), Timeout(5s)< Rest(amount: 5, => stamina) >],
            Sequence[Check(post.east > pace), Log("at {pace}"), Let(rounds + 1, => rounds)],
            Sequence[RandomIndex(route, => post), Push(post, => route), Cooldown(1s, wait: true)< Succeed >],
            Quietly< Subtree< Idle > >,
        ]
    }

    /// Gets its breath back.
    pub tree Rest(amount: u32, energy: &mut u32) { Delay(1s)< Let(energy + amount, => energy) > }

    pub tree Idle for Guard { include "idle.bt" }

    pub tree Drift for Borrowed<'_> { Let(spot.north, => spot.east) }

    pub tree Times<const COUNT: usize, Body> { Repeat(COUNT)< Body > }

    pub tree Pause { include "naps.bt" Nap(secs: 1) }

    /// Arguments that look like Rust, but are not.
    pub tree Unusual for Guard {
        alias Either = RandomChoice;
        Either(weights: [1, 0.5, 2])[
            is_tired(level: 3),
            GetField(ammo[weapon], => stamina),
            Cooldown(2s, after: Any)< Times::<2, Pause> >,
            #[disabled] Gone(absent),
        ]
    }
}

bt! {
    /// When to sit down.
    const WEARY: u32 = 20;

    pub tree Sit(gain: u32) for Guard { 'sit: Sequence[Let(stamina % WEARY, => stamina), Let(gain + 1, => stamina)] }

    pub tree Break for Guard { Sit(gain: WEARY / 2) }
}

pub fn bare(guard: &mut Guard) -> Status {
    let mut tree = bt! { Selector[NotNull(intruder), MoveTo(post, => post)] };
    tree.tick(guard, &mut ())
}

pub fn named(sentry: &mut Sentry, guard: &mut Guard) -> Status {
    sentry.tick(guard, &mut TestContext::new(1))
}
