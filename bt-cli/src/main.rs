//! The `bt` command.

mod commands;
mod dictionary;
mod failure;
mod folder;
mod input;
mod lsp;
mod names;
mod output;
mod picture;
mod reader;
mod rust;
mod sniff;

use std::process::ExitCode;

use clap::Parser;

use commands::Cli;

fn main() -> ExitCode {
    match Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            failure.show();
            ExitCode::FAILURE
        }
    }
}
