//! The workloads that the benchmarks measure.
