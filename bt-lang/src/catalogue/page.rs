//! The generated part of the manual's page of nodes.

use super::reference::{EXAMPLE_SETUP, answers, headings};
use super::{LATER, Row, rows};
use crate::ir::Role;

/// The nodes' answers side by side, and then each one's rule and example.
fn section(nodes: &[&'static Row]) -> String {
    let mut text = String::new();
    let mut by_headings = nodes.to_vec();
    by_headings.sort_by_key(|row| headings(row));
    for table in by_headings.chunk_by(|one, other| headings(one) == headings(other)) {
        text += &format!("| Node {}\n|---|---|---|---|---|\n", headings(table[0]));
        text.extend(table.iter().map(|row| format!("| `{}` {}\n", row.name, answers(row))));
        text.push('\n');
    }
    for row in nodes {
        let Row { name, example, .. } = row;
        let results: Vec<String> = row.example_results.chars().map(String::from).collect();
        text += &format!("### {name}\n\n`{}`: {}\n", row.usage(), row.description());
        text += &format!("For example, `{example}` gives {}.\n\n", results.join(", "));
    }
    text
}

/// The generated part of the node reference: every row, the other names, and the examples' set-up.
pub fn reference() -> String {
    let section_of = |row: &Row| match (row.name.split_once("::"), row.role()) {
        (Some((module, _)), _) if module != LATER => "Nodes of other systems",
        (_, Role::Composite) => "Composites",
        (_, Role::Decorator) => "Decorators",
        (_, Role::Action | Role::Condition) => "Leaves",
    };
    let mut page = String::new();
    for title in ["Composites", "Decorators", "Leaves", "Nodes of other systems"] {
        let nodes: Vec<_> = rows().filter(|row| section_of(row) == title).collect();
        page += &format!("## {title}\n\n{}", section(&nodes));
    }
    page += "## Other names\n\n| Accepted | Main spelling |\n|---|---|\n";
    for row in rows() {
        for other in row.other_names {
            page += &format!("| `{other}` | `{}` |\n", row.name);
        }
    }
    page + &format!("\n## The examples' set-up\n\n```rust\n{EXAMPLE_SETUP}\n```\n")
}
