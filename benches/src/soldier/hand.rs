//! The soldier as one flat state machine.
//!
//! All its states share one deadline and two counters, and it knows which leaves cannot wait or
//! fail. Only an animation needs halting, and one is playing exactly when `played` is not zero.

use bt_core::Status::{Running, Success};

use super::leaves::*;
use crate::World;

#[derive(Clone, Copy, Default, PartialEq)]
enum Doing {
    #[default]
    Nothing,
    Diving,
    Ducking,
    Retreating,
    Bandaging,
    ReloadingOnTheRun,
    Reloading,
    RunningReloaded,
    Throwing,
    Stabbing,
    Closing,
    Aiming,
    Firing,
    Recoiling,
    Searching,
    Looking,
    WalkingOut,
    Resting,
    WalkingBack,
    Scanning,
}

use Doing::*;

#[derive(Default)]
pub struct HandWritten {
    doing: Doing,
    played: u8,
    rounds: u8,
    deadline: u64,
    reload_call_ready: u64,
    throw_ready: u64,
    noise_call_ready: u64,
}

impl HandWritten {
    #[inline]
    pub fn place(&self) -> usize {
        self.doing as usize
    }

    #[inline]
    pub fn tick(&mut self, me: &mut Soldier, world: &mut World) {
        if grenade_near(me.phase, world) {
            self.dive(me);
        } else if me.hp < 30 && me.medkits >= 1 {
            self.patch_up(me, world.micros);
        } else if sees_enemy(me.phase, world) {
            self.fight(me, world.micros);
        } else if hears_noise(me.phase, world) {
            self.search(me, world.micros);
        } else {
            self.patrol(me, world.micros);
        }
    }

    #[inline(always)]
    fn interrupt(&mut self, me: &mut Soldier) {
        if self.played != 0 {
            blend_out(std::mem::take(&mut self.played), &mut me.record);
        }
    }

    /// Plays a frame, and says whether it was the last.
    #[inline(always)]
    fn played(&mut self, frames: u8, me: &mut Soldier) -> bool {
        let over = play(frames, &mut self.played, &mut me.record) == Success;
        if over {
            self.played = 0;
        }
        over
    }

    #[inline(always)]
    fn dive(&mut self, me: &mut Soldier) {
        if self.doing != Ducking {
            if self.doing != Diving {
                self.interrupt(me);
                bark(1, &mut me.record);
                self.doing = Diving;
            }
            if walk(me.cover, &mut me.pos) == Running {
                return;
            }
            self.doing = Ducking;
        }
        if self.played(12, me) {
            self.doing = Nothing;
        }
    }

    #[inline(always)]
    fn patch_up(&mut self, me: &mut Soldier, now: u64) {
        if self.doing != Bandaging {
            if self.doing != Retreating {
                self.interrupt(me);
                bark(2, &mut me.record);
                (self.doing, self.deadline) = (Retreating, now + 1_000_000);
            } else if now >= self.deadline {
                return self.doing = Nothing;
            }
            if walk(me.cover, &mut me.pos) == Running {
                return;
            }
            self.doing = Bandaging;
        }
        if self.played(30, me) {
            heal(&mut me.hp, &mut me.medkits);
            self.doing = Nothing;
        }
    }

    #[inline(always)]
    fn fight(&mut self, me: &mut Soldier, now: u64) {
        match self.doing {
            ReloadingOnTheRun => self.reload_on_the_run(me),
            Reloading => {
                if self.played(25, me) {
                    self.reloaded(me);
                }
            }
            RunningReloaded if walk(me.cover, &mut me.pos) == Success => self.reloaded(me),
            RunningReloaded => {}
            Throwing => self.throw(me, now),
            Stabbing if within(me.pos, me.enemy, 3.0) => self.stab(me),
            Stabbing => {
                self.interrupt(me);
                self.fight_at_range(me, now);
            }
            Closing => self.close_in(me),
            Aiming => self.aim(me, now),
            Firing => self.shoot(me, now),
            Recoiling if now < self.deadline => {}
            Recoiling => {
                self.rounds -= 1;
                self.doing = if self.rounds == 0 { Nothing } else { Firing };
            }
            _ => {
                self.interrupt(me);
                self.choose_attack(me, now);
            }
        }
    }

    #[inline(always)]
    fn choose_attack(&mut self, me: &mut Soldier, now: u64) {
        if me.ammo < 1 {
            if now >= self.reload_call_ready {
                bark(3, &mut me.record);
                self.reload_call_ready = now + 5_000_000;
            }
            self.doing = ReloadingOnTheRun;
            self.reload_on_the_run(me);
        } else if now >= self.throw_ready && within(me.pos, me.enemy, 12.0) {
            bark(4, &mut me.record);
            self.doing = Throwing;
            self.throw(me, now);
        } else if within(me.pos, me.enemy, 3.0) {
            (self.doing, self.rounds) = (Stabbing, 2);
            self.stab(me);
        } else {
            self.fight_at_range(me, now);
        }
    }

    #[inline(always)]
    fn fight_at_range(&mut self, me: &mut Soldier, now: u64) {
        if within(me.pos, me.enemy, 10.0) {
            self.doing = Aiming;
            self.aim(me, now);
        } else {
            self.doing = Closing;
            self.close_in(me);
        }
    }

    #[inline(always)]
    fn reload_on_the_run(&mut self, me: &mut Soldier) {
        match (walk(me.cover, &mut me.pos) == Success, self.played(25, me)) {
            (true, true) => self.reloaded(me),
            (true, false) => self.doing = Reloading,
            (false, true) => self.doing = RunningReloaded,
            (false, false) => {}
        }
    }

    #[inline(always)]
    fn reloaded(&mut self, me: &mut Soldier) {
        me.ammo = MAGAZINE;
        self.doing = Nothing;
    }

    #[inline(always)]
    fn throw(&mut self, me: &mut Soldier, now: u64) {
        if self.played(15, me) {
            trade_blows(&mut me.hp, &mut me.record);
            (self.doing, self.throw_ready) = (Nothing, now + 8_000_000);
        }
    }

    #[inline(always)]
    fn stab(&mut self, me: &mut Soldier) {
        if self.played(8, me) {
            trade_blows(&mut me.hp, &mut me.record);
            self.rounds -= 1;
            if self.rounds == 0 {
                self.doing = Nothing;
            }
        }
    }

    #[inline(always)]
    fn close_in(&mut self, me: &mut Soldier) {
        if walk(me.enemy - 8.0, &mut me.pos) == Success {
            self.doing = Nothing;
        }
    }

    #[inline(always)]
    fn aim(&mut self, me: &mut Soldier, now: u64) {
        if self.played(6, me) {
            self.rounds = 3;
            self.shoot(me, now);
        }
    }

    #[inline(always)]
    fn shoot(&mut self, me: &mut Soldier, now: u64) {
        if fire(&mut me.ammo, &mut me.record) {
            (self.doing, self.deadline) = (Recoiling, now + 100_000);
        } else {
            self.doing = Nothing;
        }
    }

    #[inline(always)]
    fn search(&mut self, me: &mut Soldier, now: u64) {
        if self.doing != Looking {
            if self.doing != Searching {
                self.interrupt(me);
                if now >= self.noise_call_ready {
                    bark(5, &mut me.record);
                    self.noise_call_ready = now + 3_000_000;
                }
                (self.doing, self.deadline) = (Searching, now + 500_000);
            } else if now >= self.deadline {
                return self.doing = Nothing;
            }
            if walk(me.enemy, &mut me.pos) == Running {
                return;
            }
            self.doing = Looking;
        }
        if self.played(20, me) {
            self.doing = Nothing;
        }
    }

    #[inline(always)]
    fn patrol(&mut self, me: &mut Soldier, now: u64) {
        if !matches!(self.doing, WalkingOut | Resting | WalkingBack | Scanning) {
            self.interrupt(me);
            self.doing = WalkingOut;
        }
        if self.doing == WalkingOut {
            if walk(me.post, &mut me.pos) == Success {
                (self.doing, self.deadline) = (Resting, now + 500_000);
            }
            return;
        }
        if self.doing == Resting {
            if now < self.deadline {
                return;
            }
            self.doing = WalkingBack;
        }
        if self.doing == WalkingBack {
            if walk(me.cover, &mut me.pos) == Running {
                return;
            }
            self.doing = Scanning;
        }
        if self.played(20, me) {
            me.medkits = MEDKITS;
            self.doing = Nothing;
        }
    }
}
