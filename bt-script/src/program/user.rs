//! How arguments reach a listed node.

use std::sync::Arc;

use crate::expr::code::{Code, Root};
use crate::types::ops::{Boxed, Getter, GetterMut, Ops};

/// Arguments that go through the agent's own cells.
#[derive(Default)]
pub(crate) struct Staging {
    /// Before each call: the cell, and its value.
    pub inputs: Vec<(usize, Code)>,
    /// For each input, its port's position.
    pub ports: Vec<u32>,
    /// After each call: the key, and the cell.
    pub outputs: Vec<(Code, Code)>,
}

impl Staging {
    /// Says that the inputs added since the last call are for this port.
    pub fn end_port(&mut self, port: usize) {
        if self.ports.len() < self.inputs.len() {
            self.ports.resize(self.inputs.len(), port as u32);
        }
    }
}

pub(crate) const QUICK_PORTS: usize = 8;

/// One use of a listed node.
pub struct UserNode {
    /// Which node of the dictionary it is.
    pub(crate) index: usize,
    /// Where the agent keeps its state and memory. A node that is only a tick has none.
    pub(crate) store: Option<usize>,
    /// Whether it has `start`, `halt` and `stop`.
    pub(crate) has_hooks: bool,
    pub(crate) is_condition: bool,
    pub(crate) is_tree: bool,
    /// Whether its tick may tell an observer of an error.
    pub(crate) reports: bool,
    /// Whether it neither reports nor has staged arguments, so that one call makes a whole tick.
    pub(crate) is_plain: bool,
    pub(crate) staging: Staging,
    /// By port. `None` leaves it to its default.
    pub(crate) args: Vec<Option<Arg>>,
    /// For the first ports, the blackboard's key if the argument is all of one, and otherwise `u16::MAX`.
    pub(crate) whole_keys: [u16; QUICK_PORTS],
    /// Whether all that it borrows is among those, and is written.
    pub(crate) writes_whole_keys: bool,
    /// The keys that ports borrow, and whether each is written.
    pub(crate) loans: Vec<(Root, bool)>,
}

pub struct Arg {
    pub(crate) source: Source,
    /// From the source to the value.
    pub(crate) path: Vec<(Getter, GetterMut)>,
    pub ops: Arc<Ops>,
    /// For a key that is borrowed, its position in [`UserNode::loans`].
    pub loan: usize,
}

pub(crate) enum Source {
    Constant(Arc<Boxed>),
    Board(usize),
    Cell(usize),
}
