//! The ports of AkiBT's leaves, from the converter's table. A test holds that table equal to the leaves.

use anyhow::{Result, ensure};
use regex_lite::Regex;

use crate::context::Context;

const TABLE: &str = "bt-formats/src/aki/leaves.rs";

pub fn list(context: &Context) -> Result<Vec<String>> {
    let table = context.shell.read_file(TABLE)?;
    let mut lines = Vec::new();
    for row in Regex::new(r#"\(\s*"(\w+)",\s*"([^"]*:[^"]*)",?\s*\)"#)?.captures_iter(&table) {
        let leaf = &row[1];
        // A backslash continues a long string on the next line.
        let ports = row[2].replace('\\', " ");
        lines.extend(ports.split_whitespace().zip(1..).map(|(port, number)| format!("{leaf} port {number} {port}")));
    }
    ensure!(!lines.is_empty(), "found no leaves in {TABLE}; update {}", file!());
    Ok(lines)
}
