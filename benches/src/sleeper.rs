//! Villagers who rest for 1 to 5 s and then walk for about ten frames, so that 95% are waiting.

use std::hash::{Hash, Hasher};
use std::time::Duration;

use bt_core::prelude::*;
use bt_core::scheduler::Scheduler;

use crate::crowd::{Crowd, Data, checksum, polled};
use crate::{Contender, World};

pub const CONTENDERS: &[Contender] = &[
    Contender {
        name: "hand-written, polled",
        spawn: |agents| polled(agents, || HandWritten(HandWritten::IDLE), HandWritten::tick),
    },
    Contender { name: "bt!, polled", spawn: |agents| polled(agents, VillagerAi::new, VillagerAi::tick) },
    Contender { name: "bt!, scheduled", spawn: scheduled },
];

bt! {
    pub tree VillagerAi for Villager in World {
        Sequence[
            Wait(Duration::from_micros(u64::from(rest))),
            Stroll(goal, speed, => pos),
            plan(=> goal, => rest, => seed, => trips),
        ]
    }
}

#[derive(Blackboard)]
pub struct Villager {
    pos: f32,
    goal: f32,
    speed: f32,
    /// In microseconds.
    rest: u32,
    seed: u32,
    trips: u32,
}

impl Hash for Villager {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.pos.to_bits(), self.seed, self.trips).hash(hasher);
    }
}

impl Data for Villager {
    fn random(rng: &mut fastrand::Rng) -> Self {
        let speed = 0.8 + rng.f32() * 0.6;
        let rest = rng.u32(1..5_000_000);
        Self { pos: -5.0, goal: 5.0, speed, rest, seed: rng.u32(..), trips: 0 }
    }
}

#[inline]
fn walk(goal: f32, speed: f32, pos: &mut f32) -> Status {
    let gap = goal - *pos;
    if gap.abs() <= speed {
        return Status::Success;
    }
    *pos += speed.copysign(gap);
    Status::Running
}

#[inline]
fn plan_trip(goal: &mut f32, rest: &mut u32, seed: &mut u32, trips: &mut u32) {
    *seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    *rest = 1_000_000 + ((u64::from(*seed) * 4_000_000) >> 32) as u32;
    *goal = -*goal;
    *trips += 1;
}

#[derive(Action)]
struct Stroll<'a> {
    goal: f32,
    speed: f32,
    pos: &'a mut f32,
}

impl<C> Tick<C> for Stroll<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        walk(self.goal, self.speed, self.pos)
    }
}

#[action]
fn plan(goal: &mut f32, rest: &mut u32, seed: &mut u32, trips: &mut u32) {
    plan_trip(goal, rest, seed, trips);
}

/// One word: when the rest ends, which is past while it walks. A sleeper costs one comparison.
pub struct HandWritten(u64);

impl HandWritten {
    const IDLE: u64 = 0;

    #[inline]
    fn tick(&mut self, me: &mut Villager, world: &mut World) {
        if world.micros < self.0 {
            return;
        }
        if self.0 == Self::IDLE {
            self.0 = world.micros + u64::from(me.rest);
        } else if walk(me.goal, me.speed, &mut me.pos) == Status::Success {
            plan_trip(&mut me.goal, &mut me.rest, &mut me.seed, &mut me.trips);
            self.0 = Self::IDLE;
        }
    }
}

struct Scheduled {
    agents: Scheduler<(VillagerAi, Villager)>,
    world: World,
}

fn scheduled(count: usize) -> Box<dyn Crowd> {
    let mut agents = Scheduler::new();
    for me in Villager::population(count) {
        agents.add((VillagerAi::new(), me));
    }
    Box::new(Scheduled { agents, world: World::default() })
}

impl Crowd for Scheduled {
    fn frame(&mut self) {
        let world = &mut self.world;
        world.advance();
        self.agents.run(world.now(), |_, (ai, me)| {
            ai.tick(me, world);
            ai.next_tick(me, world)
        });
    }

    fn checksum(&self) -> u64 {
        checksum(self.agents.iter().map(|(_, (_, me))| me))
    }
}
