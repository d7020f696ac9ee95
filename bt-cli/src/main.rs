//! The `bt` command.

mod commands;
mod dictionary;
mod failure;
mod input;
mod output;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;

/// Checks, formats and converts behaviour trees. A file's format is told by its content.
#[derive(Parser)]
#[command(
    name = "bt",
    version,
    after_help = "Exit status: 0 if all is well, 1 for a fault in a file, 2 for wrong use."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    match Cli::parse().command.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.show();
            ExitCode::FAILURE
        }
    }
}
