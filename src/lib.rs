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
