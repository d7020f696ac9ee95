//! This package owns the workspace's examples and tests, and runs the manual's Rust snippets as doctests.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
mod readme {}
