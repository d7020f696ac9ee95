//! The soldier's data and leaves. They are tiny, so that they hide nothing of the tree's cost.

use std::hash::{Hash, Hasher};

use bt_core::prelude::*;

use crate::World;
use crate::crowd::Data;

#[derive(Blackboard)]
pub struct Soldier {
    pub pos: f32,
    pub cover: f32,
    pub post: f32,
    pub enemy: f32,
    /// A running hash of what it did, in order.
    pub record: u32,
    /// Where it is in the cycle of threats.
    pub phase: u32,
    pub hp: u8,
    pub ammo: u8,
    pub medkits: u8,
}

impl Hash for Soldier {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.pos.to_bits(), self.record, self.hp, self.ammo, self.medkits).hash(hasher);
    }
}

impl Data for Soldier {
    fn random(rng: &mut fastrand::Rng) -> Self {
        let [cover, post, enemy] = [5.0, 20.0, 30.0].map(|range| rng.f32() * range);
        Self {
            pos: 0.0,
            cover,
            post,
            enemy,
            record: 0,
            phase: rng.u32(..4096),
            hp: rng.u8(10..100),
            ammo: 6,
            medkits: 1,
        }
    }
}

#[inline]
pub fn grenade_near(phase: u32, world: &World) -> bool {
    (world.frame + phase) % 1024 < 50
}

#[inline]
pub fn sees_enemy(phase: u32, world: &World) -> bool {
    (world.frame + phase) % 512 >= 300
}

#[inline]
pub fn hears_noise(phase: u32, world: &World) -> bool {
    (world.frame + phase) % 256 >= 200
}

#[inline]
pub fn within(pos: f32, enemy: f32, range: f32) -> bool {
    (enemy - pos).abs() < range
}

#[inline]
pub fn bark(line: u32, record: &mut u32) {
    *record = record.wrapping_mul(31).wrapping_add(line);
}

#[inline]
pub fn walk(goal: f32, pos: &mut f32) -> Status {
    let gap = goal - *pos;
    if gap.abs() <= 0.25 {
        return Status::Success;
    }
    *pos += 0.25_f32.copysign(gap);
    Status::Running
}

/// One frame of an animation.
#[inline]
pub fn play(frames: u8, played: &mut u8, record: &mut u32) -> Status {
    *played += 1;
    if *played < frames {
        return Status::Running;
    }
    bark(frames.into(), record);
    Status::Success
}

/// What an animation does when it is cut short.
#[inline]
pub fn blend_out(played: u8, record: &mut u32) {
    bark(100 + u32::from(played), record);
}

#[inline]
pub fn heal(hp: &mut u8, medkits: &mut u8) {
    *hp = 100;
    *medkits -= 1;
}

#[inline]
pub fn trade_blows(hp: &mut u8, record: &mut u32) {
    *hp = hp.saturating_sub(9);
    bark(6, record);
}

#[inline]
pub fn fire(ammo: &mut u8, record: &mut u32) -> bool {
    let Some(left) = ammo.checked_sub(1) else { return false };
    *ammo = left;
    bark(7, record);
    true
}

pub const MAGAZINE: u8 = 8;
pub const MEDKITS: u8 = 2;

/// The same leaves, as nodes.
pub mod nodes {
    use bt_core::prelude::*;

    use crate::World;

    #[condition]
    pub fn grenade_near(phase: u32, cx: &mut World) -> bool {
        super::grenade_near(phase, cx)
    }

    #[condition]
    pub fn sees_enemy(phase: u32, cx: &mut World) -> bool {
        super::sees_enemy(phase, cx)
    }

    #[condition]
    pub fn hears_noise(phase: u32, cx: &mut World) -> bool {
        super::hears_noise(phase, cx)
    }

    #[condition]
    pub fn within(pos: f32, enemy: f32, range: f32) -> bool {
        super::within(pos, enemy, range)
    }

    #[condition]
    pub fn below(value: u8, limit: u8) -> bool {
        value < limit
    }

    #[action]
    pub fn bark(line: u32, record: &mut u32) {
        super::bark(line, record);
    }

    #[action]
    pub fn walk(goal: f32, pos: &mut f32) -> Status {
        super::walk(goal, pos)
    }

    #[action]
    pub fn heal(hp: &mut u8, medkits: &mut u8) {
        super::heal(hp, medkits);
    }

    #[action]
    pub fn trade_blows(hp: &mut u8, record: &mut u32) {
        super::trade_blows(hp, record);
    }

    #[action]
    pub fn fire(ammo: &mut u8, record: &mut u32) -> bool {
        super::fire(ammo, record)
    }

    #[action]
    pub fn reload(ammo: &mut u8) {
        *ammo = super::MAGAZINE;
    }

    #[action]
    pub fn resupply(medkits: &mut u8) {
        *medkits = super::MEDKITS;
    }

    #[derive(Action)]
    pub struct Play<'a> {
        frames: u8,
        record: &'a mut u32,
        #[bt(state)]
        played: u8,
    }

    impl<C> Tick<C> for Play<'_> {
        fn tick(&mut self, _: &mut C) -> Status {
            super::play(self.frames, &mut self.played, self.record)
        }

        fn halt(&mut self, _: &mut C) {
            super::blend_out(self.played, self.record);
        }
    }
}
