//! Every action ends once, even when its arguments fail or another node panics.

mod kept;
mod panics;
