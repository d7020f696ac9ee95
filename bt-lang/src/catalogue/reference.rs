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

/// One node's rule, without its name or example.
pub fn entry(row: &'static Row) -> String {
    let Row { answers: [success, failure, running], halt, .. } = row;
    let heads = match row.role() {
        Role::Action | Role::Condition => "| Gives S | Gives F | Gives R | Halt |",
        Role::Composite | Role::Decorator => "| Child gives S | Child gives F | Child gives R | Halt |",
    };
    let usage = row.usage();
    let summary = row.description();
    format!("`{usage}`\n\n{summary}\n\n{heads}\n|---|---|---|---|\n| {success} | {failure} | {running} | {halt} |\n")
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
    for section in ["Composites", "Decorators", "Leaves", "Nodes of other systems"] {
        page += &format!("## {section}\n\n");
        for row in rows().filter(|row| section_of(row) == section) {
            let results: Vec<String> = row.example_results.chars().map(String::from).collect();
            let Row { name, example, .. } = row;
            let results = results.join(", ");
            page += &format!("### {name}\n\n{}\n```text\n{example}  // {results}\n```\n\n", entry(row));
        }
    }
    page += "## Other names\n\n| Accepted | Main spelling |\n|---|---|\n";
    for row in rows() {
        for other in row.other_names {
            page += &format!("| `{other}` | `{}` |\n", row.name);
        }
    }
    page + &format!("\n## The examples' set-up\n\n```rust\n{EXAMPLE_SETUP}\n```\n")
}
