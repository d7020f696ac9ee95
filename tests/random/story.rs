//! What happens to a random tree: a seeded run of ticks, events, halts and resets.

use std::time::Duration;

use bt_core::NamedEvent;
use bt_core::prelude::*;
use fastrand::Rng;

use crate::support::case::Move;
use crate::support::journal::Journal;
use crate::trees::Subject;
use crate::world::{Keys, Stage};

const STEPS: usize = 40;

/// All that can be seen of one step.
#[derive(Debug, PartialEq)]
pub struct Seen {
    pub now: Timestamp,
    /// The step, what the leaves saw, and the tree's answer.
    pub trace: String,
    pub keys: String,
    pub wake: Wake,
    pub snapshot: Vec<u8>,
    /// What the observer heard, if there was one.
    pub events: Vec<String>,
}

#[derive(Clone)]
pub struct Story {
    rng: Rng,
    keys: Keys,
    pub stage: Stage,
    journal: Option<Journal>,
    /// The microseconds after which the clock starts again from 0.
    wrap: u64,
}

impl Story {
    /// A story for the tree that `text` holds.
    pub fn new(text: &str, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut scripts = Vec::new();
        for (leaf, letters) in [("Act(", ['S', 'F', 'R', 'R']), ("Cond(", ['S', 'F', 'S', 'F'])] {
            for rest in text.split(leaf).skip(1) {
                let id: u32 = rest.split(')').next().unwrap().parse().unwrap();
                scripts.push((id, (0..7).filter_map(|_| rng.choice(letters)).collect::<String>()));
            }
        }
        let stage = Stage::new(scripts.iter().map(|(id, letters)| (*id, letters.as_str())));
        Self { rng, keys: Keys::new(), stage, journal: None, wrap: u64::MAX }
    }

    /// The same story, under an observer that checks what it hears.
    pub fn observed(self) -> Self {
        Self { journal: Some(Journal::default()), ..self }
    }

    pub fn starting_at(mut self, origin: Timestamp) -> Self {
        self.stage.now = origin;
        self
    }

    pub fn wrapping_at(self, wrap: u64) -> Self {
        Self { wrap, ..self }
    }

    pub fn play(self, tree: &Subject) -> Vec<Seen> {
        self.play_with(tree, |_, _| {})
    }

    /// Plays a copy of `tree`, which `after_step` may replace.
    pub fn play_with(mut self, tree: &Subject, mut after_step: impl FnMut(&mut Box<Subject>, Timestamp)) -> Vec<Seen> {
        let mut tree = tree.duplicate();
        let mut seen = Vec::new();
        for _ in 0..STEPS {
            seen.push(self.step(&mut *tree));
            after_step(&mut tree, self.stage.now);
        }
        seen
    }

    /// One tick, whatever the seed would have chosen. It gives what the leaves saw.
    pub fn tick(&mut self, tree: &mut Subject) -> String {
        let tick = Move::Tick(self.stage.now);
        match &mut self.journal {
            Some(journal) => tick.play_on(&mut *tree.watched(journal), &mut self.keys, &mut self.stage),
            None => tick.play_on(tree, &mut self.keys, &mut self.stage),
        }
    }

    pub fn step(&mut self, tree: &mut Subject) -> Seen {
        self.stage.now += Duration::from_millis(5 * self.rng.u64(..4));
        self.stage.now = Timestamp::from_micros(self.stage.now.as_micros() % self.wrap);
        self.keys.noise = self.rng.i32(0..4);
        if self.rng.u8(..4) == 0 {
            self.keys.maybe = self.rng.choice([None, Some(0), Some(2)]).flatten();
        }
        let (trace, events) = match self.journal.take() {
            Some(mut journal) => {
                let trace = self.act(&mut *tree.watched(&mut journal));
                journal.assert_matches(tree);
                let events = std::mem::take(&mut journal.lines);
                self.journal = Some(journal);
                (trace, events)
            }
            None => (self.act(tree), Vec::new()),
        };
        let wake = tree.next_tick(&mut self.keys, &mut self.stage);
        let now = self.stage.now;
        Seen { now, trace, keys: format!("{:?}", self.keys), wake, snapshot: tree.save(now), events }
    }

    fn act(&mut self, tree: &mut dyn Tree<Keys, Stage>) -> String {
        let Self { rng, keys, stage, .. } = self;
        let value = rng.i32(0..3);
        let named = NamedEvent::new("call");
        let (step, heard) = match rng.u8(..20) {
            0..3 => ("send", tree.send(&value, keys, stage)),
            3 => ("dispatch", tree.dispatch(named.args(&[&value]), keys, stage)),
            4 => ("dispatch to a target", tree.dispatch(named.target(&value), keys, stage)),
            other => {
                let step = match other {
                    5 | 6 => Move::Halt,
                    7 => Move::Reset,
                    _ => Move::Tick(stage.now),
                };
                return format!("{step:?}: {}", step.play_on(tree, keys, stage));
            }
        };
        format!("{step} {value}, heard {heard}: {}", stage.take_calls())
    }
}

/// Fails at the first step where two tellings of a story part.
#[track_caller]
pub fn assert_same(left: &[Seen], right: &[Seen], text: &str, seed: u64) {
    for (number, (left_step, right_step)) in left.iter().zip(right).enumerate() {
        let before = || left[..number].iter().map(|seen| format!("{}\n", seen.trace)).collect::<String>();
        assert_eq!(left_step, right_step, "step {number} of story {seed}\n{text}\nafter\n{}", before());
    }
}
