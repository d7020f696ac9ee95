//! Why the command ends with status 1.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use bt_lang::Errors;
use bt_lang::source::Sources;
use bt_script::__private::report;

use crate::names::{name, tamed};

pub enum Failure {
    /// Mistakes in a tree or a dictionary.
    Mistakes(bt_script::Error),
    /// A fault of a whole file.
    File { name: String, cause: String },
    /// The user has been told already.
    Shown,
}

impl Failure {
    pub fn file(path: &Path, cause: impl Display) -> Self {
        Self::File { name: name(path), cause: cause.to_string() }
    }

    /// Fails if there are `errors`.
    pub fn if_any(errors: Errors, sources: &Sources) -> Result<(), Self> {
        if errors.is_empty() { Ok(()) } else { Err(report(errors.into_sorted(), sources).into()) }
    }

    pub fn show(&self) {
        let text = match self {
            Self::Mistakes(error) => error.colored() + "\n",
            Self::File { name, cause } => tamed(&format!("error: {name}: {cause}")),
            Self::Shown => return,
        };
        tell(&text);
    }
}

/// Writes a line to standard error. With that gone, the exit status is all that is left to say anything.
pub fn tell(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

impl From<bt_script::Error> for Failure {
    fn from(error: bt_script::Error) -> Self {
        Self::Mistakes(error)
    }
}
