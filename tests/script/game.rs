//! A small game with every kind of key, port and ability.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use bt_core::Level;
use bt_core::inspect::Observer;
use bt_core::prelude::*;
use bt_core::snapshot::Snapshot;
use bt_core::testing::TestContext;
use bt_script::{Instance, Script, dictionary};
use serde::{Deserialize, Serialize};

use crate::support::journal::Journal;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pos {
    pub x: f32,
    pub y: f32,
}

impl Pos {
    pub const UP: Self = Self { x: 0.0, y: 1.0 };

    pub fn length(&self) -> f32 {
        self.x.hypot(self.y)
    }
}

impl std::ops::Mul<f32> for Pos {
    type Output = Self;

    fn mul(self, by: f32) -> Self {
        Self { x: self.x * by, y: self.y * by }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Id(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mood {
    #[default]
    Calm,
    Angry,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub damage: i32,
}

#[derive(Blackboard, Clone, Debug, Default)]
pub struct Keys {
    pub hp: i32,
    pub small: u8,
    pub big: u64,
    pub speed: f32,
    pub exact: f64,
    pub flag: bool,
    pub name: String,
    pub pos: Pos,
    pub mood: Mood,
    pub target: Option<Id>,
    pub seen: Vec<Id>,
    pub numbers: Vec<i32>,
    pub maybe: Option<Vec<i32>>,
    pub trio: [f32; 3],
    pub few: heapless::Vec<i32, 3>,
    pub ammo: BTreeMap<String, i32>,
    pub hit: Option<Hit>,
    pub when: Timestamp,
    pub pause: Duration,
}

pub fn keys() -> Keys {
    Keys {
        hp: 7,
        small: 200,
        big: u64::MAX,
        speed: 1.1,
        exact: -2.5,
        name: "Ann".into(),
        pos: Pos { x: 3.0, y: 4.0 },
        seen: vec![Id(4), Id(9), Id(2)],
        numbers: vec![5, -1, 8],
        trio: [0.0, 1.0, 3.0],
        ammo: [("shells".into(), 5)].into(),
        pause: Duration::from_millis(1500),
        ..Keys::default()
    }
}

#[derive(Blackboard, Debug, Default)]
pub struct Shared {
    pub alarm: bool,
    pub score: i32,
}

/// A context that is borrowed anew for each frame.
pub struct World<'a, 'b> {
    pub test: &'a mut TestContext,
    pub log: &'b mut Vec<String>,
    pub shared: &'b mut Shared,
}

impl Clock for World<'_, '_> {
    fn now(&self) -> Timestamp {
        self.test.now()
    }
}

impl RandomBits for World<'_, '_> {
    fn random_bits(&mut self) -> u32 {
        self.test.random_bits()
    }
}

impl Logger for World<'_, '_> {
    fn log(&mut self, level: Level, message: fmt::Arguments<'_>) {
        self.log.push(format!("{level:?} {message}"));
    }
}

impl Globals for World<'_, '_> {
    type Keys = Shared;

    fn globals(&mut self) -> &mut Shared {
        self.shared
    }
}

/// Walks for two ticks.
#[derive(Action)]
pub struct Walk {
    /// Metres a tick.
    #[bt(alias = "速度")]
    speed: f32,
    #[bt(default = 2)]
    ticks: u8,
    #[bt(state)]
    steps: u8,
    #[bt(memory = 0)]
    trips: u16,
}

impl Tick<World<'_, '_>> for Walk {
    fn start(&mut self, world: &mut World<'_, '_>) {
        self.trips += 1;
        world.log.push(format!("start trip {}", self.trips));
    }

    fn tick(&mut self, world: &mut World<'_, '_>) -> Status {
        self.steps += 1;
        world.log.push(format!("walk {}", self.speed));
        if self.steps < self.ticks { Status::Running } else { Status::Success }
    }

    fn halt(&mut self, world: &mut World<'_, '_>) {
        world.log.push(format!("halt {}", self.speed));
    }

    fn stop(&mut self, world: &mut World<'_, '_>) {
        world.log.push("stop".into());
    }
}

#[action]
pub fn nearest(among: &[Id], found: &mut Option<Id>) {
    *found = among.iter().copied().min_by_key(|id| id.0);
}

#[action]
pub fn add(value: i32, total: &mut i32) {
    *total += value;
}

#[action]
pub fn swap(left: &mut f32, right: &mut f32) {
    std::mem::swap(left, right);
}

#[action]
pub fn say(text: &str, #[bt(default = "!")] end: &'static str, #[bt(default)] to: Option<Id>, cx: &mut World<'_, '_>) {
    cx.log.push(format!("{text}{end} {to:?}"));
}

#[condition]
pub fn is_hurt(hp: i32) -> bool {
    hp < 5
}

/// Runs its children from the last to the first. A `skip` makes it ask for one that it does not have.
#[derive(Composite)]
pub struct Backwards {
    #[bt(default = 0)]
    skip: usize,
    #[bt(state)]
    done: usize,
}

impl<C> Compose<C> for Backwards {
    fn enter(&mut self, _: &mut C, children: usize) -> Step {
        Step::Tick(children - 1 - self.done + self.skip)
    }

    fn after(&mut self, _: &mut C, _: usize, child: usize, result: Status) -> Step {
        if result != Status::Success || child == 0 {
            return Step::Return(result);
        }
        self.done += 1;
        Step::Tick(child - 1)
    }
}

/// Halts its child and succeeds once the key that it borrows is set.
#[derive(Decorator)]
pub struct UnlessSet<'a> {
    key: &'a Option<Id>,
}

impl<C> Decorate<C> for UnlessSet<'_> {
    fn before(&mut self, _: &mut C) -> Option<Status> {
        self.key.map(|_| Status::Success)
    }
}

/// Never ends its tick.
#[derive(Composite)]
pub struct Spin;

impl<C> Compose<C> for Spin {
    fn enter(&mut self, _: &mut C, _: usize) -> Step {
        Step::Halt(0)
    }

    fn after(&mut self, _: &mut C, _: usize, _: usize, _: Status) -> Step {
        Step::Halt(0)
    }
}

pub fn double(value: i32) -> i32 {
    value * 2
}

dictionary! {
    pub Game {
        nodes: [Walk, nearest, add, swap, say, is_hurt, Backwards, UnlessSet, Spin],
        types: [Pos { x, y }, Id { 0 }, Mood [Calm, Angry], Hit { damage }],
        functions: [Id, double, Pos::length, Pos::mul = |pos: Pos, by: f32| pos * by],
        constants: [Pos::UP],
        context: [Clock, RandomBits, Logger, Globals<Shared>],
    }
}

pub fn parse(text: &str) -> Result<Script<Keys, Game>, bt_script::Error> {
    Script::parse("test.bt", text)
}

/// An agent with all that it runs in.
pub struct Agent<T> {
    pub tree: T,
    pub keys: Keys,
    pub test: TestContext,
    pub log: Vec<String>,
    pub shared: Shared,
}

pub fn agent(text: &str) -> Agent<Instance<Keys, Game>> {
    Agent::new(parse(text).unwrap().instance())
}

impl<T: for<'a, 'b> Tree<Keys, World<'a, 'b>> + Inspect> Agent<T> {
    pub fn new(tree: T) -> Self {
        Self { tree, keys: keys(), test: TestContext::new(5), log: Vec::new(), shared: Shared::default() }
    }

    pub fn with<R>(&mut self, work: impl FnOnce(&mut T, &mut Keys, &mut World<'_, '_>) -> R) -> R {
        work(
            &mut self.tree,
            &mut self.keys,
            &mut World { test: &mut self.test, log: &mut self.log, shared: &mut self.shared },
        )
    }

    pub fn tick(&mut self) -> Status {
        self.with(|tree, keys, world| tree.tick(keys, world))
    }

    /// One step of a fixed story of ticks, events, a halt and a reset. Gives all that can be seen of it.
    pub fn step(&mut self, step: i32, observer: &mut dyn Observer) -> String {
        let answer = self.with(|tree, keys, world| {
            let mut tree = tree.observed(observer);
            let answer = match step {
                2 | 3 | 11 => format!("{}", tree.send(&Hit { damage: step }, keys, world)),
                8 => format!("{:?}", tree.halt(keys, world)),
                14 => format!("{:?}", tree.reset(keys, world)),
                _ => format!("{:?}", tree.tick(keys, world)),
            };
            format!("{answer} {:?}", tree.next_tick(keys, world).is_due(world.now()))
        });
        self.test.advance(Duration::from_millis(600));
        format!("{answer} {:?} {:?} {:?}", self.keys, self.shared, std::mem::take(&mut self.log))
    }

    pub fn story(mut self) -> Vec<String> {
        let mut journal = Journal::default();
        let step = |step| {
            let seen = self.step(step, &mut journal);
            journal.assert_matches(&self.tree);
            format!("{seen} {:?} {:?}", self.test, std::mem::take(&mut journal.lines))
        };
        (0..STORY_STEPS).map(step).collect()
    }
}

pub const STORY_STEPS: i32 = 18;

/// Asserts that a compiled tree, and a script of its decompiled text, do exactly the same. Gives what they did.
pub fn assert_same<T: for<'a, 'b> Tree<Keys, World<'a, 'b>> + Snapshot + Default>(compiled: T) -> String {
    let script = parse(&compiled.source().to_string()).unwrap();
    let loaded = Agent::new(script.instance()).story();
    for (step, (compiled, loaded)) in Agent::new(compiled).story().iter().zip(&loaded).enumerate() {
        assert_eq!(compiled, loaded, "step {step}");
    }
    assert_snapshots_cross::<T>(&script);
    loaded.join("\n")
}

/// After each step, each back end starts anew from the other's snapshot, and goes on as one that was left alone.
fn assert_snapshots_cross<T: for<'a, 'b> Tree<Keys, World<'a, 'b>> + Snapshot + Default>(script: &Script<Keys, Game>) {
    let mut alone = Agent::new(T::default());
    let mut compiled = Agent::new(T::default());
    let mut loaded = Agent::new(script.instance());
    for step in 0..STORY_STEPS {
        let expected = alone.step(step, &mut Deaf);
        assert_eq!(
            [compiled.step(step, &mut Deaf), loaded.step(step, &mut Deaf)],
            [expected.clone(), expected],
            "step {step}"
        );
        let now = alone.test.now();
        let json = serde_json::to_string(&compiled.tree.snapshot(now)).unwrap();
        let bytes = postcard::to_stdvec(&loaded.tree.snapshot(now)).unwrap();
        (compiled.tree, loaded.tree) = (T::default(), script.instance());
        compiled.tree.restore(&mut postcard::Deserializer::from_bytes(&bytes), now).unwrap();
        loaded.tree.restore(&mut serde_json::Deserializer::from_str(&json), now).unwrap();
    }
}

pub struct Deaf;

impl Observer for Deaf {}

/// A test that a tree does the same in both back ends, and that each given text is among what it does.
macro_rules! same {
    ($name:ident, [$($expected:literal),+], $($tree:tt)+) => {
        #[test]
        fn $name() {
            bt! { tree Compiled for Keys in World<'_, '_> { $($tree)+ } }
            let story = assert_same(Compiled::new());
            $(assert!(story.contains($expected), "no {:?} in\n{story}", $expected);)+
        }
    };
}
pub(crate) use same;
