//! The workloads that the benchmarks measure. Within one, all contenders call the same leaf functions.

pub mod attacker;
mod boxed;
mod crowd;
pub mod deep;
pub mod game;
pub mod sleeper;
pub mod soldier;

pub use crowd::{Crowd, World};

/// One way to run a workload.
#[derive(Clone, Copy)]
pub struct Contender {
    pub name: &'static str,
    /// Makes this many agents.
    pub spawn: fn(usize) -> Box<dyn Crowd>,
}

/// Agents that do the same work, whichever contender runs them.
pub struct Workload {
    pub name: &'static str,
    pub agents: usize,
    /// The frames that put the agents out of phase, before anything is measured.
    pub warm_up: usize,
    /// The frames in one sample.
    pub frames: usize,
    /// The first is what the others are compared with.
    pub contenders: &'static [Contender],
}

pub const HAND: &str = "hand-written";
pub const COMPILED: &str = "bt!";
const HAND_GROUPED: &str = "hand-written, grouped";
pub const GROUPED: &str = "bt!, grouped";
pub const SCRIPT: &str = "bt-script";
pub const UNWATCHED: &str = "bt!, unwatched";
const BOXED: &str = "boxed nodes";

pub fn workloads() -> Vec<Workload> {
    let workload = |name, agents, warm_up, frames, contenders| Workload { name, agents, warm_up, frames, contenders };
    vec![
        workload("attacker", 1_000, 100, 200, attacker::CONTENDERS),
        workload("soldier", 1_000, 600, 200, soldier::CONTENDERS),
        workload("game", 1_000, 600, 200, game::CONTENDERS),
        workload("deep", 1_000, 10, 200, deep::CONTENDERS),
        workload("crowd", 100_000, 50, 10, &attacker::CONTENDERS[..4]),
        workload("crowd", 1_000_000, 50, 3, &attacker::CONTENDERS[..4]),
        workload("sleeping crowd", 100_000, 600, 20, sleeper::CONTENDERS),
        workload("sleeping crowd", 1_000_000, 600, 20, sleeper::CONTENDERS),
        workload("loading, by the node", 1_000, 1, 1, attacker::LOADERS),
        workload("loading, by the node", 10_000, 1, 1, attacker::LOADERS),
    ]
}
