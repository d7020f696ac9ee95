//! Resuming one leaf under 2 composites, and under 32.

use bt_core::prelude::*;

use crate::boxed::{Boxed, leaf, selector, sequence};
use crate::crowd::{Data, polled};
use crate::{Contender, World};

pub const CONTENDERS: &[Contender] = &[
    Contender { name: "bt!, depth 2", spawn: |agents| polled(agents, Shallow::new, Shallow::tick) },
    Contender { name: "bt!, depth 32", spawn: |agents| polled(agents, Deep::new, Deep::tick) },
    Contender { name: "boxed nodes, depth 2", spawn: |n| polled(n, || boxed(2), |ai, me, world| ai.tick(me, world)) },
    Contender { name: "boxed nodes, depth 32", spawn: |n| polled(n, || boxed(32), |ai, me, world| ai.tick(me, world)) },
];

#[derive(Blackboard, Hash)]
pub struct Miner {
    ore: u32,
    strength: u32,
}

impl Data for Miner {
    fn random(rng: &mut fastrand::Rng) -> Self {
        Self { ore: rng.u32(1 << 30..), strength: rng.u32(1..100) }
    }
}

#[inline]
fn dig_once(strength: u32, ore: &mut u32) -> Status {
    *ore = ore.saturating_sub(strength);
    if *ore == 0 { Status::Success } else { Status::Running }
}

#[action]
fn dig(strength: u32, ore: &mut u32) -> Status {
    dig_once(strength, ore)
}

#[condition]
fn over(ore: u32, level: u32) -> bool {
    ore > level
}

/// Puts the leaf under a `Sequence` and a `Selector` for each level, each with a test before it.
macro_rules! nested {
    ($name:ident [] $($tree:tt)*) => { bt! { pub tree $name for Miner in World { $($tree)* } } };
    ($name:ident [$level:tt $($levels:tt)*] $($tree:tt)*) => {
        nested!($name [$($levels)*] Sequence[over(ore, $level), Selector[over($level, ore), $($tree)*]]);
    };
}

nested!(Shallow [1] dig(strength, => ore));
nested!(Deep [1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16] dig(strength, => ore));

fn boxed(depth: u32) -> Boxed<Miner> {
    (1..=depth / 2).fold(leaf(|me: &mut Miner, _| dig_once(me.strength, &mut me.ore)), |inner, level| {
        let inner = selector([leaf(move |me: &mut Miner, _| level > me.ore), inner]);
        sequence([leaf(move |me: &mut Miner, _| me.ore > level), inner])
    })
}
