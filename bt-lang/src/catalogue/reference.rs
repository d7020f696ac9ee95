//! The rows as Markdown.

use super::{LATER, Row, rows};
use crate::ir::Role;

/// The leaves, keys and context that every row's example runs on.
pub const EXAMPLE_SETUP: &str = r#"use bt_core::prelude::*;
use bt_core::testing::TestContext;
use std::collections::HashMap;

#[derive(Blackboard)]
struct Keys {
    hp: i32,
    speed: f32,
    enemy: u32,
    target: Option<u32>,
    seen: Vec<u32>,
    near: Vec<u32>,
    ammo: HashMap<String, i32>,
    last_seen: Timestamp,
}

fn keys() -> Keys {
    let seen = vec![7, 9];
    let near = vec![];
    let ammo = [("shells".into(), 5)].into();
    Keys { hp: 100, speed: 2.0, enemy: 0, target: None, seen, near, ammo, last_seen: Timestamp::ZERO }
}

#[derive(Action)]
struct Fire;
impl<C> Tick<C> for Fire {
    fn tick(&mut self, _: &mut C) -> Status { Status::Success }
}

#[derive(Action)]
struct Miss;
impl<C> Tick<C> for Miss {
    fn tick(&mut self, _: &mut C) -> Status { Status::Failure }
}

/// Takes two ticks.
#[derive(Action)]
struct Walk { #[bt(state)] steps: u8 }
impl<C> Tick<C> for Walk {
    fn tick(&mut self, _: &mut C) -> Status {
        self.steps += 1;
        if self.steps < 2 { Status::Running } else { Status::Success }
    }
}

bt! { tree Patrol for Keys { Sequence[Walk, Fire] } }"#;

/// The headings of a table of nodes' answers.
fn headings(row: &Row) -> &'static str {
    match row.role() {
        Role::Action | Role::Condition => "| Gives S | Gives F | Gives R | Halt |",
        Role::Composite | Role::Decorator => "| Child gives S | Child gives F | Child gives R | Halt |",
    }
}

fn answers(Row { answers: [success, failure, running], halt, .. }: &Row) -> String {
    format!("| {success} | {failure} | {running} | {halt} |")
}

/// One node's rule, without its name or example.
pub fn entry(row: &'static Row) -> String {
    format!("`{}`\n\n{}\n\n{}\n|---|---|---|---|\n{}\n", row.usage(), row.description(), headings(row), answers(row))
}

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
