//! Each agent's random bits.

use bevy_ecs::entity::Entity;

/// 2^64 over the golden ratio, whose multiples lie far apart.
const SCATTER: u64 = 0x9E37_79B9_7F4A_7C15;

/// A position in an entity's own stream, which repeats after 2^32 draws. It fits in a `Brain`'s padding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Draws(u32);

impl Draws {
    pub const fn from_seed(seed: u64) -> Self {
        Self((seed.wrapping_mul(SCATTER) >> 32) as u32)
    }

    #[inline]
    pub fn next(&mut self, entity: Entity) -> u32 {
        self.0 = self.0.wrapping_add(1);
        let position = entity.to_bits().wrapping_mul(SCATTER).wrapping_add(self.0.into());
        fastrand::Rng::with_seed(position.wrapping_mul(SCATTER)).u32(..)
    }
}
