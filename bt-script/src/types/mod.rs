//! Types as scripts know them, and the code that handles values of each.

pub(crate) mod builtins;
pub(crate) mod data;
pub(crate) mod function;
pub(crate) mod ops;
pub(crate) mod registry;
pub(crate) mod scalar;
pub(crate) mod ty;
