//! The subset of Rust's expressions that scripts have: [`syntax`], then [`inference`] and [`check`], giving [`code`] to [`eval`].
//! Simple code also gets a quicker form, a [`term`].

pub(crate) mod asking;
mod calls;
pub(crate) mod check;
pub(crate) mod code;
mod convert;
pub(crate) mod eval;
mod inference;
mod literals;
mod members;
mod operators;
mod ownership;
pub(crate) mod syntax;
pub(crate) mod term;
mod variables;
