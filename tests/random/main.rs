//! Seeded random trees. All run on the interpreter, and the build script has the first few dozen compiled too.
//!
//! `BT_SEED=7 cargo test --test random` tries other trees.

mod back_ends;
mod bounds;
mod coverage;
mod grower;
mod lints;
mod properties;
mod shapes;
mod story;
#[path = "../support/mod.rs"]
mod support;
mod trees;
mod variants;
mod world;
mod wrapping;
