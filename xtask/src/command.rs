//! Ways to run a command that `xshell` lacks.

use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use xshell::Cmd;

pub trait CommandExt {
    /// The whole standard output. `Cmd::read` drops the last line break, which a comparison must see.
    fn read_exactly(self) -> Result<String>;

    /// Shows the command's output only if it fails.
    fn run_silently(self) -> Result<()>;

    /// Fails if the command writes to standard error, as a quiet cargo does only for a warning or an error.
    fn run_without_warnings(self) -> Result<()>;
}

impl CommandExt for Cmd<'_> {
    fn read_exactly(self) -> Result<String> {
        let line = self.to_string();
        let output = Command::from(self).stderr(Stdio::inherit()).output().with_context(|| format!("`{line}`"))?;
        ensure!(output.status.success(), "`{line}` failed with {}", output.status);
        Ok(String::from_utf8(output.stdout)?)
    }

    fn run_silently(self) -> Result<()> {
        let line = self.to_string();
        let output = self.ignore_status().output()?;
        let printed = [output.stdout, output.stderr].concat();
        ensure!(
            output.status.success(),
            "`{line}` failed with {}\n{}",
            output.status,
            String::from_utf8_lossy(&printed)
        );
        Ok(())
    }

    fn run_without_warnings(self) -> Result<()> {
        let line = self.to_string();
        let output = self.ignore_status().output()?;
        let messages = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success() && messages.is_empty(), "`{line}` gives\n{messages}");
        Ok(())
    }
}
