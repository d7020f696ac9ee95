//! Runs one check in a process of its own, which keeps its output and its processor time apart from the others'.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, bail};

use crate::checks::{self, Check};
use crate::context::{Context, Mode};
use crate::skips::SkipLog;
use crate::usage;

/// The first argument of a worker.
pub const FLAG: &str = "--worker";

pub struct Outcome {
    pub passed: bool,
    /// Standard output and standard error, in the order of writing.
    pub log: String,
    pub clock_seconds: f64,
    pub processor_seconds: Option<f64>,
}

/// Starts `program`, which is this one, and waits for it.
pub fn run(program: &Path, check: &Check, mode: Mode, skips: &SkipLog, scratch: &Path) -> Result<Outcome> {
    let log_path = scratch.join(format!("{}.log", check.name));
    let seconds_path = scratch.join(format!("{}.seconds", check.name));
    let log = File::create(&log_path)?;
    let start = Instant::now();
    let status = Command::new(program)
        .args([FLAG, check.name, if mode == Mode::Renew { "renew" } else { "compare" }])
        .args([skips.path(), &seconds_path])
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log)
        .status()?;
    Ok(Outcome {
        passed: status.success(),
        log: String::from_utf8_lossy(&fs::read(log_path)?).into_owned(),
        clock_seconds: start.elapsed().as_secs_f64(),
        processor_seconds: fs::read_to_string(seconds_path).ok().and_then(|seconds| seconds.parse().ok()),
    })
}

/// The other end of `run`.
pub fn serve(arguments: &[String]) -> Result<()> {
    let [name, mode, skips_path, seconds_path] = arguments else { bail!("{FLAG} is for this program's own use") };
    let check = checks::find(name)?;
    let mode = if mode == "renew" { Mode::Renew } else { Mode::Compare };
    let outcome = (check.run)(&Context::new(check.lane, mode, SkipLog::open(skips_path.into()))?);
    if let Some(seconds) = usage::processor_seconds() {
        fs::write(seconds_path, seconds.to_string())?;
    }
    outcome
}
