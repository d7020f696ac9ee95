//! This package owns the workspace's examples and tests, and runs the manual's Rust snippets as doctests.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!("../docs/language.md")]
mod language {}

#[cfg(doctest)]
#[doc = include_str!("../docs/nodes.md")]
mod nodes {}

#[cfg(doctest)]
#[doc = include_str!("../docs/priorities.md")]
mod priorities {}

#[cfg(doctest)]
#[doc = include_str!("../docs/crowds.md")]
mod crowds {}

#[cfg(doctest)]
#[doc = include_str!("../docs/snapshots.md")]
mod snapshots {}

#[cfg(doctest)]
#[doc = include_str!("../docs/events.md")]
mod events {}

#[cfg(doctest)]
#[doc = include_str!("../docs/async.md")]
mod asynchronous {}

#[cfg(doctest)]
#[doc = include_str!("../docs/firmware.md")]
mod firmware {}

#[cfg(doctest)]
#[doc = include_str!("../bt-core/README.md")]
mod core_readme {}

/// Trees with and without a `deadline_unit` do not mix. Only a build finds that, so these cannot stand in `tests/ui`.
///
/// ```rust,compile_fail,E0080
/// # use bt_core::prelude::*;
/// bt! {
///     #[bt(deadline_unit = 1ms)]
///     tree Inner { Wait(5s) }
///
///     tree Outer { Inner }
/// }
/// let outer = Outer::new();
/// ```
///
/// ```rust,compile_fail,E0080
/// # use bt_core::prelude::*;
/// bt! {
///     tree Inner { Wait(5s) }
///
///     #[bt(deadline_unit = 1ms)]
///     tree Outer { Inner }
/// }
/// let outer = Outer::new();
/// ```
#[cfg(doctest)]
mod mixed_deadline_units {}
