//! The keys and the users' nodes that random trees name.

use std::collections::BTreeMap;
pub use std::time::Duration;

use bt_core::Level;
use bt_core::prelude::*;

pub use crate::support::stage::{Act, Cond, Stage};

#[derive(Blackboard, Clone, Debug, Default)]
pub struct Keys {
    pub level: i32,
    /// The story changes it before each step, and no tree does.
    pub noise: i32,
    pub spare: i32,
    pub maybe: Option<i32>,
    /// It is short, so that it fills up.
    pub list: heapless::Vec<i32, 4>,
    pub stock: BTreeMap<i32, i32>,
    pub real: f64,
    pub when: Timestamp,
    pub pause: Duration,
}

impl crate::support::subject::OfEditedTrees for Keys {}

impl Keys {
    pub fn new() -> Self {
        Self {
            list: [2, 0].into(),
            stock: [(0, 1), (1, 3)].into(),
            pause: Duration::from_millis(25),
            ..Self::default()
        }
    }
}

#[action]
pub fn add(value: i32, total: &mut i32) {
    *total = (*total + value) % 4;
}

#[action]
pub fn halve(value: i32) -> Result<i32, i32> {
    if value % 2 == 0 { Ok(value / 2) } else { Err(value) }
}

/// Fails a child that takes more than `ticks` ticks after its first, and hides the result of every third run.
#[derive(Decorator)]
pub struct Patience {
    ticks: i32,
    #[bt(state)]
    used: i32,
    #[bt(memory = 0)]
    runs: u32,
}

impl Decorate<Stage> for Patience {
    fn start(&mut self, stage: &mut Stage) {
        self.runs += 1;
        stage.log(Level::Trace, format_args!("Patience starts run {}", self.runs));
    }

    fn before(&mut self, _: &mut Stage) -> Option<Status> {
        self.used += 1;
        (self.used > self.ticks + 1).then_some(Status::Failure)
    }

    fn after(&mut self, _: &mut Stage, child: Status) -> Status {
        if self.runs.is_multiple_of(3) { Status::Running } else { child }
    }

    fn halt(&mut self, stage: &mut Stage) {
        stage.log(Level::Trace, format_args!("Patience halts after {}", self.used));
    }

    fn stop(&mut self, stage: &mut Stage) {
        stage.log(Level::Trace, format_args!("Patience stops"));
    }
}

/// A sequence from the last child to the first.
#[derive(Composite)]
pub struct Backwards {
    #[bt(state)]
    done: usize,
}

impl Compose<Stage> for Backwards {
    fn enter(&mut self, _: &mut Stage, children: usize) -> Step {
        Step::Tick(children - 1 - self.done)
    }

    fn after(&mut self, _: &mut Stage, _: usize, child: usize, result: Status) -> Step {
        if result != Status::Success || child == 0 {
            return Step::Return(result);
        }
        self.done += 1;
        Step::Tick(child - 1)
    }
}

/// Keeps several children running. It halts the child after one that succeeds, and ends as its last does on its third tick.
#[derive(Composite)]
pub struct Juggle {
    #[bt(state)]
    ticks: u32,
}

impl Compose<Stage> for Juggle {
    fn enter(&mut self, _: &mut Stage, _: usize) -> Step {
        self.ticks += 1;
        Step::Tick(0)
    }

    fn after(&mut self, _: &mut Stage, children: usize, child: usize, result: Status) -> Step {
        match result {
            _ if child + 1 == children => Step::Return(if self.ticks < 3 { Status::Running } else { result }),
            Status::Success => Step::Halt(child + 1),
            Status::Failure | Status::Running => Step::Tick(child + 1),
        }
    }

    fn halt(&mut self, stage: &mut Stage) {
        stage.log(Level::Trace, format_args!("Juggle halts after {}", self.ticks));
    }

    fn stop(&mut self, stage: &mut Stage) {
        stage.log(Level::Trace, format_args!("Juggle stops"));
    }
}

bt_script::dictionary! {
    pub Nodes { nodes: [Act, Cond, add, halve, Patience, Backwards, Juggle], context: [Clock, RandomBits, Logger] }
}
