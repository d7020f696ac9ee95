//! The command line.

use anyhow::{Result, ensure};

use crate::checks::{self, Check};
use crate::context::Mode;

const USAGE: &str = "\
cargo xtask [--strict] [NAME..]   runs these checks, or all of them. With --strict, a skip is a failure
cargo xtask renew [NAME..]        writes the generated files that the checks marked * compare
";

pub struct Options {
    pub checks: Vec<&'static Check>,
    pub mode: Mode,
    pub is_strict: bool,
}

impl Options {
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let mut options = Self { checks: Vec::new(), mode: Mode::Compare, is_strict: false };
        for argument in arguments {
            match argument.as_str() {
                "--strict" => options.is_strict = true,
                "renew" => options.mode = Mode::Renew,
                name => options.checks.push(checks::find(name)?),
            }
        }
        let suits_mode = |check: &Check| options.mode == Mode::Compare || check.renews;
        if options.checks.is_empty() {
            options.checks = checks::ALL.iter().filter(|check| suits_mode(check)).collect();
        }
        for check in &options.checks {
            ensure!(suits_mode(check), "`{}` has no generated file to renew", check.name);
        }
        Ok(options)
    }
}

pub fn help() -> String {
    let row = |check: &Check| format!("{} {:18}{}\n", if check.renews { '*' } else { ' ' }, check.name, check.summary);
    format!("{USAGE}\n{}", checks::ALL.iter().map(row).collect::<String>())
}
