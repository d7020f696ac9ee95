//! Sheep that walk from patch to patch, graze, and flee from a wolf.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use bt_bevy::{Brain, Context, TickTrees, TreePlugin};
use bt_core::prelude::*;

const FIELD: f32 = 200.0;
pub const DANGER: f32 = 10.0;
pub const SAFETY: f32 = 14.0;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Position(pub f32, pub f32);

impl Position {
    pub fn is_within(self, distance: f32, of: Self) -> bool {
        (self.0 - of.0).powi(2) + (self.1 - of.1).powi(2) < distance * distance
    }

    /// Moves towards `goal`, or away for a negative `step`, and says whether it has arrived.
    pub fn approach(&mut self, goal: Self, step: f32) -> bool {
        let (x, y) = (goal.0 - self.0, goal.1 - self.1);
        let distance = (x * x + y * y).sqrt();
        let arrives = distance <= step;
        let share = step / distance.max(0.01);
        *self = if arrives { goal } else { Self(self.0 + x * share, self.1 + y * share) };
        arrives
    }

    /// A place near by, scattered by this one's digits.
    pub fn next_patch(self) -> Self {
        let bits = (self.0.to_bits() ^ self.1.to_bits().rotate_left(16)).wrapping_mul(0x9E37_79B9);
        let offset = |bits: u32| f32::from(bits as u8) / 64.0 - 2.0;
        Self(self.0 + offset(bits >> 24), self.1 + offset(bits >> 16))
    }
}

#[derive(Resource, Default)]
pub struct Wolf(pub Position);

#[derive(Component, Blackboard, Clone, Debug, PartialEq)]
pub struct Sheep {
    pub speed: f32,
    pub grazing: Duration,
    pub meals: u32,
    pub escapes: u32,
}

type Cx<'a> = Context<'a, &'static mut Position, Res<'static, Wolf>>;

#[condition]
fn is_safe(cx: &Cx<'_>) -> bool {
    !cx.agent.is_within(DANGER, cx.shared.0)
}

#[derive(Action)]
struct WalkToGrass {
    speed: f32,
    #[bt(state)]
    patch: Position,
}

impl Tick<Cx<'_>> for WalkToGrass {
    fn start(&mut self, cx: &mut Cx<'_>) {
        self.patch = cx.agent.next_patch();
    }

    fn tick(&mut self, cx: &mut Cx<'_>) -> Status {
        if cx.agent.approach(self.patch, self.speed * cx.time.delta_secs()) { Status::Success } else { Status::Running }
    }
}

#[action]
fn flee(speed: f32, cx: &mut Cx<'_>) -> Status {
    cx.agent.approach(cx.shared.0, -speed * cx.time.delta_secs());
    if cx.agent.is_within(SAFETY, cx.shared.0) { Status::Running } else { Status::Success }
}

bt! {
    pub tree Graze for Sheep in Cx<'_> {
        Selector[
            Sequence[
                ReactiveSequence[is_safe, WalkToGrass(speed)],
                Let(meals + 1, => meals),
                Wait(grazing),
            ],
            Sequence[flee(speed * 3.0), Let(escapes + 1, => escapes)],
        ]
    }
}

fn prowl(mut wolf: ResMut<Wolf>, time: Res<Time>) {
    let along = time.elapsed_secs() * 5.0 % FIELD;
    wolf.0 = Position(along, along);
}

/// A headless app at 60 frames a second, whose sheep each have a `mind` and graze for about `grazing`.
pub fn field<M: Component>(sheep: u32, grazing: Duration, mind: fn() -> M) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .init_resource::<Wolf>()
        .add_systems(Update, prowl.before(TickTrees));
    let mut random = fastrand::Rng::with_seed(1);
    app.world_mut().spawn_batch((0..sheep).map(|_| {
        let speed = 2.0 + random.f32();
        let grazing = grazing.mul_f32(0.5 + random.f32());
        let position = Position(random.f32() * FIELD, random.f32() * FIELD);
        (mind(), Sheep { speed, grazing, meals: 0, escapes: 0 }, position)
    }));
    app
}

/// The field, with sheep that run the tree.
pub fn flock(sheep: u32, grazing: Duration) -> App {
    let mut app = field(sheep, grazing, || Brain::new(Graze::new()));
    app.add_plugins(TreePlugin::<Graze, Sheep, Cx>::new(Update));
    app
}
