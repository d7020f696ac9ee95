//! What can hold an agent, and how that is carried over a reload.

use std::collections::HashSet;

use bt_core::__private::edits::pairing::{Identity, Pairing};
use serde::{Deserialize, Serialize};

use crate::Recorder;
use crate::outline::{Id, Outline};
use crate::record::{Event, Owner};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "when", rename_all = "snake_case")]
pub(super) enum Breakpoint {
    Starts { node: Id },
    Fails { node: Id },
    IsHalted { node: Id },
    Changes { key: String, owner: Option<Owner> },
}

impl Breakpoint {
    /// The node that it is on, or that declares its key.
    pub fn node_mut(&mut self) -> Option<&mut Id> {
        match self {
            Self::Starts { node } | Self::Fails { node } | Self::IsHalted { node } => Some(node),
            Self::Changes { owner, .. } => owner.as_mut().map(|(Owner::Let(node) | Owner::With(node))| node),
        }
    }

    /// An arm has no events, so it starts with its body, and fails or is halted with its test too.
    pub fn is_met_by(&self, event: &Event, outline: &Outline) -> bool {
        match (self, event) {
            (Self::Starts { node }, Event::Enter(id)) => {
                node == id || (outline.arm(*id) == Some(*node) && !outline.is_test(*id))
            }
            (Self::Fails { node }, Event::Failure(id)) | (Self::IsHalted { node }, Event::Halt(id)) => {
                node == id || outline.arm(*id) == Some(*node)
            }
            _ => false,
        }
    }

    /// The latest value of its key, if it is on one.
    pub fn value<'a>(&self, recorder: &'a Recorder) -> Option<&'a str> {
        if let Self::Changes { key, owner } = self { recorder.value(*owner, key) } else { None }
    }
}

/// How the nodes of a tree became those of its next version.
pub(super) struct Edit<'a> {
    old: &'a Outline,
    /// By old id.
    counterparts: Vec<Option<Id>>,
}

impl<'a> Edit<'a> {
    pub fn between(old: &'a Outline, new: &Outline) -> Self {
        let identities = |outline: &Outline| -> Vec<Identity> {
            (0..outline.nodes.len()).map(|id| Identity::of(&outline.info(id))).collect()
        };
        let mut nodes = [identities(old), identities(new)].concat();
        let mut order = vec![0; nodes.len()];
        let new_root = old.nodes.len();
        let pairing = Pairing::find(&mut nodes, new_root, &mut order);
        let mut counterparts: Vec<_> = (0..new_root).map(|id| pairing.counterpart(id)).collect();
        // A node that gains or loses a child is not paired, as its state would not fit. A breakpoint has no state, so
        // it goes to the like parent of a child that was paired.
        let mut taken: HashSet<usize> = counterparts.iter().flatten().copied().collect();
        for id in (0..new_root).rev() {
            if counterparts[id].is_none() {
                let parents = pairing.children(id).filter_map(|child| pairing.parent(counterparts[child]?));
                let mut candidates = parents.chain((id == 0).then_some(new_root));
                let found = candidates.find(|&new| pairing.are_alike(id, new) && taken.insert(new));
                counterparts[id] = found;
            }
        }
        Self { old, counterparts: counterparts.into_iter().map(|new| Some(new? - new_root)).collect() }
    }

    /// `breakpoint` in the new tree, unless its node has gone.
    pub fn carry(&self, mut breakpoint: Breakpoint) -> Option<Breakpoint> {
        let is_on_let = matches!(breakpoint, Breakpoint::Changes { owner: Some(Owner::Let(_)), .. });
        if let Some(node) = breakpoint.node_mut() {
            // A `let` belongs to its tree, whatever becomes of that tree's root.
            *node = match (is_on_let, self.old.nodes[*node].parent) {
                (true, None) => 0,
                (true, Some(subtree)) => self.counterparts[subtree]? + 1,
                (false, _) => self.counterparts[*node]?,
            };
        }
        Some(breakpoint)
    }
}
