//! The bot's data and leaves. They need only `bt_core`, as `compile.py` builds them too.

use bt_core::prelude::*;

#[derive(Clone, Copy, Default, Hash, PartialEq)]
pub enum Role {
    #[default]
    Soldier,
    Builder,
    Medic,
}

#[derive(Clone, Copy, Default)]
pub struct Team {
    pub players: u8,
    pub builders: u8,
    pub base_hp: f32,
    pub is_under_attack: bool,
    pub has_armoury: bool,
    pub has_medistation: bool,
}

#[derive(Blackboard, Default)]
pub struct Bot {
    pub pos: f32,
    pub cover: f32,
    pub post: f32,
    pub base: f32,
    pub range: f32,
    pub hp: i32,
    pub max_hp: i32,
    pub credits: u32,
    /// A running hash of what it did, in order.
    pub record: u32,
    pub role: Role,
    pub armour: u8,
    pub stamina: u8,
    pub medkits: u8,
    pub grenades: u8,
    pub clip: u8,
    pub ammo: u8,
    /// The state of the generator of what it senses, which is the rest.
    pub seed: u64,
    pub team: Team,
    pub enemy: Option<u32>,
    pub enemy_distance: f32,
    pub grenade_distance: f32,
    pub loot_distance: f32,
    pub stuck_for: f32,
    pub noise: f32,
    pub enemy_hp: i32,
    pub ally_hp: i32,
    pub enemies: u8,
    pub allies: u8,
    pub is_spectating: bool,
    pub is_on_ladder: bool,
    pub is_crowded: bool,
    pub is_burning: bool,
}

#[condition]
pub fn is_ordered(seed: u64) -> bool {
    seed.is_multiple_of(16)
}

#[action]
pub fn walk(to: f32, pos: &mut f32) -> Status {
    let gap = to - *pos;
    if gap.abs() <= 0.25 {
        return Status::Success;
    }
    *pos += 0.25_f32.copysign(gap);
    Status::Running
}

#[action]
pub fn signal(what: u32, record: &mut u32) -> Status {
    *record = record.wrapping_mul(31).wrapping_add(what);
    Status::Success
}

#[action]
pub fn spend(amount: u8, stock: &mut u8) -> Status {
    let had_enough = *stock >= amount;
    *stock = stock.saturating_sub(amount);
    had_enough.into()
}

/// An animation. The record notes whether it ended or was halted.
#[derive(Action)]
pub struct Act<'a> {
    frames: u8,
    record: &'a mut u32,
    #[bt(state)]
    played: u8,
}

impl<C> Tick<C> for Act<'_> {
    fn tick(&mut self, _: &mut C) -> Status {
        self.played += 1;
        if self.played < self.frames { Status::Running } else { Status::Success }
    }

    fn stop(&mut self, _: &mut C) {
        *self.record = self.record.wrapping_mul(31).wrapping_add(self.played.into());
    }
}
