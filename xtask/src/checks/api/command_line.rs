//! The subcommands and flags of `bt`, from its help.

use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;
use xshell::{Shell, cmd};

use crate::command::CommandExt;
use crate::context::Context;

pub fn list(context: &Context) -> Result<Vec<String>> {
    // With an example, the dependencies have the features that `cargo test` gives them.
    let built = context.build_command_and_examples(&["attacker"])?;
    subcommand(&context.shell, &built.join("bt"), &[])
}

fn subcommand(shell: &Shell, program: &Path, path: &[&str]) -> Result<Vec<String>> {
    let name = [&["bt"], path].concat().join(" ");
    let page = cmd!(shell, "{program} {path...} -h").read_exactly()?;
    let section = Regex::new(r"(?m)^(Commands|Arguments|Options):\n((?: .*\n)+)")?;
    // A description that is too long for its line goes on with a deeper indent.
    let entry = Regex::new(r" +(\S.*\n(?: {7}.*\n)*)")?;
    let gap = Regex::new(r"\s{2,}")?;

    let mut lines = vec![name.clone()];
    for section in section.captures_iter(&page) {
        for entry in entry.captures_iter(&section[2]) {
            let entry = entry[1].trim();
            let form = gap.split(entry).next().unwrap_or(entry);
            if &section[1] != "Commands" {
                lines.extend(argument(&name, form, entry)?);
            } else if form != "help" {
                lines.extend(subcommand(shell, program, &[path, &[form]].concat())?);
            }
        }
    }
    Ok(lines)
}

/// `form` is the start of `entry`, such as `-o, --output <FILE>`.
fn argument(command: &str, form: &str, entry: &str) -> Result<Vec<String>> {
    let (short_form, long_form) = form.rsplit_once(", ").unwrap_or(("", form));
    let flag = format!("{command} {}", long_form.split(' ').next().unwrap_or(long_form));
    let mut lines = vec![format!("{command} {long_form}")];
    if !short_form.is_empty() {
        lines.push(format!("{flag} is also spelled {short_form}"));
    }
    for default in Regex::new(r"\[default: (\w+)\]")?.captures_iter(entry) {
        lines.push(format!("{flag} is {} by default", &default[1]));
    }
    for values in Regex::new(r"\[possible values: (.*?)\]")?.captures_iter(entry) {
        lines.extend(values[1].split(", ").map(|value| format!("{flag} may be {value}")));
    }
    Ok(lines)
}
