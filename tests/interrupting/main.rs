//! When and how reactive nodes interrupt, and the fixed beat. Each story is played compiled and loaded.

#[macro_use]
mod stage;

mod beat;
mod fallback;
mod halt_first;
mod looking_back;
