//! The table, in Markdown that also reads well in a terminal.

use std::error::Error;
use std::path::Path;

use bt_benches::Workload;

use crate::measure::Row;

const COLUMNS: usize = 10;

const HEADINGS: [&str; COLUMNS] =
    ["Workload", "Agents", "Contender", "Instructions", "Ratio", "ns", "Ratio", "Spread", "Bytes", "Allocations"];

/// The columns that hold text, and are aligned left.
const TEXT: [usize; 2] = [0, 2];

fn thousands(number: usize) -> String {
    if number < 1_000 { number.to_string() } else { format!("{},{:03}", thousands(number / 1_000), number % 1_000) }
}

fn cells(workload: &Workload, row: &Row, first: &Row) -> [String; COLUMNS] {
    let heads = std::ptr::eq(row, first);
    let counts = row.instructions.zip(first.instructions);
    [
        if heads { workload.name.into() } else { String::new() },
        if heads { thousands(workload.agents) } else { String::new() },
        row.name.into(),
        counts.map_or("-".into(), |(own, _)| format!("{own:.1}")),
        counts.map_or("-".into(), |(own, first)| format!("{:.2}", own / first)),
        format!("{:.2}", row.nanos),
        format!("{:.2}", row.ratio),
        if heads { String::new() } else { format!("{:.2}-{:.2}", row.spread[0], row.spread[1]) },
        thousands(row.bytes.round() as usize),
        if row.allocations == 0.0 { "0".into() } else { format!("{:.3}", row.allocations) },
    ]
}

pub fn table(results: &[(Workload, Vec<Row>)]) -> String {
    let mut lines = vec![HEADINGS.map(String::from)];
    for (workload, rows) in results {
        lines.extend(rows.iter().map(|row| cells(workload, row, &rows[0])));
    }
    let widths: [usize; COLUMNS] = std::array::from_fn(|at| lines.iter().map(|line| line[at].len()).max().unwrap_or(0));
    let rule = |at: usize| "-".repeat(widths[at] - 1) + if TEXT.contains(&at) { "-" } else { ":" };
    lines.insert(1, std::array::from_fn(rule));
    let pad = |(at, cell): (usize, &String)| match TEXT.contains(&at) {
        true => format!("| {cell:<0$} ", widths[at]),
        false => format!("| {cell:>0$} ", widths[at]),
    };
    lines.iter().map(|line| line.iter().enumerate().map(pad).collect::<String>() + "|\n").collect()
}

/// Puts `table` between the page's two marks.
pub fn replace_table(page: &Path, table: &str) -> Result<(), Box<dyn Error>> {
    const MARKS: [&str; 2] = ["<!-- table -->", "<!-- end of table -->"];
    let text = std::fs::read_to_string(page)?;
    let parts = text.split_once(MARKS[0]).and_then(|(before, rest)| Some((before, rest.split_once(MARKS[1])?.1)));
    let (before, after) = parts.ok_or_else(|| format!("{} lacks the marks {MARKS:?}", page.display()))?;
    Ok(std::fs::write(page, format!("{before}{}\n\n{table}\n{}{after}", MARKS[0], MARKS[1]))?)
}
