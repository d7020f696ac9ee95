//! Seven nodes: chase a target, strike it three times, and find the next.

mod hand;
mod peers;
mod script;

use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use bt_core::inspect::Observer;
use bt_core::prelude::*;
use bt_view::live::Debugger;

use crate::crowd::{Data, grouped, one_key, polled};
use crate::{BOXED, COMPILED, Contender, Crowd, GROUPED, HAND, HAND_GROUPED, SCRIPT, UNWATCHED, World};
pub use hand::HandWritten;

pub const CONTENDERS: &[Contender] = &[
    Contender { name: HAND, spawn: |agents| polled(agents, HandWritten::default, |ai, me, _| ai.tick(me)) },
    Contender { name: COMPILED, spawn: |agents| polled(agents, AttackerAi::new, AttackerAi::tick) },
    Contender {
        name: HAND_GROUPED,
        spawn: |agents| grouped(agents, HandWritten::default, |ai, me, _| ai.tick(me), one_key(HandWritten::place)),
    },
    Contender {
        name: GROUPED,
        spawn: |agents| grouped(agents, AttackerAi::new, AttackerAi::tick, AttackerAi::__place),
    },
    Contender { name: SCRIPT, spawn: script::attackers },
    Contender { name: "bt-script, grouped", spawn: script::grouped_attackers },
    Contender { name: BOXED, spawn: |agents| polled(agents, peers::boxed, |ai, me, world| ai.tick(me, world)) },
    Contender { name: "bhv 0.4", spawn: peers::bhv },
    Contender { name: "bonsai-bt 0.14", spawn: peers::bonsai },
    Contender { name: "bt!, observed", spawn: |agents| polled(agents, AttackerAi::new, tick_observed) },
    Contender { name: UNWATCHED, spawn: unwatched },
];

/// Agents that the live debugger lists, and that no page watches.
fn unwatched(agents: usize) -> Box<dyn Crowd> {
    static DEBUGGER: LazyLock<Debugger> = LazyLock::new(|| Debugger::start().expect("loopback has a free port"));
    let machine = || (DEBUGGER.agent("attacker"), AttackerAi::new());
    polled(agents, machine, |(agent, ai), me, world| agent.tick(ai, me, world))
}

/// What hearing every node costs, before the observer does any work of its own.
fn tick_observed(ai: &mut AttackerAi, me: &mut Attacker, world: &mut World) -> Status {
    struct Deaf;

    impl Observer for Deaf {}

    ai.observed(std::hint::black_box(&mut Deaf as &mut dyn Observer)).tick(me, world)
}

/// Here an "agent" is a node of a script, and a "frame" loads that script.
pub const LOADERS: &[Contender] = &[Contender { name: SCRIPT, spawn: script::loading }];

bt! {
    pub tree AttackerAi for Attacker in World { include "src/attacker/attacker.bt" }
}

#[derive(Blackboard, Clone, Copy, Debug, Default)]
pub struct Attacker {
    pos: f32,
    target: f32,
    speed: f32,
    reach: f32,
    hits: u32,
    targets: u32,
}

impl Hash for Attacker {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.pos.to_bits(), self.target.to_bits(), self.hits, self.targets).hash(hasher);
    }
}

impl Data for Attacker {
    fn random(rng: &mut fastrand::Rng) -> Self {
        Self { target: 4.0 + rng.f32() * 8.0, speed: 0.5 + rng.f32() * 1.5, reach: 3.0, ..Self::default() }
    }
}

#[inline]
fn too_far(pos: f32, target: f32, reach: f32) -> bool {
    (target - pos).abs() > reach
}

#[inline]
fn move_to(target: f32, speed: f32, reach: f32, pos: &mut f32) -> Status {
    let gap = target - *pos;
    if gap.abs() <= 0.8 * reach {
        return Status::Success;
    }
    *pos += speed.copysign(gap);
    Status::Running
}

#[inline]
fn attack(swing: &mut u8, hits: &mut u32) -> Status {
    if *swing < 2 {
        *swing += 1;
        return Status::Running;
    }
    *hits += 1;
    Status::Success
}

/// Targets are on alternate sides, so that positions stay small however long it runs.
#[inline]
fn next_target(target: &mut f32, targets: &mut u32) -> Status {
    *target = -*target;
    *targets += 1;
    Status::Success
}

#[condition]
fn is_target_too_far(pos: f32, target: f32, reach: f32) -> bool {
    too_far(pos, target, reach)
}

#[action]
fn approach(target: f32, speed: f32, reach: f32, pos: &mut f32) -> Status {
    move_to(target, speed, reach, pos)
}

#[derive(Action)]
struct Attack<'a> {
    hits: &'a mut u32,
    #[bt(state)]
    swing: u8,
}

impl<C> Tick<C> for Attack<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        attack(&mut self.swing, self.hits)
    }
}

#[action]
fn find_target(target: &mut f32, targets: &mut u32) -> Status {
    next_target(target, targets)
}
