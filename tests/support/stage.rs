//! The scripted leaves that case files use, and the context that records what they see.

use std::collections::HashMap;
use std::fmt;

use bt_core::Level;
use bt_core::prelude::*;
use bt_core::testing::TestContext;

/// Plays each leaf's results in turn, and writes the trace.
#[derive(Clone, Default)]
pub struct Stage {
    /// Each leaf's results, and how many it has given.
    scripts: HashMap<u32, (Vec<Status>, usize)>,
    pub now: Timestamp,
    dice: TestContext,
    trace: Vec<String>,
    /// Where each action is in its run. One that is absent is not running.
    runs: HashMap<u32, Run>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Run {
    Started,
    Running,
    Ended,
}

pub fn letter(status: Status) -> char {
    match status {
        Status::Success => 'S',
        Status::Failure => 'F',
        Status::Running => 'R',
    }
}

impl Stage {
    pub fn new<'a>(scripts: impl IntoIterator<Item = (u32, &'a str)>) -> Self {
        let status = |wanted| {
            [Status::Success, Status::Failure, Status::Running].into_iter().find(|&status| letter(status) == wanted)
        };
        let script = |letters: &str| {
            (letters.chars().map(|letter| status(letter).expect("a script holds S, F and R")).collect(), 0)
        };
        Self { scripts: scripts.into_iter().map(|(id, letters)| (id, script(letters))).collect(), ..Self::default() }
    }

    /// What the leaves saw since the last call, and then the root's result if there is one.
    pub fn take_trace(&mut self, result: Option<Status>) -> String {
        assert!(
            self.runs.values().all(|&run| run == Run::Running),
            "an action lacks its tick or its `stop`: {:?}",
            self.runs
        );
        if result != Some(Status::Running) {
            assert!(self.runs.is_empty(), "actions outlive their tree's run: {:?}", self.runs);
        }
        self.trace.extend(result.map(|status| format!("=>{}", letter(status))));
        self.take_calls()
    }

    /// What the leaves saw since the last call.
    pub fn take_calls(&mut self) -> String {
        std::mem::take(&mut self.trace).join(" ")
    }

    /// The ids of the actions that run.
    pub fn running(&self) -> Vec<u32> {
        self.runs.keys().copied().collect()
    }

    /// For an action that will get no more hooks.
    pub fn abandon(&mut self, id: u32) {
        self.runs.remove(&id);
    }

    fn next(&mut self, id: u32) -> Status {
        let (results, given) = self.scripts.get_mut(&id).unwrap_or_else(|| panic!("leaf {id} has no script"));
        *given += 1;
        results[(*given - 1) % results.len()]
    }
}

impl Clock for Stage {
    fn now(&self) -> Timestamp {
        self.now
    }
}

impl RandomBits for Stage {
    fn random_bits(&mut self) -> u32 {
        self.trace.push("draw".into());
        self.dice.random_bits()
    }
}

impl Logger for Stage {
    fn log(&mut self, level: Level, message: fmt::Arguments<'_>) {
        self.trace.push(format!("{level:?}({message})"));
    }
}

/// Each hook asserts that it is its turn, so every case also checks that a run ends exactly once.
#[derive(Action)]
pub struct Act {
    id: u32,
    #[bt(state)]
    ticked: bool,
}

impl Tick<Stage> for Act {
    fn start(&mut self, stage: &mut Stage) {
        assert_eq!(stage.runs.insert(self.id, Run::Started), None, "action {} started twice", self.id);
    }

    fn tick(&mut self, stage: &mut Stage) -> Status {
        let status = stage.next(self.id);
        let before = stage.runs.insert(self.id, if status == Status::Running { Run::Running } else { Run::Ended });
        assert_eq!(
            before,
            Some(if self.ticked { Run::Running } else { Run::Started }),
            "action {} ticked out of turn",
            self.id
        );
        stage.trace.push(format!("{}{}:{}", if self.ticked { "" } else { "+" }, self.id, letter(status)));
        self.ticked = true;
        status
    }

    fn halt(&mut self, stage: &mut Stage) {
        assert_eq!(
            stage.runs.insert(self.id, Run::Ended),
            Some(Run::Running),
            "action {} halted while not running",
            self.id
        );
        stage.trace.push(format!("!{}", self.id));
    }

    fn stop(&mut self, stage: &mut Stage) {
        assert_eq!(stage.runs.remove(&self.id), Some(Run::Ended), "action {} stopped out of turn", self.id);
    }
}

#[derive(Condition)]
pub struct Cond {
    id: u32,
}

impl Check<Stage> for Cond {
    fn check(&mut self, stage: &mut Stage) -> bool {
        let status = stage.next(self.id);
        stage.trace.push(format!("?{}:{}", self.id, letter(status)));
        status == Status::Success
    }
}
