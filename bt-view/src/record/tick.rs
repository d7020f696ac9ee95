//! The parts of a recording. Their serde forms are version 1 of the file format.

use std::collections::BTreeSet;

use bt_core::Status;
use bt_core::inspect::{Observer, Report};
use serde::{Deserialize, Serialize};

use crate::outline::{Id, Outline};

/// How a file has [`Report::SlotTaken`]. It is stored as a fault, since an older reader would refuse a new kind of event.
pub(super) const SLOT_TAKEN: &str = "waits for its slot, which another run has";

/// How things stood before the first tick that is kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Start {
    pub tick: u64,
    /// The nodes that were running, but for arms.
    pub running: BTreeSet<Id>,
    /// Every key of the recording. One has no value if it was first seen later.
    pub keys: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Key {
    pub name: String,
    /// For a key inside the tree.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<Owner>,
    pub value: Option<String>,
}

/// What declares a key inside the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Owner {
    /// The tree or subtree that has this root.
    Let(Id),
    With(Id),
}

impl Owner {
    pub fn node(self) -> Id {
        let (Self::Let(id) | Self::With(id)) = self;
        id
    }
}

/// How many of the tick's events came before it, the arm, and its score. That is text, as JSON has no number for NaN.
pub(crate) type Score = (usize, Id, Box<str>);

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tick {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub micros: Option<u64>,
    pub events: Vec<Event>,
    /// In order, the position in `events` of each failure that has a false clause, and that clause. They are not events
    /// themselves, as a reader passes over a field that it does not know, but not over a kind of event.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clauses: Vec<(usize, Box<str>)>,
    /// The same for the errors that leaves returned.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<(usize, Box<str>)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<Score>,
    /// The keys that changed: each one's index in [`Start::keys`], and its new value, if it still has one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<(usize, Option<String>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Enter(Id),
    Success(Id),
    Failure(Id),
    Halt(Id),
    CutShort(Id),
    Assertion(Id, Box<str>),
    Fault(Id, Box<str>),
}

impl Event {
    pub fn node(&self) -> Id {
        match *self {
            Self::Enter(id) | Self::Success(id) | Self::Failure(id) | Self::Halt(id) => id,
            Self::CutShort(id) | Self::Assertion(id, _) | Self::Fault(id, _) => id,
        }
    }

    pub fn report(&self) -> Option<Report<'_>> {
        match self {
            Self::Enter(_) | Self::Success(_) | Self::Failure(_) | Self::Halt(_) => None,
            Self::CutShort(_) => Some(Report::CutShort),
            Self::Assertion(_, message) => Some(Report::Assertion(message)),
            Self::Fault(_, cause) if **cause == *SLOT_TAKEN => Some(Report::SlotTaken),
            Self::Fault(_, cause) => Some(Report::Fault(cause)),
        }
    }

    /// Keeps the set of running nodes up to date.
    pub fn apply(&self, running: &mut BTreeSet<Id>) {
        match self {
            Self::Enter(id) => _ = running.insert(*id),
            Self::Success(id) | Self::Failure(id) | Self::Halt(id) => _ = running.remove(id),
            _ => {}
        }
    }

    pub fn tell(&self, outline: &Outline, observer: &mut (impl Observer + ?Sized)) {
        let node = &outline.info(self.node());
        match self {
            Self::Enter(_) => observer.enter(node),
            Self::Success(_) => observer.result(node, Status::Success),
            Self::Failure(_) => observer.result(node, Status::Failure),
            Self::Halt(_) => observer.halt(node),
            _ => self.report().into_iter().for_each(|report| observer.report(node, report)),
        }
    }
}

impl Tick {
    /// Tells `observer` all of it but the keys, and calls `after` behind each event.
    pub fn tell<O: Observer + ?Sized>(&self, outline: &Outline, observer: &mut O, mut after: impl FnMut(&Event, &O)) {
        let mut scores = self.scores.iter().peekable();
        let mut clauses = self.clauses.iter().peekable();
        let mut errors = self.errors.iter().peekable();
        // Scores can follow the last event.
        for position in 0..=self.events.len() {
            while let Some((_, arm, score)) = scores.next_if(|score| score.0 <= position) {
                observer.arm_score(&outline.info(*arm), score.parse().unwrap_or(f64::NAN));
            }
            let Some(event) = self.events.get(position) else { break };
            while let Some((_, clause)) = clauses.next_if(|clause| clause.0 <= position) {
                observer.false_clause(&outline.info(event.node()), clause);
            }
            while let Some((_, error)) = errors.next_if(|error| error.0 <= position) {
                observer.leaf_error(&outline.info(event.node()), &format_args!("{error}"));
            }
            event.tell(outline, observer);
            after(event, observer);
        }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let events = self.events.iter().map(|event| match event {
            Event::Assertion(_, text) | Event::Fault(_, text) => size_of::<Event>() + text.len(),
            _ => size_of::<Event>(),
        });
        let keys = self.keys.iter().map(|key| size_of_val(key) + key.1.as_ref().map_or(0, String::len));
        let causes = self.clauses.iter().chain(&self.errors).map(|cause| size_of_val(cause) + cause.1.len());
        let scores = self.scores.iter().map(|score| size_of_val(score) + score.2.len());
        size_of::<Self>() + events.chain(keys).chain(causes).chain(scores).sum::<usize>()
    }
}

impl Start {
    /// Moves past `tick`, which is being dropped.
    pub fn absorb(&mut self, tick: &Tick) {
        self.tick += 1;
        tick.events.iter().for_each(|event| event.apply(&mut self.running));
        for (key, value) in &tick.keys {
            self.keys[*key].value.clone_from(value);
        }
    }
}
