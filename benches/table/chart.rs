//! A bar chart of time ratios, with a panel for each workload. A whisker shows the spread.

use bt_benches::{COMPILED, Workload};

use crate::measure::Row;

const LINE: usize = 26;
const LABELS: f64 = 170.0;
const LONGEST_BAR: f64 = 470.0;

pub fn svg(results: &[(Workload, Vec<Row>)]) -> String {
    let mut shapes = Vec::new();
    let mut y = 4;
    for (workload, rows) in results {
        y += LINE;
        let title = format!("{}: time for a tick, against {} (less is better)", workload.name, rows[0].name);
        shapes.push(format!(r#"<text x="16" y="{y}" font-weight="bold">{title}</text>"#));
        let mut bars: Vec<&Row> = rows.iter().collect();
        bars.sort_by(|one, other| one.ratio.total_cmp(&other.ratio));
        let most = bars.iter().map(|bar| bar.ratio.max(bar.spread[1])).fold(1.0, f64::max);
        for &Row { name, ratio, spread, .. } in bars {
            y += LINE;
            let width = ratio / most * LONGEST_BAR;
            let [low, high] = spread.map(|ratio| LABELS + ratio / most * LONGEST_BAR);
            let top = y - 14;
            let colour = if name == COMPILED { "#d9480f" } else { "#868e96" };
            shapes.extend([
                format!(r#"<text x="{}" y="{y}" text-anchor="end">{name}</text>"#, LABELS - 8.0),
                format!(r#"<rect x="{LABELS}" y="{top}" width="{width:.1}" height="18" fill="{colour}"/>"#),
                format!(r##"<path d="M{low:.1} {}H{high:.1}" stroke="#212529" stroke-width="2"/>"##, top + 9),
                format!(r#"<text x="{:.1}" y="{y}">{ratio:.2}x</text>"#, high.max(LABELS + width) + 6.0),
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
