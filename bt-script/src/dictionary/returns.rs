//! The ports `ok` and `err`, which scripts have only if they know the type.
//!
//! Every type that a key can have is in the registry. So a port that is left out for want of its type could not have been given one.

use std::any::TypeId;

use crate::types::registry::Registry;
use crate::types::ty::Ty;

/// The type of a listed node's port.
pub enum PortType {
    Known(Ty),
    /// Whether scripts know it is decided once all types are listed.
    IfKnown(TypeId),
}

impl PortType {
    pub(super) fn text(&self) -> String {
        if let Self::Known(ty) = self { ty.to_string() } else { String::new() }
    }
}

/// What the linker needs to know of a node's result.
#[derive(Clone)]
pub(crate) struct Returns {
    /// Whether its tick may tell an observer of an error.
    pub reports: bool,
    /// The positions, among the ports of its code, of those that the manifest lacks. They are in order.
    pub lacking: Vec<usize>,
    /// The position and the type of each port that is yet to be decided.
    undecided: Vec<(usize, TypeId)>,
}

impl Returns {
    /// `None` for a node that has nothing of the kind.
    pub(super) fn new(reports: bool, ports: &[PortType]) -> Option<Self> {
        let undecided = |(position, port): (usize, &PortType)| match port {
            PortType::Known(_) => None,
            PortType::IfKnown(id) => Some((position, *id)),
        };
        let undecided: Vec<_> = ports.iter().enumerate().filter_map(undecided).collect();
        (reports || !undecided.is_empty()).then_some(Self { reports, lacking: Vec::new(), undecided })
    }
}

impl Registry {
    /// Gives each `ok` and `err` in the manifest its type, or removes it.
    pub(super) fn resolve_returned_ports(&mut self) {
        for (&node, returns) in &mut self.returns {
            let ports = &mut self.manifest.nodes[node].ports;
            for (position, id) in std::mem::take(&mut returns.undecided) {
                let listed_at = position - returns.lacking.len();
                // The least, so that a type with two names has the same one in every run.
                match self.ops.iter().filter(|(_, ops)| ops.id == id).map(|(ty, _)| ty.to_string()).min() {
                    Some(ty) => ports[listed_at].ty = ty,
                    None => {
                        ports.remove(listed_at);
                        returns.lacking.push(position);
                    }
                }
            }
        }
    }
}
