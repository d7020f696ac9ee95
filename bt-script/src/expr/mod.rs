//! The subset of Rust's expressions that scripts have: [`syntax`], then [`check`], giving [`code`] to [`eval`].

mod calls;
pub(crate) mod check;
pub(crate) mod code;
mod convert;
pub(crate) mod eval;
mod literals;
mod operators;
mod ownership;
pub(crate) mod syntax;
