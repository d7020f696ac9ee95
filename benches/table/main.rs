//! Runs every workload and prints one table.
//!
//! `cargo bench -- soldier` runs the workloads whose names contain that word, and
//! `cargo bench -- --write` also puts the table and the chart in `docs/`.

mod chart;
mod gauges;
mod instructions;
mod measure;
mod report;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let has = |flag: &str| args.iter().any(|arg| arg == flag);
    if let [flag, workload, contender, agents] = &args[..]
        && flag == instructions::CHILD_FLAG
    {
        instructions::be_counted(workload.parse()?, contender.parse()?, agents.parse()?);
        return Ok(());
    }
    // `cargo test --all-targets` runs this unoptimised, without the flag.
    if !has("--bench") {
        return Ok(());
    }
    if has(gauges::FLAG) {
        return gauges::print();
    }
    let filter = args.iter().find(|arg| !arg.starts_with('-')).map_or("", String::as_str);
    let can_count = instructions::has_valgrind();
    if has("--write") && !(can_count && filter.is_empty()) {
        return Err("`--write` needs the whole table: install valgrind, and name no workload".into());
    }
    let mut results = Vec::new();
    for (index, workload) in bt_benches::workloads().into_iter().enumerate() {
        if workload.name.contains(filter) {
            let mut rows = measure::contest(&workload)?;
            for (contender, row) in rows.iter_mut().enumerate().filter(|_| can_count) {
                row.instructions = instructions::count(index, &workload, contender)?;
            }
            results.push((workload, rows));
        }
    }
    if results.is_empty() {
        return Err(format!("no workload has `{filter}` in its name").into());
    }
    let table = report::table(&results);
    println!("\n{table}\nFigures are for one agent in one frame. Each workload's contenders ended in the same state.");
    if !can_count {
        println!("To count instructions too, install valgrind (on Debian or Ubuntu: `apt install valgrind`).");
    }
    if has("--write") {
        let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
        report::replace_table(&docs.join("performance.md"), &table)?;
        std::fs::write(docs.join("performance.svg"), chart::svg(&results[..3]))?;
    }
    Ok(())
}
