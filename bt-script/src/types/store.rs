//! A listed node's state and memory, behind `dyn Any`.

use std::any::Any;

use bt_core::__private::leaf::{Duplicate, NodeType};

use super::ops::Boxed;

/// What an agent stores for one use of a listed node.
pub(crate) struct Store<L: NodeType> {
    pub state: Option<L::State>,
    pub memory: L::Memory,
}

#[doc(hidden)]
pub fn duplicate<L: Duplicate<State: Send + Sync, Memory: Send + Sync> + 'static>(store: &dyn Any) -> Option<Boxed> {
    let Store::<L> { state, memory } = store.downcast_ref()?;
    #[allow(clippy::redundant_closure, reason = "passing the method itself crashes rustc 1.95 in optimised builds")]
    let state = state.as_ref().map(|state| L::duplicate_state(state));
    Some(Box::new(Store::<L> { state, memory: L::duplicate_memory(memory) }))
}

/// The code behind one listed node.
#[derive(Clone, Copy)]
pub(crate) struct NodeCode {
    /// Its memory at first, with room for its state.
    pub new: fn() -> Boxed,
    pub forget: fn(&mut dyn Any),
    /// Whether it is a compiled tree, which has no `start` or `stop`, and hears events.
    pub is_tree: bool,
    pub has_uninterruptible: bool,
    /// Whether it stores nothing, and has no hook but its tick.
    pub is_bare: bool,
}

impl NodeCode {
    pub fn of<L: NodeType<State: Send + Sync, Memory: Send + Sync> + 'static>() -> Self {
        Self {
            new: || Box::new(Store::<L> { state: None, memory: L::MEMORY }),
            forget: |store| store.downcast_mut::<Store<L>>().into_iter().for_each(|store| store.memory = L::MEMORY),
            is_tree: L::IS_TREE,
            has_uninterruptible: L::HAS_UNINTERRUPTIBLE,
            is_bare: L::IS_BARE,
        }
    }
}
