//! The rows whose instructions `cargo xtask benches` holds to a ceiling, counted on crowds small enough for CI.

use std::error::Error;

use bt_benches::{COMPILED, GROUPED, SCRIPT, UNWATCHED, Workload};

use crate::instructions;

/// The argument that asks for them.
pub const FLAG: &str = "--gauges";

/// Each workload, its agents here, and its contenders.
const GAUGES: &[(&str, usize, &[&str])] = &[
    ("attacker", 250, &[COMPILED, GROUPED, SCRIPT, UNWATCHED]),
    ("soldier", 250, &[COMPILED, GROUPED]),
    ("game", 50, &[COMPILED, SCRIPT]),
    ("sleeping crowd", 5_000, &["bt!, polled", "bt!, scheduled"]),
    ("loading, by the node", 1_000, &[SCRIPT]),
];

/// Prints a line for each: its instructions for one agent in one frame, a tab, and its name.
pub fn print() -> Result<(), Box<dyn Error>> {
    let workloads = bt_benches::workloads();
    for &(name, agents, contenders) in GAUGES {
        let missing = |contender| format!("there is no row `{name}: {contender}`");
        let index = workloads.iter().position(|workload| workload.name == name).ok_or_else(|| missing(".."))?;
        let workload = Workload { agents, ..workloads[index] };
        for &contender in contenders {
            let position = workload.contenders.iter().position(|listed| listed.name == contender);
            let count = instructions::count(index, &workload, position.ok_or_else(|| missing(contender))?)?;
            println!("{}\t{name}: {contender}", count.ok_or("this crowd is too large to count")?);
        }
    }
    Ok(())
}
