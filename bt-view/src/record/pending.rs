//! What a recorder has heard of the tick that has not ended.

use super::tick::{Event, Owner, Tick};
use crate::outline::Id;

#[derive(Clone)]
pub(super) enum Heard {
    Event(Event),
    /// This and the next explain the failure of their node, which follows.
    FalseClause(Id, Box<str>),
    Error(Id, Box<str>),
    Score(Id, f64),
}

impl Heard {
    fn node(&self) -> Id {
        match self {
            Self::Event(event) => event.node(),
            Self::FalseClause(id, _) | Self::Error(id, _) | Self::Score(id, _) => *id,
        }
    }
}

/// The latest value of a key inside the tree.
#[derive(Clone)]
pub(super) struct OwnKey {
    pub owner: Owner,
    pub name: String,
    pub value: String,
}

/// A tick of all that was `heard` of the first `nodes`. After a reload, some is of nodes that the outline lacks.
pub(super) fn tick(heard: &[Heard], nodes: usize) -> Tick {
    let mut tick = Tick::default();
    for (index, item) in heard.iter().enumerate().filter(|(_, item)| item.node() < nodes) {
        let position = tick.events.len();
        let fails = |id| matches!(heard.get(index + 1), Some(Heard::Event(Event::Failure(failed))) if *failed == id);
        match item {
            Heard::Event(event) => tick.events.push(event.clone()),
            Heard::FalseClause(id, clause) => tick.clauses.extend(fails(*id).then(|| (position, clause.clone()))),
            Heard::Error(id, error) => tick.errors.extend(fails(*id).then(|| (position, error.clone()))),
            Heard::Score(id, score) => tick.scores.push((position, *id, format!("{score:?}").into())),
        }
    }
    tick
}
