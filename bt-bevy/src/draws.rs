//! Each agent's random bits.

use std::marker::PhantomData;

use bevy_ecs::prelude::*;

/// 2^64 over the golden ratio, whose multiples lie far apart.
const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A position in an agent's stream, which repeats after 2^32 draws. It fits in a `Brain`'s padding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Draws(pub u32);

impl Draws {
    pub const fn from_seed(seed: u64) -> Self {
        Self((seed.wrapping_mul(SCATTER) >> 32) as u32)
    }

    #[inline]
    pub fn next(&mut self, stream: u64) -> u32 {
        self.0 = self.0.wrapping_add(1);
        let position = stream.wrapping_mul(SCATTER).wrapping_add(self.0.into());
        fastrand::Rng::with_seed(position.wrapping_mul(SCATTER)).u32(..)
    }
}

/// The stream of a restored `Brain<T>`, which is that of the entity that it was saved from.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Stream<T: 'static>(pub u64, pub PhantomData<fn(T)>);

impl<T> Stream<T> {
    /// The stream that `entity` draws from.
    #[inline(always)]
    pub fn of(entity: Entity, restored: Option<&Self>) -> u64 {
        restored.map_or(entity.to_bits(), |stream| stream.0)
    }
}
