//! The rows as Markdown.

use super::Row;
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
pub(super) fn headings(row: &Row) -> &'static str {
    match row.role() {
        Role::Action | Role::Condition => "| Gives S | Gives F | Gives R | Halt |",
        Role::Composite | Role::Decorator => "| Child gives S | Child gives F | Child gives R | Halt |",
    }
}

pub(super) fn answers(Row { answers: [success, failure, running], halt, .. }: &Row) -> String {
    format!("| {success} | {failure} | {running} | {halt} |")
}

/// One node's rule, without its name or example.
pub fn entry(row: &'static Row) -> String {
    format!("`{}`\n\n{}\n\n{}\n|---|---|---|---|\n{}\n", row.usage(), row.description(), headings(row), answers(row))
}
