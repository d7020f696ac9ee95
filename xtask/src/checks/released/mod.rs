//! What was written against the last release still works: its examples and its tests of the public surface are taken
//! from git, built against today's crates, and run. Those tests open the files that it stored.

mod compiler;
mod programs;

use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use xshell::cmd;

use self::compiler::Compiler;
use self::programs::{Action, Program, RELEASE};
use crate::command::CommandExt;
use crate::context::Context;

pub fn check(context: &Context) -> Result<()> {
    // With an example of each, the packages' dev-dependencies are built, and with the features that `cargo test` gives.
    check_programs(context, &["--locked", "--bin=bt", "--example=attacker", "--example=inspect"], programs::MAIN)
}

pub fn check_bevy(context: &Context) -> Result<()> {
    check_programs(context, &[&super::bevy::PACKAGE[..], &["--example=flock"]].concat(), programs::BEVY)
}

/// `selection` is the flags of a `cargo build` that gives all that the programs use.
fn check_programs(context: &Context, selection: &[&str], programs: &[Program]) -> Result<()> {
    let shell = &context.shell;
    if cmd!(shell, "git cat-file -e {RELEASE}").run_silently().is_err() {
        return context.skips.record(&format!("the programs of release {RELEASE}: this clone lacks that commit"));
    }
    let scratch = shell.create_temp_dir()?;
    let release = scratch.path();
    let archive = release.join("release.tar");
    cmd!(shell, "git archive --output {archive} {RELEASE}").run()?;
    cmd!(shell, "tar --extract --file {archive} --directory {release}").run()?;
    for module in programs::TESTS_OF_THE_INSIDES {
        ensure!(release.join(module).is_file(), "the release has no {module}");
        shell.write_file(release.join(module), "")?;
    }

    let compiler = Compiler::new(shell, selection, release)?;
    let mut faults = Vec::new();
    for program in programs {
        let name = Path::new(program.package).join(program.source);
        match try_program(context, &compiler, release, program) {
            Ok(()) => println!("{} works", name.display()),
            Err(error) => faults.push(format!("{}: {error:#}", name.display())),
        }
    }
    ensure!(faults.is_empty(), "what worked with release {RELEASE} no longer does:\n{}", faults.join("\n"));
    Ok(())
}

fn try_program(context: &Context, compiler: &Compiler, release: &Path, program: &Program) -> Result<()> {
    let shell = &context.shell;
    let _directory = shell.push_dir(release.join(program.package));
    match program.action {
        Action::Run(arguments) => {
            let executable = compiler.compile(program, &[])?;
            cmd!(shell, "{executable} {arguments...}").env("OUT_DIR", release).run_silently()
        }
        Action::Test { outdated } => {
            let executable = compiler.compile(program, &["--test"])?;
            let listing = cmd!(shell, "{executable} --list").read()?;
            for name in outdated {
                listing.lines().find(|line| *line == format!("{name}: test")).with_context(|| format!("no {name}"))?;
            }
            let skips = outdated.iter().flat_map(|name| ["--skip", name]);
            // With this variable a test writes its file and cannot fail.
            cmd!(shell, "{executable} --quiet --exact {skips...}").env_remove("BLESS").run_silently()
        }
        Action::CheckTypes => compiler.compile(program, &["--test", "--emit=metadata"]).map(drop),
    }
}
