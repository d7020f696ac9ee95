//! One module for each subcommand, with its `Args` and their `run`.

mod check;
mod completions;
mod convert;
mod dictionary;
mod draw;
mod fmt;
mod lsp;
mod view;

use clap::{CommandFactory, Parser};

use crate::failure::Failure;

/// Checks, formats, converts and draws behaviour trees. A file's format is told by its content.
#[derive(Parser)]
#[command(
    name = "bt",
    version,
    after_help = "Exit status: 0 if all is well, 1 for a fault in a file, 2 for wrong use."
)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Check(check::Args),
    Fmt(fmt::Args),
    Convert(convert::Args),
    Draw(draw::Args),
    View(view::Args),
    Dictionary(dictionary::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

impl Cli {
    pub fn run(self) -> Result<(), Failure> {
        match self.command {
            Command::Check(args) => args.run(),
            Command::Fmt(args) => args.run(),
            Command::Convert(args) => args.run(),
            Command::Draw(args) => args.run(),
            Command::View(args) => args.run(),
            Command::Dictionary(args) => args.run(),
            Command::Lsp(args) => args.run(),
            Command::Completions(args) => args.run(Self::command()),
        }
    }
}
