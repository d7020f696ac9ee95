//! The soldier in boxed nodes.

use bt_core::Status;

use super::leaves::{self, MAGAZINE, MEDKITS, Soldier};
use crate::World;
use crate::boxed::*;

type Tree = Boxed<Soldier>;

fn test(holds: impl Fn(&Soldier, &World) -> bool + 'static) -> Tree {
    leaf(move |me, world| holds(me, world))
}

fn instant(act: impl Fn(&mut Soldier) + 'static) -> Tree {
    leaf(move |me, _| {
        act(me);
        Status::Success
    })
}

fn bark(line: u32) -> Tree {
    instant(move |me| leaves::bark(line, &mut me.record))
}

fn walk(goal: impl Fn(&Soldier) -> f32 + 'static) -> Tree {
    leaf(move |me: &mut Soldier, _| leaves::walk(goal(me), &mut me.pos))
}

fn within(range: f32) -> Tree {
    test(move |me, _| leaves::within(me.pos, me.enemy, range))
}

fn trade_blows() -> Tree {
    instant(|me| leaves::trade_blows(&mut me.hp, &mut me.record))
}

fn play(frames: u8) -> Tree {
    let tick = move |played: &mut u8, me: &mut Soldier, _: &World| {
        let status = leaves::play(frames, played, &mut me.record);
        if status != Status::Running {
            *played = 0;
        }
        status
    };
    node(0, tick, |played, me| {
        if *played > 0 {
            leaves::blend_out(std::mem::take(played), &mut me.record);
        }
    })
}

fn fight() -> Tree {
    let fire = leaf(|me: &mut Soldier, _| leaves::fire(&mut me.ammo, &mut me.record));
    selector([
        sequence([
            test(|me, _| me.ammo < 1),
            force_success(cooldown(5_000_000, bark(3))),
            parallel([walk(|me| me.cover), play(25)]),
            instant(|me| me.ammo = MAGAZINE),
        ]),
        cooldown(8_000_000, sequence([within(12.0), bark(4), play(15), trade_blows()])),
        guarded(within(3.0), repeat(2, sequence([play(8), trade_blows()]))),
        sequence([invert(within(10.0)), walk(|me| me.enemy - 8.0)]),
        sequence([play(6), repeat(3, sequence([fire, wait(100_000)]))]),
    ])
}

pub fn tree() -> Tree {
    let tests = vec![
        test(|me, world| leaves::grenade_near(me.phase, world)),
        sequence([test(|me, _| me.hp < 30), invert(test(|me, _| me.medkits < 1))]),
        test(|me, world| leaves::sees_enemy(me.phase, world)),
        test(|me, world| leaves::hears_noise(me.phase, world)),
    ];
    let heal = instant(|me| leaves::heal(&mut me.hp, &mut me.medkits));
    let resupply = instant(|me| me.medkits = MEDKITS);
    let bodies = vec![
        sequence([bark(1), walk(|me| me.cover), play(12)]),
        sequence([bark(2), timeout(1_000_000, walk(|me| me.cover)), play(30), heal]),
        fight(),
        sequence([force_success(cooldown(3_000_000, bark(5))), timeout(500_000, walk(|me| me.enemy)), play(20)]),
        sequence([walk(|me| me.post), wait(500_000), walk(|me| me.cover), play(20), resupply]),
    ];
    reactive_switch(tests, bodies)
}
