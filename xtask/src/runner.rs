//! Runs several checks side by side, and prints each one's output when it ends.

use std::path::Path;
use std::sync::mpsc;
use std::time::Instant;
use std::{env, thread};

use anyhow::{Result, ensure};

use crate::checks::{Check, Lane};
use crate::context::Mode;
use crate::options::Options;
use crate::skips::SkipLog;
use crate::worker::{self, Outcome};

/// After a failure no more checks start, and those left are recorded as skipped.
pub fn run(options: &Options, skips: &SkipLog, scratch: &Path) -> Result<()> {
    let start = Instant::now();
    let program = &env::current_exe()?;
    // One more than the cores, since some check is usually waiting for a download or a browser. A renewal writes
    // files that other checks compile, so its checks take turns.
    let most_at_once = if options.mode == Mode::Renew { 1 } else { thread::available_parallelism()?.get() + 1 };
    let mut waiting = options.checks.clone();
    let mut busy_lanes: Vec<Lane> = Vec::new();
    let mut ended: Vec<(&Check, Outcome)> = Vec::new();

    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| -> Result<()> {
        loop {
            let may_start = busy_lanes.len() < most_at_once && ended.iter().all(|(_, outcome)| outcome.passed);
            let has_work = |lane| busy_lanes.contains(&lane) || waiting.iter().any(|check| check.lane == lane);
            let is_ready = |check: &&Check| !busy_lanes.contains(&check.lane) && !check.after.is_some_and(has_work);
            let next = waiting.iter().position(is_ready);
            if let Some(index) = next.filter(|_| may_start) {
                let check = waiting.remove(index);
                println!("== {} starts at {} s", check.name, start.elapsed().as_secs());
                busy_lanes.push(check.lane);
                let sender = sender.clone();
                scope.spawn(move || {
                    sender.send((check, worker::run(program, check, options.mode, skips, scratch))).ok()
                });
            } else if busy_lanes.is_empty() {
                return Ok(());
            } else {
                let (check, outcome) = receiver.recv()?;
                let outcome = outcome?;
                let verdict = if outcome.passed { "passed" } else { "FAILED" };
                println!("\n== {} {verdict} at {} s\n{}", check.name, start.elapsed().as_secs(), outcome.log);
                busy_lanes.retain(|lane| *lane != check.lane);
                ended.push((check, outcome));
            }
        }
    })?;

    print_times(&ended, start.elapsed().as_secs_f64());
    for check in waiting {
        skips.record(&format!("{}: another check had failed", check.name))?;
    }
    let failed: Vec<_> = ended.iter().filter(|(_, outcome)| !outcome.passed).map(|(check, _)| check.name).collect();
    ensure!(failed.is_empty(), "these checks failed, and their output is above: {}", failed.join(", "));
    println!("All {} checks passed.", ended.len());
    Ok(())
}

fn print_times(ended: &[(&Check, Outcome)], clock_seconds: f64) {
    let print_row = |name: &str, clock_seconds: f64, processor_seconds: Option<f64>| {
        let processor = processor_seconds.map_or("?".to_owned(), |seconds| format!("{seconds:.0}"));
        println!("{name:18}{clock_seconds:7.0}{processor:>11}");
    };
    println!("{:18}{:>7}{:>11}", "Seconds", "Clock", "Processor");
    for (check, outcome) in ended {
        print_row(check.name, outcome.clock_seconds, outcome.processor_seconds);
    }
    print_row("The whole run", clock_seconds, ended.iter().map(|(_, outcome)| outcome.processor_seconds).sum());
    println!();
}
