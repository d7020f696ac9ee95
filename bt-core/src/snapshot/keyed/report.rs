//! Says in words which lines of a keyed snapshot found no place.

use core::fmt::{self, Display};

use super::records::{Line, What};
use super::source::Answers;
use super::tokens::Tokens;
use crate::__private::snapshot::scratch::Fate;
use crate::__private::snapshot::{Name, in_order};
use crate::inspect::NodeInfo;
use crate::snapshot::error::Culprit;
use crate::snapshot::lost::Lost;

/// A node as it was written. A tree has many a `Once`, so one without a label comes with its first child.
struct Node<'a> {
    info: NodeInfo<'a>,
    after: Tokens<'a>,
}

impl Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.info)?;
        let child = { self.after }.node().filter(|next| next.depth > self.info.depth && self.info.label().is_none());
        child.map_or(Ok(()), |child| write!(f, " over `{child}`"))
    }
}

impl<'a> Answers<'a> {
    fn old_nodes(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let mut tokens = Tokens { rest: self.text };
        core::iter::from_fn(move || tokens.node().map(|info| Node { info, after: tokens }))
    }

    fn left_over(&self, old: Option<usize>) -> impl Iterator<Item = Line<'a>> {
        self.records_of(old)
            .filter(|&record| self.records[record].fate != Fate::Taken)
            .filter_map(|record| self.line(record))
    }

    /// The first key or field whose value was not of its type.
    pub fn misfit(&self) -> Option<Culprit> {
        let Line { node, what: What::Value(Name::Key(key)), .. } = self.line(self.misfit?)? else { return None };
        Some(match node {
            Some(node) => Culprit::new(format_args!("`{key}` of {}", self.old_nodes().nth(node as usize)?)),
            None => Culprit::new(format_args!("the key `{key}`")),
        })
    }

    /// Whether `line` is a slot that held something. A running node's cursor holds only which child runs.
    fn is_lost_slot(&self, old: usize, line: &Line<'_>) -> bool {
        line.is_set_slot() && !(self.carry.runs(old) && line.what == What::Value(in_order::CURSOR))
    }

    /// A node that only passed ticks on to its child has lost nothing of its own.
    fn has_lost_its_run(&self, old: usize) -> bool {
        let is_loss = |line: Line<'_>| match line.what {
            What::Run { has_hooks } => has_hooks || self.carry.is_tip(old),
            What::Value(name) => matches!(name, Name::Key(_)) || self.is_lost_slot(old, &line),
        };
        self.carry.runs(old) && self.carry.running_partner(old).is_none() && self.left_over(Some(old)).any(is_loss)
    }

    pub fn report(&self, lost: &mut Lost) {
        for (_, node) in self.old_nodes().enumerate().filter(|&(old, _)| self.has_lost_its_run(old)) {
            lost.add(format_args!("the run of {node}"));
        }
        for line in self.left_over(None) {
            if let What::Value(Name::Key(key)) = line.what {
                lost.add(format_args!("the key `{key}`"));
            }
        }
        for (old, node) in self.old_nodes().enumerate().filter(|&(old, _)| !self.has_lost_its_run(old)) {
            if self.left_over(Some(old)).any(|line| self.is_lost_slot(old, &line)) {
                lost.add(format_args!("the memory of {node}"));
                continue;
            }
            for line in self.left_over(Some(old)) {
                if let What::Value(Name::Key(key)) = line.what {
                    lost.add(format_args!("`{key}` of {node}"));
                }
            }
        }
    }
}
