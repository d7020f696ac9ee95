//! What several test crates share.
#![allow(dead_code, reason = "each test crate uses its own part")]

pub mod case;
pub mod cast;
pub mod journal;
pub mod stage;
pub mod subject;
