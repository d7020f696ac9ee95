//! The list of what a run could not check. It is a file, so that tests and checks in other processes can add to it.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;

#[derive(Clone)]
pub struct SkipLog(PathBuf);

impl SkipLog {
    /// Names the file to the programs that a check starts. Each line of the file is one skip.
    pub const VARIABLE: &str = "BT_SKIP_LOG";

    pub fn create(path: PathBuf) -> Result<Self> {
        fs::write(&path, "")?;
        Ok(Self(path))
    }

    /// A log that another process has created.
    pub fn open(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn record(&self, what_and_why: &str) -> Result<()> {
        // One write, so that the lines of two processes cannot mix.
        Ok(OpenOptions::new().append(true).open(&self.0)?.write_all(format!("{what_and_why}\n").as_bytes())?)
    }

    pub fn read(&self) -> Result<Vec<String>> {
        Ok(fs::read_to_string(&self.0)?.lines().map(str::to_owned).collect())
    }
}

pub fn summary(skipped: &[String]) -> String {
    if skipped.is_empty() {
        return "Skipped: nothing.\n".to_owned();
    }
    format!("Skipped:\n{}", skipped.iter().map(|skip| format!("- {skip}\n")).collect::<String>())
}
