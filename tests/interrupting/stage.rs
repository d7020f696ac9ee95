//! The leaves of the stories, and the play that logs them.

pub use bt_core::prelude::*;
pub use bt_script::Script;
use bt_script::dictionary;

#[derive(Default)]
pub struct Stage {
    pub seconds: u64,
    pub log: Vec<String>,
}

impl Clock for Stage {
    fn now(&self) -> Timestamp {
        Timestamp::from_secs(self.seconds)
    }
}

#[derive(Blackboard, Default)]
pub struct Keys {
    /// The second of the tick.
    pub time: u32,
    /// True from second 1 on.
    pub alarm: bool,
    pub goal: u32,
}

/// Runs until it is halted.
#[derive(Action)]
pub struct Do<'a> {
    what: &'a str,
}

impl Tick<Stage> for Do<'_> {
    fn start(&mut self, stage: &mut Stage) {
        stage.log.push(format!("+{}", self.what));
    }

    fn tick(&mut self, _: &mut Stage) -> Status {
        Status::Running
    }

    fn halt(&mut self, stage: &mut Stage) {
        assert!(self.what != "fragile", "the halt of a fragile action");
        stage.log.push(format!("!{}", self.what));
    }
}

/// Holds `goal` while it runs, as an action holds an actuator.
#[derive(Action)]
pub struct Aim<'a> {
    at: u32,
    goal: &'a mut u32,
}

impl<C> Tick<C> for Aim<'_> {
    fn start(&mut self, _: &mut C) {
        *self.goal = self.at;
    }

    fn tick(&mut self, _: &mut C) -> Status {
        Status::Running
    }

    fn stop(&mut self, _: &mut C) {
        *self.goal = 0;
    }
}

#[action]
pub fn say(what: &str, cx: &mut Stage) {
    cx.log.push(what.into());
}

/// A condition that logs each time that it is asked.
#[condition]
pub fn asks(answer: bool, cx: &mut Stage) -> bool {
    cx.log.push("?".into());
    answer
}

/// Ticks both its children, the second first.
#[derive(Composite)]
pub struct Backwards;

impl Compose<Stage> for Backwards {
    fn enter(&mut self, stage: &mut Stage, _: usize) -> Step {
        stage.log.push("enter".into());
        Step::Tick(1)
    }

    fn after(&mut self, _: &mut Stage, _: usize, child: usize, result: Status) -> Step {
        if child == 1 { Step::Tick(0) } else { Step::Return(result) }
    }
}

bt! {
    pub tree Escape(alarm: bool, goal: &mut u32) in Stage {
        Parallel[asks(alarm), Sequence[Aim(2, => goal)]]
    }

    pub tree Steady { builtin::Uninterruptible< Wait(2s) > }
}

dictionary! { pub Bots { nodes: [Do, Aim, say, asks, Backwards, Escape, Steady], context: [Clock] } }

/// What a play leaves.
#[derive(Debug, PartialEq)]
pub struct Ending {
    /// The leaves' words, with `|` after each tick that gave `Running`, and otherwise `S` or `F`.
    pub log: String,
    pub goal: u32,
    pub wake: Wake,
}

pub fn play(mut tree: impl Tree<Keys, Stage>, seconds: impl IntoIterator<Item = u32>) -> Ending {
    let mut keys = Keys::default();
    let mut stage = Stage::default();
    for second in seconds {
        keys.time = second;
        keys.alarm = second >= 1;
        stage.seconds = second.into();
        let mark = match tree.tick(&mut keys, &mut stage) {
            Status::Running => "|",
            Status::Success => "S",
            Status::Failure => "F",
        };
        stage.log.push(mark.into());
    }
    Ending { log: stage.log.join(" "), goal: keys.goal, wake: tree.next_tick(&mut keys, &mut stage) }
}

pub fn at(seconds: u64) -> Wake {
    Wake::At(Timestamp::from_secs(seconds))
}

/// Plays a tree at these seconds, and gives the ending that both back ends agree on.
macro_rules! both {
    ($seconds:expr; $($tree:tt)*) => {{
        bt! { tree Compiled for Keys in Stage { $($tree)* } }
        let script = Script::<Keys, Bots>::parse("story.bt", stringify!($($tree)*)).unwrap();
        let ending = play(Compiled::new(), $seconds);
        assert_eq!(play(script.instance(), $seconds), ending, "the script differs");
        ending
    }};
}
