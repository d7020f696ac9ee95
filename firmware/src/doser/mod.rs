//! A larger controller for the same board, which shows how a tree's cost grows. It primes the pipe, gives three doses
//! and flushes. If the pipe is blocked it hammers the valve, and warns.

pub mod hand;
pub mod tree;
