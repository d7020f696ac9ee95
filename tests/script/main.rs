//! The run-time back end, beside the compiled one wherever both can run a tree.

mod attributes;
mod behavior3;
mod dictionary;
mod edges;
mod errors;
mod expressions;
mod faults;
mod files;
mod game;
mod inference;
mod keep_state;
mod libraries;
mod limits;
mod migration;
mod names;
mod nodes;
mod ownership;
mod reload;
mod saved_values;
mod shortcuts;
mod snapshots;
mod succession;
#[path = "../support/mod.rs"]
mod support;
