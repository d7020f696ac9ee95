//! The project's checks. `cargo xtask help` lists them, and `.ci/run` runs them all.

mod checks;
mod command;
mod compare;
mod context;
mod files;
mod metadata;
mod options;
mod runner;
mod rustdoc;
mod skips;
mod tools;
mod usage;
mod worker;

use std::process::ExitCode;

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::context::Context;
use crate::options::Options;
use crate::skips::SkipLog;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let outcome = match arguments.first().map(String::as_str) {
        _ if rustdoc::is_standing_in() => rustdoc::stand_in(&arguments),
        Some(worker::FLAG) => worker::serve(&arguments[1..]),
        Some("help" | "--help" | "-h") => {
            print!("{}", options::help());
            Ok(())
        }
        _ => run(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[String]) -> Result<()> {
    let options = Options::parse(arguments)?;
    let scratch = Shell::new()?.create_temp_dir()?;
    let skips = SkipLog::create(scratch.path().join("skips"))?;
    let outcome = match options.checks[..] {
        // One check has the terminal to itself, and the last line too unless it skipped something.
        [check] => (check.run)(&Context::new(check.lane, options.mode, skips.clone())?),
        _ => runner::run(&options, &skips, scratch.path()),
    };
    let skipped = skips.read()?;
    if !skipped.is_empty() || options.checks.len() > 1 {
        print!("{}", skips::summary(&skipped));
    }
    outcome?;
    ensure!(!options.is_strict || skipped.is_empty(), "a strict run may skip nothing");
    Ok(())
}
