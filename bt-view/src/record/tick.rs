//! The parts of a recording. Their serde forms are version 1 of the file format.

use std::collections::BTreeSet;

use bt_core::Status;
use bt_core::inspect::{Observer, Report};
use serde::{Deserialize, Serialize};

use crate::outline::{Id, Outline};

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
    pub value: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tick {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub micros: Option<u64>,
    pub events: Vec<Event>,
    /// In order, the position in `events` of each failure that has a false clause, and that clause. They are not events
    /// themselves, as a reader passes over a field that it does not know, but not over a kind of event.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clauses: Vec<(usize, Box<str>)>,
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

    pub fn tell(&self, outline: &Outline, observer: &mut dyn Observer) {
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
    /// Tells `observer` of the event at `position`, after its false clause if it has one.
    pub fn tell(&self, position: usize, outline: &Outline, observer: &mut dyn Observer) {
        let event = &self.events[position];
        if let Ok(found) = self.clauses.binary_search_by_key(&position, |&(position, _)| position) {
            observer.false_clause(&outline.info(event.node()), &self.clauses[found].1);
        }
        event.tell(outline, observer);
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let events = self.events.iter().map(|event| match event {
            Event::Assertion(_, text) | Event::Fault(_, text) => size_of::<Event>() + text.len(),
            _ => size_of::<Event>(),
        });
        let keys = self.keys.iter().map(|key| size_of_val(key) + key.1.as_ref().map_or(0, String::len));
        let clauses = self.clauses.iter().map(|clause| size_of_val(clause) + clause.1.len());
        size_of::<Self>() + events.chain(keys).chain(clauses).sum::<usize>()
    }
}

impl Start {
    /// Moves past `tick`, which is being dropped.
    pub fn absorb(&mut self, tick: Tick) {
        self.tick += 1;
        tick.events.iter().for_each(|event| event.apply(&mut self.running));
        for (key, value) in tick.keys {
            self.keys[key].value = value;
        }
    }
}
