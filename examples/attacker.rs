//! A melee enemy: when its target is too far it closes in, then strikes three times.
//!
//! The target can vanish at any moment, and the weapon's cooldown is kept between runs.

use std::time::Duration;

use bt_core::prelude::*;

bt! {
    tree AttackerAi for Attacker in World {
        Selector[
            // Reactive, so the fight stops on the very tick that the target vanishes.
            ReactiveSequence[
                NotNull(target),
                With(let prey: PlayerId = target?)<
                    Sequence[
                        IsTargetTooFar(prey, follow_distance),
                        MoveToTarget(prey, move_speed, stop_at: follow_distance * 0.8),
                        Repeat(3)< Attack(prey) >,
                    ]
                >,
            ],
            StandGuard,
        ]
    }
}

/// What one attacker knows. Each field is a key.
#[derive(Blackboard)]
struct Attacker {
    target: Option<PlayerId>,
    follow_distance: f32,
    move_speed: f32,
}

#[derive(Clone, Copy)]
struct PlayerId(usize);

struct Player {
    name: &'static str,
    position: f32,
}

/// The context: what the leaves act on. Everyone stands on one line.
struct World {
    now: Timestamp,
    position: f32,
    players: [Player; 1],
    /// When each blow landed, in milliseconds.
    blows: Vec<u64>,
}

const FRAME: Duration = Duration::from_millis(500);

impl World {
    fn offset_of(&self, player: PlayerId) -> f32 {
        self.players[player.0].position - self.position
    }

    fn tell(&self, what: &str) {
        println!("{:4.1} s  {what}", self.now.as_secs_f64());
    }
}

#[derive(Condition)]
struct IsTargetTooFar {
    target: PlayerId,
    limit: f32,
}

impl Check<World> for IsTargetTooFar {
    fn check(&mut self, world: &mut World) -> bool {
        world.offset_of(self.target).abs() > self.limit
    }
}

#[derive(Action)]
struct MoveToTarget {
    target: PlayerId,
    speed: f32,
    stop_at: f32,
}

impl Tick<World> for MoveToTarget {
    fn start(&mut self, world: &mut World) {
        let name = world.players[self.target.0].name;
        let distance = world.offset_of(self.target).abs();
        world.tell(&format!("The orc sees {name}, {distance:.0} m away, and charges."));
    }

    fn tick(&mut self, world: &mut World) -> Status {
        let offset = world.offset_of(self.target);
        if offset.abs() <= self.stop_at {
            world.tell("The orc is within reach.");
            return Status::Success;
        }
        world.position += offset.signum() * self.speed * FRAME.as_secs_f32();
        Status::Running
    }
}

#[derive(Action)]
struct Attack {
    target: PlayerId,
    #[bt(default = 3s)]
    cooldown: Duration,
    /// Memory outlives the run, so losing the target does not ready the weapon.
    #[bt(memory = Timestamp::ZERO)]
    ready_at: Timestamp,
}

impl Tick<World> for Attack {
    fn tick(&mut self, world: &mut World) -> Status {
        if world.now < self.ready_at {
            return Status::Running;
        }
        self.ready_at = world.now + self.cooldown;
        world.blows.push(world.now.as_millis());
        world.tell(&format!("The orc strikes {}!", world.players[self.target.0].name));
        Status::Success
    }

    fn halt(&mut self, world: &mut World) {
        world.tell("The orc lowers its axe.");
    }
}

#[derive(Action)]
struct StandGuard;

impl Tick<World> for StandGuard {
    fn tick(&mut self, world: &mut World) -> Status {
        world.tell("The orc stands guard.");
        Status::Success
    }
}

fn main() {
    let ada = PlayerId(0);
    let mut ai = AttackerAi::new();
    let mut orc = Attacker { target: Some(ada), follow_distance: 3.0, move_speed: 4.0 };
    let players = [Player { name: "Ada", position: 8.0 }];
    let mut world = World { now: Timestamp::ZERO, position: 0.0, players, blows: Vec::new() };

    while world.now <= Timestamp::from_secs(11) {
        match world.now.as_millis() {
            2500 => {
                world.tell("Ada vanishes.");
                orc.target = None;
            }
            3000 => {
                world.tell("Ada reappears behind the orc, whose axe is not ready yet.");
                (orc.target, world.players[ada.0].position) = (Some(ada), 2.0);
            }
            _ => {}
        }
        ai.tick(&mut orc, &mut world);
        world.now += FRAME;
    }

    assert_eq!(world.blows, [1500, 4500, 7500, 10_500]);
    println!("\nAll that this attacker's tree stores is {} bytes.", size_of_val(&ai));
}
