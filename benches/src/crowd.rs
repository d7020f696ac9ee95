//! What every workload shares: the clock, and the loop over agents.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use bt_core::__private::grouping::{Detail, by_key};
use bt_core::{Clock, Timestamp};

/// The context: a clock at 60 frames a second.
#[derive(Default)]
pub struct World {
    pub frame: u32,
    pub micros: u64,
}

impl World {
    pub(crate) fn advance(&mut self) {
        self.frame += 1;
        self.micros += 16_667;
    }
}

impl Clock for World {
    #[inline]
    fn now(&self) -> Timestamp {
        Timestamp::from_micros(self.micros)
    }
}

/// Agents and their world.
pub trait Crowd {
    /// Moves the clock on, and gives each agent its turn.
    fn frame(&mut self);

    /// A hash of all the agents' data, in any order.
    fn checksum(&self) -> u64;
}

pub(crate) fn checksum<'a, D: Hash + 'a>(data: impl Iterator<Item = &'a D>) -> u64 {
    data.map(|data| BuildHasherDefault::<DefaultHasher>::new().hash_one(data)).fold(0, u64::wrapping_add)
}

/// An agent's own data, which is its blackboard.
pub(crate) trait Data: Hash + 'static {
    fn random(rng: &mut fastrand::Rng) -> Self;

    /// The same agents for every contender.
    fn population(agents: usize) -> impl Iterator<Item = Self>
    where
        Self: Sized,
    {
        let mut rng = fastrand::Rng::with_seed(1);
        (0..agents).map(move |_| Self::random(&mut rng))
    }
}

struct Polled<M, D, F> {
    agents: Vec<(M, D)>,
    world: World,
    tick: F,
}

/// A crowd that ticks every agent on every frame.
pub(crate) fn polled<M: 'static, D: Data, R>(
    agents: usize,
    machine: impl Fn() -> M,
    tick: impl Fn(&mut M, &mut D, &mut World) -> R + 'static,
) -> Box<dyn Crowd> {
    let agents = D::population(agents).map(|data| (machine(), data)).collect();
    let tick = move |machine: &mut M, data: &mut D, world: &mut World| drop(tick(machine, data, world));
    Box::new(Polled { agents, world: World::default(), tick })
}

/// As [`polled`], but each frame visits the agents in groups, by `place`.
pub(crate) fn grouped<M: 'static, D: Data, R>(
    agents: usize,
    machine: impl Fn() -> M,
    tick: impl Fn(&mut M, &mut D, &mut World) -> R + 'static,
    place: impl Fn(&M, Detail) -> Option<usize> + 'static,
) -> Box<dyn Crowd> {
    let agents = D::population(agents).map(|data| (machine(), data)).collect();
    Box::new(Grouped { polled: Polled { agents, world: World::default(), tick }, place })
}

/// The keys of a machine whose state is one number.
pub(crate) fn one_key<M>(place: impl Fn(&M) -> usize) -> impl Fn(&M, Detail) -> Option<usize> {
    move |machine, detail| (detail == Detail::Coarse).then(|| place(machine))
}

struct Grouped<P, K> {
    polled: P,
    place: K,
}

/// This is `by_state`'s own loop, with a key that a hand-written machine can give too.
impl<M, D: Data, R, F: Fn(&mut M, &mut D, &mut World) -> R, K: Fn(&M, Detail) -> Option<usize>> Crowd
    for Grouped<Polled<M, D, F>, K>
{
    fn frame(&mut self) {
        let Polled { agents, world, tick } = &mut self.polled;
        world.advance();
        by_key(
            agents,
            |(machine, _), detail| (self.place)(machine, detail),
            |(machine, data)| drop(tick(machine, data, world)),
        );
    }

    fn checksum(&self) -> u64 {
        checksum(self.polled.agents.iter().map(|(_, data)| data))
    }
}

impl<M, D: Data, F: Fn(&mut M, &mut D, &mut World)> Crowd for Polled<M, D, F> {
    fn frame(&mut self) {
        self.world.advance();
        for (machine, data) in &mut self.agents {
            (self.tick)(machine, data, &mut self.world);
        }
    }

    fn checksum(&self) -> u64 {
        checksum(self.agents.iter().map(|(_, data)| data))
    }
}
