//! Counts instructions by running this program again under Callgrind.

use std::error::Error;
use std::process::Command;

use bt_benches::{Crowd, Workload};

/// The argument that makes this program the one that is counted.
pub const CHILD_FLAG: &str = "--be-counted";

/// Larger crowds take minutes under Callgrind, and run the same instructions.
const MAX_AGENTS: usize = 100_000;

pub fn has_valgrind() -> bool {
    Command::new("valgrind").arg("--version").output().is_ok_and(|output| output.status.success())
}

pub fn be_counted(workload: usize, contender: usize, agents: usize) {
    let workload = &bt_benches::workloads()[workload];
    let mut crowd = (workload.contenders[contender].spawn)(agents);
    (0..workload.warm_up).for_each(|_| crowd.frame());
    counted_frames(&mut *crowd, workload.frames);
}

/// Callgrind finds this function by its name.
#[inline(never)]
fn counted_frames(crowd: &mut dyn Crowd, frames: usize) {
    (0..frames).for_each(|_| crowd.frame());
}

/// The instructions of one agent in one frame.
pub fn count(index: usize, workload: &Workload, contender: usize) -> Result<Option<f64>, Box<dyn Error>> {
    if workload.agents > MAX_AGENTS {
        return Ok(None);
    }
    let scratch = tempfile::tempdir()?;
    let output = Command::new("valgrind")
        .current_dir(&scratch)
        .args(["--tool=callgrind", "--toggle-collect=*counted_frames*"])
        .arg(std::env::current_exe()?)
        .args([CHILD_FLAG, &index.to_string(), &contender.to_string(), &workload.agents.to_string()])
        .output()?;
    let log = String::from_utf8_lossy(&output.stderr);
    let collected = log.lines().find_map(|line| line.split_once("Collected :")?.1.trim().parse::<u64>().ok());
    match collected {
        Some(total @ 1..) if output.status.success() => {
            Ok(Some(total as f64 / (workload.frames * workload.agents) as f64))
        }
        _ => Err(format!("valgrind counted no instructions:\n{log}").into()),
    }
}
