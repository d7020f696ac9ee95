//! A program that uses each spelling of the language once, as a game would.

use bt_core::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq)]
struct EnemyId(u32);

#[derive(Blackboard)]
struct Attacker {
    dist: f32,
    speed: f32,
    target: Option<EnemyId>,
    seen: Vec<EnemyId>,
}

#[derive(Default)]
struct World {
    ms: u64,
    distance: f32,
    hits: u32,
    shared: crate::world::Shared,
}

impl Clock for World {
    fn now(&self) -> Timestamp {
        Timestamp::from_millis(self.ms)
    }
}

/// Whether the target is out of reach.
#[derive(Condition)]
struct IsTargetTooFar {
    limit: f32,
}

impl Check<World> for IsTargetTooFar {
    fn check(&mut self, world: &mut World) -> bool {
        world.distance > self.limit
    }
}

#[derive(Action)]
struct MoveTo {
    #[bt(alias = "速度")]
    speed: f32,
    #[bt(default = 0.8)]
    stop_at: f32,
    #[bt(state)]
    steps: u8,
    #[bt(memory = 0)]
    trips: u16,
}

impl Tick<World> for MoveTo {
    fn start(&mut self, _: &mut World) {
        self.trips += 1;
    }

    fn tick(&mut self, world: &mut World) -> Status {
        self.steps += 1;
        world.distance -= self.speed;
        if world.distance > self.stop_at { Status::Running } else { Status::Success }
    }
}

#[derive(Action)]
struct FindEnemy<'a> {
    radius: f32,
    among: &'a [EnemyId],
    found: &'a mut Option<EnemyId>,
}

impl Tick<World> for FindEnemy<'_> {
    fn tick(&mut self, world: &mut World) -> Status {
        *self.found = self.among.first().copied().filter(|_| world.distance <= self.radius);
        self.found.is_some().into()
    }
}

#[derive(Action)]
struct Attack {
    #[bt(state)]
    wind_up: u8,
}

impl Tick<World> for Attack {
    fn tick(&mut self, world: &mut World) -> Status {
        self.wind_up += 1;
        if self.wind_up < 2 {
            return Status::Running;
        }
        world.hits += 1;
        Status::Success
    }
}

bt! {
    /// A named tree is a type.
    #[derive(Clone)]
    tree Sentry for Attacker in World {
        let shots: u8 = 0;
        global alarm: bool;
        alias 序列 = Sequence;
        ReactiveSwitch[
            Case[NotNull(target), Chase(target, speed: speed * 1.5)],
            序列[FindEnemy(10.0, seen, => target), Wait(500ms)],
        ]
    }

    /// A tree with ports is an action like any other.
    tree Chase(prey: Option<EnemyId>, speed: f32 = 4.0) { Timeout(5s)< MoveTo(speed) > }

    tree Boss for Attacker { include "tests/macro/trees/boss.bt" }
}
static SENTRY: Sentry = Sentry::new();

fn scene() -> (Attacker, World) {
    let attacker = Attacker { dist: 3.0, speed: 2.0, target: None, seen: vec![EnemyId(7)] };
    (attacker, World { distance: 9.0, ..World::default() })
}

#[test]
fn the_attacker_closes_in_and_strikes_three_times() {
    let (mut attacker, mut world) = scene();
    let mut ai = bt! { Selector[ Sequence[ IsTargetTooFar(dist), MoveTo(speed), Repeat(3)< Attack > ] ] };
    let ticks = 1 + (0..).take_while(|_| ai.tick(&mut attacker, &mut world) == Status::Running).count();
    assert_eq!((ticks, world.hits), (10, 3));
    assert_eq!(ai.tick(&mut attacker, &mut world), Status::Failure);
}

#[test]
fn the_attacker_is_three_bytes_when_attack_keeps_one() {
    #[action]
    fn move_to(speed: f32, cx: &mut World) -> Status {
        cx.distance -= speed;
        Status::Running
    }
    let (mut attacker, mut world) = scene();
    let mut ai = bt! { Selector[ Sequence[ IsTargetTooFar(dist), move_to(speed), Repeat(3)< Attack > ] ] };
    assert_eq!(ai.tick(&mut attacker, &mut world), Status::Running);
    assert_eq!(size_of_val(&ai), 3);
}

#[test]
fn the_sentry_finds_an_enemy_and_chases_it() {
    let (mut attacker, mut world) = scene();
    let mut sentry = SENTRY.clone();
    assert_eq!(format!("{sentry:?}"), "Sentry { idle }");
    assert_eq!(sentry.tick(&mut attacker, &mut world), Status::Running);
    assert_eq!(attacker.target, Some(EnemyId(7)));
    assert!(format!("{sentry:?}").contains("Wait(500ms)"));
    assert_eq!(sentry.tick(&mut attacker, &mut world), Status::Running);
    assert_eq!(world.distance, 6.0);
    world.ms = 5000;
    assert_eq!(sentry.tick(&mut attacker, &mut world), Status::Failure);
}

#[test]
fn an_included_file_brings_keys_aliases_trees_and_other_files() {
    let (mut attacker, mut world) = scene();
    let mut boss = Boss::default();
    while boss.tick(&mut attacker, &mut world) == Status::Running {}
    assert_eq!((world.distance, world.hits, attacker.dist), (0.0, 2, 2.0));
}

impl Globals for World {
    type Keys = crate::world::Shared;

    fn globals(&mut self) -> &mut Self::Keys {
        &mut self.shared
    }
}
