//! Builds the benchmarks as `cargo bench` does, and checks under the optimiser that all contenders do the same work
//! and that states keep their sizes. Holds the main rows' instructions to their ceilings. It times nothing.

use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};

use anyhow::{Context as _, Result, ensure};
use xshell::{Shell, cmd};

use crate::context::{Context, Mode};
use crate::tools::{rustup, valgrind};

const RECORD: &str = "benches/ceilings.tsv";

/// Another compiler emits other instructions.
const RECORDED_WITH: &str = "1.95.";

/// How far a ceiling is above the count that it was made from.
const HEADROOM: f64 = 1.02;

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    cmd!(shell, "cargo bench --locked -p bt-benches --no-run").run()?;
    cmd!(shell, "cargo test --locked --release -p bt-benches --test same_work").run()?;
    if !can_count(shell)? {
        return context.skips.record("the benchmarks' instruction counts: they are those of Rust 1.95 on x86-64 Linux");
    }
    valgrind::install(shell)?;
    let counts = cmd!(shell, "cargo bench --quiet --locked -p bt-benches --bench table -- --gauges").read()?;
    println!("{counts}");
    match context.mode {
        Mode::Renew => Ok(shell.write_file(RECORD, ceilings_for(&counts)?)?),
        Mode::Compare => hold(&counts, &shell.read_file(RECORD)?),
    }
}

/// Whether counts taken here can be compared with the record.
pub fn can_count(shell: &Shell) -> Result<bool> {
    Ok((ARCH, OS) == ("x86_64", "linux") && is_recorded_rust(shell)?)
}

/// Whether this rustc is the one whose counts and sizes are on record.
pub fn is_recorded_rust(shell: &Shell) -> Result<bool> {
    Ok(rustup::rust_version(shell)?.starts_with(RECORDED_WITH))
}

/// Each line is a number of instructions, a tab, and a row's name.
fn rows(text: &str) -> Result<BTreeMap<&str, f64>> {
    let row = |line| str::split_once(line, '\t').and_then(|(count, name)| Some((name, count.parse().ok()?)));
    text.lines().map(|line| row(line).with_context(|| format!("`{line}` is not a count, a tab and a name"))).collect()
}

fn ceilings_for(counts: &str) -> Result<String> {
    Ok(rows(counts)?.iter().map(|(name, count)| format!("{:.2}\t{name}\n", count * HEADROOM)).collect())
}

fn hold(counts: &str, record: &str) -> Result<()> {
    let counts = rows(counts)?;
    let ceilings = rows(record)?;
    ensure!(counts.keys().eq(ceilings.keys()), "{RECORD} lists other rows: run `cargo xtask renew benches`");
    let grown: String = (counts.iter().zip(ceilings.values()))
        .filter(|((_, count), ceiling)| count > ceiling)
        .map(|((name, count), ceiling)| {
            format!("{name} takes {count:.2} instructions, past its ceiling of {ceiling}\n")
        })
        .collect();
    ensure!(grown.is_empty(), "{grown}if that is meant, run `cargo xtask renew benches`");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{ceilings_for, hold};

    #[test]
    fn a_row_may_not_grow_past_its_ceiling_or_go_missing() {
        let record = ceilings_for("100\tgame\n20\tattacker\n").unwrap();
        assert!(hold("101.9\tgame\n3\tattacker", &record).is_ok());
        assert!(hold("102.1\tgame\n20\tattacker", &record).unwrap_err().to_string().starts_with("game takes 102.10"));
        assert!(hold("100\tgame", &record).is_err());
        assert!(hold("", &record).is_err());
    }
}
