#![allow(missing_docs, missing_debug_implementations)]

pub mod beat;
pub mod check;
pub mod checked;
pub mod command;
pub mod compiled;
pub mod data;
pub mod deadlines;
pub mod detached;
// Half of what this crate would compile to, and a program with only compiled trees has no use for it.
#[cfg(any(feature = "serde", feature = "__edits"))]
pub mod edits;
pub mod globals;
pub mod grouping;
pub mod hidden_writes;
pub mod kept;
pub mod keys;
pub mod leaf;
pub mod math;
pub mod maybe_clone;
mod message;
pub mod number;
pub mod outline;
pub mod ports;
pub mod probe;
pub mod random;
pub mod retest;
pub mod rule;
#[cfg(feature = "serde")]
pub mod snapshot;
pub mod text;
pub(crate) mod text_buffer;
pub mod trial;
pub mod unwinding;
pub mod verdict;
pub mod walk;

pub use crate::__if_serde as if_serde;
pub use crate::packed_wake::PackedWake;
pub use bt_macros::{bracket_sections, check_dictionary, compile, configured, context_members, listed_node};

/// Chooses items by this crate's feature. The macros' own may be on without it, as a build script's copy shares them.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ({ $($with:tt)* } else $without:tt) => { $($with)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_serde {
    ($with:tt else { $($without:tt)* }) => { $($without)* };
}

/// `Debug` for any tree.
pub fn debug(tree: &dyn crate::inspect::Inspect, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
    crate::inspect::write_debug(tree, f)
}
