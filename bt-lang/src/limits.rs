//! Bounds on a tree's size, the same in every back end.

/// Bytes in one file, and in all the files of one tree together.
pub const MAX_BYTES: usize = 4 << 20;

/// Levels of nodes in one tree. A level can cost one nested type, and rustc stops at 128.
pub const MAX_DEPTH: usize = 100;

/// Nodes in one tree.
pub const MAX_NODES: usize = 50_000;

/// Children of a node that jumps to one of them, such as `Switch`. Each is a nested label in
/// generated code, and rustc overflows its stack near 700.
pub const MAX_BRANCHES: usize = 128;

/// Brackets open at once.
pub const MAX_BRACKETS: usize = 256;

/// Files included by one tree, counting repeats.
pub const MAX_INCLUDES: usize = 1_000;

/// Files that include each other in a chain.
pub const MAX_INCLUDE_DEPTH: usize = 16;

/// Errors reported for one input. Later ones are mostly echoes.
pub const MAX_ERRORS: usize = 50;

/// Bytes in a label. A compiled tree stores the length in one byte.
pub const MAX_LABEL_BYTES: usize = 255;
