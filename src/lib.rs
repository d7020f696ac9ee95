//! Empty. This package owns the workspace's examples, tests and benchmarks.
