//! Runs the examples, each of which asserts its own outcome. Checks that their trees are formatted, and that the
//! manual's picture is of today's attacker.

use std::path::Path;

use anyhow::{Context as _, Result};
use xshell::cmd;

use crate::command::CommandExt;
use crate::context::{Context, Mode};
use crate::{compare, files};

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    let names = example_names(&context.root)?;
    let built = context.build_command_and_examples(&names.iter().map(String::as_str).collect::<Vec<_>>())?;

    let crate_examples = files::matching(&context.root, "bt-*/examples")?;
    let only_check = (context.mode == Mode::Compare).then_some("--check");
    cmd!(shell, "{built}/bt fmt {only_check...} examples benches {crate_examples...}")
        .run()
        .context("the examples' trees are not formatted: run `cargo xtask renew`")?;
    let picture = cmd!(shell, "{built}/bt draw --to svg examples/attacker.rs").read_exactly()?;
    compare::generated_file(context, "docs/images/attacker.svg", &picture)?;

    for name in names {
        // A million agents are for a release build.
        let agents = (name == "crowd").then_some("2000");
        cmd!(shell, "cargo run --locked --quiet --example {name} -- {agents...}").ignore_stdout().run()?;
    }
    Ok(())
}

/// As cargo finds them: each Rust file, and each folder with a `main.rs`.
fn example_names(root: &Path) -> Result<Vec<String>> {
    let entries = files::matching(root, "examples/*")?.into_iter();
    let examples = entries.filter(|path| path.extension() == Some("rs".as_ref()) || path.join("main.rs").is_file());
    Ok(examples.map(|path| files::stem(&path)).collect())
}
