//! A bar chart of instructions, with a panel for each workload.

use bt_benches::{COMPILED, Workload};

use crate::measure::Row;

const LINE: usize = 26;
const LABELS: f64 = 140.0;
const LONGEST_BAR: f64 = 500.0;

pub fn svg(results: &[(Workload, Vec<Row>)]) -> String {
    let mut shapes = Vec::new();
    let mut y = 4;
    for (workload, rows) in results {
        y += LINE;
        let title = format!("{}: instructions for one agent's tick (fewer is better)", workload.name);
        shapes.push(format!(r#"<text x="16" y="{y}" font-weight="bold">{title}</text>"#));
        let mut bars: Vec<_> = rows.iter().filter_map(|row| Some((row.name, row.instructions?))).collect();
        bars.sort_by(|one, other| one.1.total_cmp(&other.1));
        let most = bars.last().map_or(1.0, |bar| bar.1);
        for (name, instructions) in bars {
            y += LINE;
            let width = instructions / most * LONGEST_BAR;
            let top = y - 14;
            let colour = if name == COMPILED { "#d9480f" } else { "#868e96" };
            shapes.extend([
                format!(r#"<text x="{}" y="{y}" text-anchor="end">{name}</text>"#, LABELS - 8.0),
                format!(r#"<rect x="{LABELS}" y="{top}" width="{width:.1}" height="18" fill="{colour}"/>"#),
                format!(r#"<text x="{:.1}" y="{y}">{instructions:.1}</text>"#, LABELS + width + 6.0),
            ]);
        }
        y += LINE / 2;
    }
    let height = y + 8;
    let shapes = shapes.join("\n");
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-family="sans-serif" font-size="14" fill="#212529">
<rect width="100%" height="100%" rx="6" fill="#fff"/>
{shapes}
</svg>
"##
    )
}
