//! The keys, context and leaves that the cases misuse.
#![allow(dead_code)]

pub use bt_core::prelude::*;

#[derive(Clone, Copy)]
pub struct EnemyId(u32);

#[derive(Blackboard, Default)]
pub struct Attacker {
    pub dist: f32,
    pub speed: f32,
    pub alert: bool,
    pub ammo: u32,
    pub target: Option<EnemyId>,
    pub seen: Vec<EnemyId>,
}

pub struct World;

impl Clock for World {
    fn now(&self) -> Timestamp {
        Timestamp::ZERO
    }
}

macro_rules! actions {
    ($($name:ty),*) => {$(
        impl Tick<World> for $name {
            fn tick(&mut self, _: &mut World) -> Status {
                Status::Success
            }
        }
    )*};
}

#[derive(Action)]
pub struct Attack;

#[derive(Action)]
pub struct MoveTo {
    speed: f32,
    #[bt(default = 0.8)]
    stop_at: f32,
}

#[derive(Action)]
pub struct Chase {
    prey: EnemyId,
}

#[derive(Action)]
pub struct FindEnemy<'a> {
    radius: f32,
    found: &'a mut Option<EnemyId>,
}

#[derive(Action)]
pub struct Swap<'a> {
    left: &'a mut f32,
    right: &'a mut f32,
}

actions!(Attack, MoveTo, Chase, FindEnemy<'_>, Swap<'_>);
