//! A tree like a real game's: about 200 nodes, of which 50 are `Check`s. One file is both compiled and loaded.

mod bot;

use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use bt_core::prelude::*;
use bt_script::{Script, dictionary};

use crate::crowd::{Data, polled};
use crate::{COMPILED, Contender, SCRIPT, World};
use bot::{Act, Bot, Role, Team, is_ordered, signal, spend, walk};

pub const CONTENDERS: &[Contender] = &[
    Contender { name: COMPILED, spawn: |agents| polled(agents, BotAi::new, turn) },
    Contender { name: SCRIPT, spawn: |agents| polled(agents, || LOADED.instance(), turn) },
];

bt! {
    pub tree BotAi for Bot in World { include "src/game/bot.bt" }
}

dictionary! {
    Leaves {
        nodes: [Act, is_ordered, signal, spend, walk],
        types: [
            Role [Soldier, Builder, Medic],
            Team { players, builders, base_hp, is_under_attack, has_armoury, has_medistation },
        ],
        context: [Clock],
    }
}

static LOADED: LazyLock<Script<Bot, Leaves>> =
    LazyLock::new(|| Script::parse("bot.bt", include_str!("bot.bt")).unwrap_or_else(|error| panic!("{error}")));

/// A bot's surroundings change only this seldom, so that the time measured is the tree's.
const FRAMES_BETWEEN_CHANGES: u32 = 64;

#[inline]
fn turn(ai: &mut impl Tree<Bot, World>, bot: &mut Bot, world: &mut World) -> Status {
    if world.frame % FRAMES_BETWEEN_CHANGES == bot.seed as u32 % FRAMES_BETWEEN_CHANGES {
        sense(bot);
    }
    ai.tick(bot, world)
}

#[inline(never)]
fn sense(bot: &mut Bot) {
    let mut rng = fastrand::Rng::with_seed(bot.seed);
    let mut one_in = |times: u8| rng.u8(..times) == 0;
    let is_stuck = one_in(30);
    let sees_enemy = one_in(4);
    bot.is_on_ladder = one_in(20);
    bot.is_crowded = one_in(10);
    bot.is_burning = one_in(50);
    bot.team.is_under_attack = one_in(8);
    bot.team.has_armoury = !one_in(10);
    bot.team.has_medistation = !one_in(5);
    bot.team.players = rng.u8(2..9);
    bot.team.builders = rng.u8(..12).min(2);
    bot.team.base_hp = rng.f32();
    bot.stuck_for = if is_stuck { rng.f32() * 10.0 } else { 0.0 };
    bot.enemy = sees_enemy.then(|| rng.u32(..64));
    bot.enemies = if sees_enemy { rng.u8(1..5) } else { 0 };
    bot.enemy_distance = rng.f32() * 45.0;
    bot.enemy_hp = rng.i32(1..100);
    bot.allies = rng.u8(..4);
    bot.ally_hp = rng.i32(1..100);
    bot.grenade_distance = rng.f32() * 200.0;
    bot.loot_distance = rng.f32() * 60.0;
    bot.noise = rng.f32();
    bot.hp -= i32::from(bot.enemies) * rng.i32(0..12);
    bot.credits += rng.u32(..20);
    bot.seed = rng.u64(..);
}

impl Hash for Bot {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.pos.to_bits(), self.range.to_bits(), self.record, self.hp, self.credits, self.role).hash(hasher);
        [self.armour, self.stamina, self.medkits, self.grenades, self.clip, self.ammo].hash(hasher);
    }
}

impl Data for Bot {
    fn random(rng: &mut fastrand::Rng) -> Self {
        let mut bot = Self {
            cover: rng.f32() * 10.0,
            post: rng.f32() * 30.0,
            base: rng.f32() * -5.0,
            range: 20.0,
            hp: rng.i32(30..=100),
            max_hp: 100,
            credits: rng.u32(..600),
            armour: rng.u8(..3),
            stamina: rng.u8(..100),
            medkits: rng.u8(..3),
            grenades: rng.u8(..3),
            clip: rng.u8(..=12),
            ammo: rng.u8(..6),
            seed: rng.u64(..),
            ..Self::default()
        };
        sense(&mut bot);
        bot
    }
}
