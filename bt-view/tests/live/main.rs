//! The live debugger, through its server. Each test starts its own, on loopback.

mod breaks;
mod client;
mod server;
mod watching;
