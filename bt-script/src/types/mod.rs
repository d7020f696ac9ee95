//! Types as scripts know them, and the code that handles values of each.
//!
//! A [`registry`] holds it all. [`data`], [`signature`], [`question`] and [`listing`] fill one from Rust's types.

pub(crate) mod builtins;
pub(crate) mod data;
#[cfg(feature = "serde")]
pub(crate) mod erased;
pub(crate) mod function;
mod listing;
pub(crate) mod member;
pub(crate) mod member_rules;
pub(crate) mod ops;
pub(crate) mod question;
pub(crate) mod registry;
#[cfg(feature = "serde")]
pub(crate) mod savers;
pub(crate) mod scalar;
mod signature;
pub(crate) mod store;
pub(crate) mod traits;
pub(crate) mod ty;
