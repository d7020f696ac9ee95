//! What a compiled tree can say of itself, from its outline and its state.

use core::fmt;

use super::grouping::Detail;
use super::leaf::{Kind, NodeType};
use super::outline::{self, Frame, Outline};
use crate::inspect::{Inspect, NodeInfo, Role};

const fn role_of(kind: Kind) -> Role {
    match kind {
        Kind::Action => Role::Action,
        Kind::Condition => Role::Condition,
        Kind::Decorator => Role::Decorator,
        Kind::Composite => Role::Composite,
        Kind::Tree | Kind::PortTree | Kind::BoardTree => Role::Subtree,
    }
}

pub const fn kind_of<L: NodeType>() -> outline::Kind {
    (role_of(L::INFO.kind), L::OUTLINE)
}

impl Frame {
    pub fn root<T: Compiled>() -> Self {
        Self::outermost(T::OWN_OUTLINE)
    }
}

/// A tree that `bt!` made.
pub trait Compiled: NodeType {
    const OWN_OUTLINE: &'static Outline;

    fn run_state(&self) -> &Self::State;
}

impl<T: Compiled> Inspect for T {
    fn tree_name(&self) -> &str {
        T::OWN_OUTLINE.name
    }

    fn nodes(&self, visit: &mut dyn FnMut(&NodeInfo<'_>)) {
        T::OWN_OUTLINE.nodes(visit);
    }

    fn is_running(&self, node: &NodeInfo<'_>) -> bool {
        let mut running = false;
        T::waiting(self.run_state(), Frame::root::<T>(), &mut |id| running |= node.contains(id));
        running
    }

    #[inline]
    fn __place(&self, detail: Detail) -> Option<usize> {
        T::place(self.run_state(), detail)
    }

    fn __write_source(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let root = Frame::root::<T>();
        let mut result = Ok(());
        root.visit(&mut |node, inner| {
            let Some(inner) = inner else { return };
            let mut written = false;
            root.visit(&mut |other, its| {
                written |=
                    other.id < node.id && its.is_some_and(|its| (its.header, its.body) == (inner.header, inner.body));
            });
            if !written {
                result = result.and_then(|()| write_tree(inner, f));
            }
        });
        result.and_then(|()| f.write_str(T::OWN_OUTLINE.body))
    }
}

fn write_tree(tree: &Outline, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    writeln!(f, "{} {{", tree.header)?;
    for line in tree.body.lines() {
        writeln!(f, "{}{line}", if line.is_empty() { "" } else { "    " })?;
    }
    f.write_str("}\n\n")
}
