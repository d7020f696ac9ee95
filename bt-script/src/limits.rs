//! Bounds on what a script may ask for, well above real trees.

/// Levels of nodes once subtrees are expanded. The interpreter recurses once for each.
pub(crate) const MAX_DEPTH: usize = 128;

/// Nodes once subtrees are expanded.
pub(crate) const MAX_NODES: usize = 100_000;

/// Tokens in one expression.
pub(crate) const MAX_EXPRESSION_TOKENS: usize = 4_096;

/// Tokens in all expressions once subtrees are expanded.
pub(crate) const MAX_TOKENS: usize = 1_000_000;

/// Levels of operators in one expression.
pub(crate) const MAX_EXPRESSION_DEPTH: usize = 48;

/// Levels of `<` and `[` in one type.
pub(crate) const MAX_TYPE_DEPTH: usize = 8;

/// Keys and computed arguments that can hold a list or a string, once subtrees are expanded.
pub(crate) const MAX_GROWABLE_CELLS: usize = 2_048;

/// Ports of one node that are lent or written.
pub(crate) const MAX_BORROWED_PORTS: usize = 16;

/// Bytes in a list or string that a script grows.
pub(crate) const MAX_VALUE_BYTES: usize = 256 << 10;

/// Steps in one call. Starting a node is one, and so is each token evaluated and each 8 bytes copied.
pub(crate) const MAX_STEPS: i64 = 1_000_000;

/// Bytes of distinct text, in the whole process, that scripts have given to `&'static str` ports.
pub(crate) const MAX_STATIC_TEXT: usize = 1 << 20;

/// Steps that each clean-up of a `Finally` may take, whatever the others have used.
pub(crate) const MIN_CLEANUP_STEPS: i64 = 1_000;
