//! `bt completions`.

use clap_complete::Shell;

use crate::failure::Failure;
use crate::output;

/// Print a script that completes this command in a shell
#[derive(clap::Args)]
pub struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub fn run(self, mut command: clap::Command) -> Result<(), Failure> {
        // Writing straight to a closed pipe would panic.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "bt", &mut script);
        output::print(script)
    }
}
