//! Carrying state from a tree to an edited one. Saved games, reloads and the debugger share these rules.

pub mod carry;
pub mod fingerprint;
pub mod pairing;
