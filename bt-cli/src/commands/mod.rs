//! One module for each subcommand, with its `Args` and their `run`.

mod check;
mod completions;
mod convert;
mod dictionary;
mod draw;
mod fmt;
mod view;

use crate::failure::Failure;

#[derive(clap::Subcommand)]
pub enum Command {
    Check(check::Args),
    Fmt(fmt::Args),
    Convert(convert::Args),
    Draw(draw::Args),
    View(view::Args),
    Dictionary(dictionary::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Result<(), Failure> {
        match self {
            Self::Check(args) => args.run(),
            Self::Fmt(args) => args.run(),
            Self::Convert(args) => args.run(),
            Self::Draw(args) => args.run(),
            Self::View(args) => args.run(),
            Self::Dictionary(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}
