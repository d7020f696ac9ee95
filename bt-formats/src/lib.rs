//! Other systems' tree files, to and from the trees of `bt-lang`.
//!
//! This crate is internal: its items change without notice. Depend on `bt-script`, or use the `bt` command.

pub mod aki;
pub mod behavior3;
mod detect;
pub mod layout;
mod rust;

pub use detect::{Format, detect};
