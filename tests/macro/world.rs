//! A context that records what its leaves do.
//!
//! In a trace `+a:R` is a first tick, `a:S` a later one, `!a` a halt, `=R` the root's result, and `|` ends a step.

use std::fmt;

use bt_core::Level;
use bt_core::prelude::*;
use bt_core::testing::TestContext;

#[derive(Blackboard, Default)]
pub struct Shared {
    pub alarm: bool,
    pub kills: u32,
}

#[derive(Default)]
pub struct World {
    pub time: TestContext,
    pub log: Vec<String>,
    pub shared: Shared,
}

impl World {
    /// What was recorded since the last call.
    pub fn trace(&mut self) -> String {
        std::mem::take(&mut self.log).join(" ")
    }

    /// Runs `steps`, each of which is `halt`, `reset`, or a tick at that many milliseconds.
    pub fn play<B>(&mut self, tree: &mut impl Tree<B, Self>, keys: &mut B, steps: &str) -> String {
        let step = |step| {
            match step {
                "halt" => tree.halt(keys, self),
                "reset" => tree.reset(keys, self),
                millis => {
                    self.time.set_time(Timestamp::from_millis(millis.parse().unwrap()));
                    let status = tree.tick(keys, self);
                    self.log.push(format!("={}", &format!("{status:?}")[..1]));
                }
            }
            self.trace()
        };
        steps.split(' ').map(step).collect::<Vec<_>>().join(" | ")
    }
}

/// The trace of `steps` in a new world.
pub fn play<B>(mut tree: impl Tree<B, World>, keys: &mut B, steps: &str) -> String {
    World::default().play(&mut tree, keys, steps)
}

impl Clock for World {
    fn now(&self) -> Timestamp {
        self.time.now()
    }
}

impl RandomBits for World {
    fn random_bits(&mut self) -> u32 {
        self.time.random_bits()
    }
}

impl Logger for World {
    fn log(&mut self, level: Level, message: fmt::Arguments<'_>) {
        self.log.push(if level == Level::Info { message.to_string() } else { format!("{level:?}({message})") });
    }
}

impl Globals for World {
    type Keys = Shared;

    fn globals(&mut self) -> &mut Shared {
        &mut self.shared
    }
}

/// Gives `results` in each run, one letter a tick, with the last repeating.
#[derive(Action)]
pub struct Act {
    name: char,
    #[bt(default = "S")]
    results: &'static str,
    #[bt(state)]
    ticks: usize,
}

impl Tick<World> for Act {
    fn tick(&mut self, world: &mut World) -> Status {
        let letter = char::from(self.results.as_bytes()[self.ticks.min(self.results.len() - 1)]);
        world.log.push(format!("{}{}:{letter}", if self.ticks == 0 { "+" } else { "" }, self.name));
        self.ticks += 1;
        if letter == 'R' { Status::Running } else { Status::from(letter == 'S') }
    }

    fn halt(&mut self, world: &mut World) {
        world.log.push(format!("!{}", self.name));
    }
}

/// Holds until the clock reaches `millis`.
#[condition]
pub fn before(millis: u64, cx: &World) -> bool {
    cx.now().as_millis() < millis
}

/// A named tree over `$keys` as an expression, for tests that need only one.
macro_rules! over {
    ($keys:ty; $($tree:tt)*) => {{
        bt_core::bt! { tree Subject for $keys in crate::world::World { $($tree)* } }
        Subject::new()
    }};
}
pub(crate) use over;
