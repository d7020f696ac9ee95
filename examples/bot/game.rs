//! The bot's keys, its world and its leaves, and the match that it plays.

use std::time::Duration;

use bt_core::prelude::*;
use bt_script::dictionary;

#[derive(Blackboard, Debug)]
pub struct Bot {
    pub hp: u32,
    pub medkits: u32,
    pub ammo: u32,
    /// Where the game moves it to.
    pub goal: Option<f32>,
}

#[derive(Blackboard)]
pub struct Team {
    pub wants_builder: bool,
}

/// One frame's view of a level, which is a line.
pub struct World<'a> {
    now: Timestamp,
    at: f32,
    stuck_since: Option<Timestamp>,
    pub enemy_at: f32,
    pub has_base: bool,
    places: &'a [f32],
    team: Team,
    /// What the leaves have done in this frame.
    deeds: Vec<String>,
}

impl World<'_> {
    pub fn enemy_distance(&self) -> f32 {
        (self.enemy_at - self.at).abs()
    }

    pub fn seconds_stuck(&self) -> f32 {
        self.stuck_since.map_or(0.0, |since| (self.now - since).as_secs_f32())
    }

    pub fn place(&self, index: usize) -> f32 {
        self.places[index]
    }
}

impl Clock for World<'_> {
    fn now(&self) -> Timestamp {
        self.now
    }
}

impl Globals for World<'_> {
    type Keys = Team;

    fn globals(&mut self) -> &mut Team {
        &mut self.team
    }
}

/// Stands for an animation that takes some ticks.
#[derive(Action)]
pub struct Do<'a> {
    what: &'a str,
    ticks: u8,
    #[bt(state)]
    done: u8,
}

impl Tick<World<'_>> for Do<'_> {
    fn start(&mut self, world: &mut World<'_>) {
        world.deeds.push(self.what.into());
    }

    fn tick(&mut self, _: &mut World<'_>) -> Status {
        self.done += 1;
        if self.done < self.ticks { Status::Running } else { Status::Success }
    }

    fn halt(&mut self, world: &mut World<'_>) {
        world.deeds.push(format!("no more {}", self.what));
    }
}

/// Holds `goal` until the bot is there.
#[derive(Action)]
pub struct Go<'a> {
    to: f32,
    goal: &'a mut Option<f32>,
}

impl Tick<World<'_>> for Go<'_> {
    fn start(&mut self, world: &mut World<'_>) {
        world.deeds.push(format!("go to {}", self.to));
        *self.goal = Some(self.to);
    }

    fn tick(&mut self, world: &mut World<'_>) -> Status {
        if *self.goal == Some(world.at) { Status::Success } else { Status::Running }
    }

    fn stop(&mut self, _: &mut World<'_>) {
        *self.goal = None;
    }
}

/// Whether the match is younger than this. It says when that will change, so a tree that tests it can sleep.
#[derive(Condition)]
pub struct IsBefore {
    seconds: u64,
}

impl<C: Clock> Check<C> for IsBefore {
    fn check(&mut self, cx: &mut C) -> bool {
        cx.now() < Timestamp::from_secs(self.seconds)
    }

    fn next_needed_tick(&mut self, cx: &mut C) -> Wake {
        if self.check(cx) { Wake::At(Timestamp::from_secs(self.seconds)) } else { Wake::OnEvent }
    }
}

dictionary! {
    pub Bots {
        nodes: [Do, Go, IsBefore],
        constants: [f32::NAN],
        context: [Clock, Globals<Team>],
        cx: World<'_> { enemy_at, has_base, enemy_distance(), seconds_stuck(), place() },
    }
}

const FRAME: Duration = Duration::from_millis(100);

/// Plays 20 seconds, with `tick` for each frame. It gives the next wake. The result has a line for each frame.
pub fn play(mut tick: impl FnMut(&mut Bot, &mut World<'_>) -> Wake) -> Vec<String> {
    let places = vec![0.0, 12.0, -12.0];
    let mut bot = Bot { hp: 100, medkits: 1, ammo: 3, goal: None };
    let mut world = World {
        now: Timestamp::ZERO,
        at: 0.0,
        stuck_since: None,
        enemy_at: 100.0,
        has_base: true,
        places: &places,
        team: Team { wants_builder: false },
        deeds: Vec::new(),
    };
    let mut wake = Wake::Now;
    let mut lines = Vec::new();
    for frame in 0..200 {
        match frame {
            15 => world.enemy_at = 24.0,
            26 => bot.hp = 30,
            35 => world.enemy_at = world.at + 1.0,
            41 => world.enemy_at = 100.0,
            100 => world.team.wants_builder = true,
            150 => world.stuck_since = Some(world.now),
            170 => world.stuck_since = None,
            _ => {}
        }
        if wake.is_due(world.now) {
            wake = tick(&mut bot, &mut world);
        } else {
            world.deeds.push("asleep".into());
        }
        lines.push(format!("{frame:3} at {:3} {bot:?} {}", world.at, world.deeds.join(", ")));
        world.deeds.clear();
        if let (Some(goal), None) = (bot.goal, world.stuck_since) {
            world.at += (goal - world.at).clamp(-1.0, 1.0);
        }
        world.now += FRAME;
    }
    lines
}
