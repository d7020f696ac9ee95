//! `bt check`.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::failure::Failure;
use crate::{input, output};

/// The version of the JSON report. Fields may be added without changing it.
const REPORT_VERSION: u32 = 1;

/// Report every mistake in tree files
#[derive(clap::Args)]
pub struct Args {
    /// The files; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print the mistakes as JSON on standard output
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: input::Options,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let results: Vec<_> = match self.options.reader() {
            Ok(reader) => self.files.iter().map(|file| reader.tree(file).map(drop)).collect(),
            Err(failure) => vec![Err(failure)],
        };
        if !self.json {
            return Failure::show_each(results.into_iter());
        }
        let diagnostics: Vec<Value> = results.into_iter().filter_map(Result::err).flat_map(diagnostics).collect();
        output::print(format!("{:#}\n", json!({ "version": REPORT_VERSION, "diagnostics": diagnostics })))?;
        if diagnostics.is_empty() { Ok(()) } else { Err(Failure::Shown) }
    }
}

fn diagnostics(failure: Failure) -> Vec<Value> {
    let diagnostic = |file: &str, (line, column): (u32, u32), message: &str, help: Option<&str>| json!({ "file": file, "line": line, "column": column, "message": message, "help": help });
    match failure {
        Failure::Mistakes(error) => {
            let found = error.diagnostics().iter();
            found.map(|it| diagnostic(&it.file, (it.line, it.column), &it.message, it.help.as_deref())).collect()
        }
        Failure::File { name, cause } => vec![diagnostic(&name, (0, 0), &cause, None)],
        Failure::Shown => Vec::new(),
    }
}
