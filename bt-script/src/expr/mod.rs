//! The subset of Rust's expressions that scripts have: [`syntax`], then [`inference`] and [`check`], giving [`code`] to [`eval`].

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
mod variables;
