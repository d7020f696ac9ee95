//! What a recorder has heard of the tick that has not ended.

use std::collections::BTreeSet;

use bt_core::inspect::NodeInfo;

use super::tick::{Event, Owner, Tick};
use crate::outline::{Id, Outline};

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

#[derive(Clone, Default)]
pub(super) struct Pending {
    pub heard: Vec<Heard>,
    pub keys: Vec<OwnKey>,
    /// How much had been heard when the first node came that the outline lacks, as after a reload.
    before_stranger: Option<usize>,
}

impl Pending {
    /// Notes that what is heard next is of `node`.
    pub fn meet(&mut self, node: &NodeInfo<'_>, outline: &Outline) {
        if self.before_stranger.is_none() && outline.find(node).is_none() {
            self.before_stranger = Some(self.heard.len());
        }
    }

    /// Drops what was heard of the tree `old`, which has changed over to `new`.
    ///
    /// A script first ends what it does not keep of the old tree, and then goes on in the new one. So the old tree's
    /// events all come before any node that it lacks, and before the new root starts, if that does.
    pub fn drop_old_tree(&mut self, old: &Outline, new: &Outline) {
        let is_in_both = |id: Id| id < old.nodes.len() && new.find(&old.info(id)).is_some();
        let known = &self.heard[..self.before_stranger.unwrap_or(self.heard.len())];
        let after_old = known.iter().rposition(|heard| !is_in_both(heard.node())).map(|at| at + 1);
        let new_root = self.heard.iter().rposition(|heard| matches!(heard, Heard::Event(Event::Enter(0))));
        self.heard.drain(..after_old.max(new_root).unwrap_or(0));
    }

    /// Takes `running` back to before what was heard of the first `nodes`.
    pub fn rewind(&self, running: &mut BTreeSet<Id>, nodes: usize) {
        for heard in self.heard.iter().rev().filter(|heard| heard.node() < nodes) {
            match heard {
                Heard::Event(Event::Enter(id)) => _ = running.remove(id),
                Heard::Event(Event::Success(id) | Event::Failure(id) | Event::Halt(id)) => _ = running.insert(*id),
                _ => {}
            }
        }
    }

    /// A tick of all that was heard of the first `nodes`. After a reload, some is of nodes that the outline lacks.
    pub fn tick(&self, nodes: usize) -> Tick {
        let mut tick = Tick::default();
        for (index, item) in self.heard.iter().enumerate().filter(|(_, item)| item.node() < nodes) {
            let position = tick.events.len();
            let next = self.heard.get(index + 1);
            let fails = |id| matches!(next, Some(Heard::Event(Event::Failure(failed))) if *failed == id);
            match item {
                Heard::Event(event) => tick.events.push(event.clone()),
                Heard::FalseClause(id, clause) => tick.clauses.extend(fails(*id).then(|| (position, clause.clone()))),
                Heard::Error(id, error) => tick.errors.extend(fails(*id).then(|| (position, error.clone()))),
                Heard::Score(id, score) => tick.scores.push((position, *id, format!("{score:?}").into())),
            }
        }
        tick
    }

    /// Forgets all but the keys.
    pub fn clear_heard(&mut self) {
        self.heard.clear();
        self.before_stranger = None;
    }
}
