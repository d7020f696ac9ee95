//! Without a build script, cargo would pass over the build-dependency.

const fn main() {}
