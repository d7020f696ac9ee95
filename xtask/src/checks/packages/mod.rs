//! Uses the crates as someone outside this checkout does: from the packaged files, from a git URL and through
//! `cargo install`. The checks in `features` and `oldest_rust` use the packaged files too.

mod contents;
pub mod features;
pub mod oldest_rust;
mod unpacked;
mod user;

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::cmd;

use self::unpacked::Unpacked;
use crate::command::CommandExt;
use crate::compare;
use crate::context::Context;

pub fn check(context: &Context) -> Result<()> {
    let unpacked = Unpacked::new(context, "packages")?;
    let mut faults = Vec::new();
    for package in &unpacked.packages {
        let name = &package.name;
        faults.extend(contents::faults(&unpacked.folder_of(name))?.iter().map(|fault| format!("{name}: {fault}")));
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));

    use_packaged_files(context, &unpacked)?;
    use_git_url(context, &unpacked.scratch)?;
    install_command(context, &unpacked)?;
    println!("{} packages are fit to use.", unpacked.packages.len());
    Ok(())
}

fn use_packaged_files(context: &Context, unpacked: &Unpacked) -> Result<()> {
    let shell = &context.shell;
    let _directory = shell.push_dir(user::of_packages(context, unpacked)?);
    user::run_attacker(shell)?;
    let readme = unpacked.folder_of("bt-core").join("README.md");
    shell.write_file("src/lib.rs", format!("#![doc = include_str!({readme:?})]\n"))?;
    let report = cmd!(shell, "cargo test --quiet --doc").read()?;
    let ran_a_test = report.lines().any(|line| line.starts_with("test result: ok.") && !line.contains(" 0 passed"));
    ensure!(ran_a_test, "the packaged README of bt-core has no example");
    Ok(())
}

fn use_git_url(context: &Context, scratch: &Path) -> Result<()> {
    let shell = &context.shell;
    // A repository of its own has the uncommitted work too, and suits a shallow clone.
    let repository = shell.create_dir(scratch.join("repository"))?;
    let listing = cmd!(shell, "git ls-files -z --cached --others --exclude-standard").read()?;
    // git still lists a file whose removal is not yet staged.
    let files: Vec<_> = listing.split_terminator('\0').filter(|file| shell.path_exists(file)).collect();
    let archive = scratch.join("repository.tar");
    cmd!(shell, "tar --create --file {archive} --null --files-from -").stdin(files.join("\0")).run()?;
    cmd!(shell, "tar --extract --file {archive} --directory {repository}").run()?;

    let git = || cmd!(shell, "git -C {repository} -c user.name=ci -c user.email= -c commit.gpgsign=false");
    git().args(["init", "--quiet"]).run()?;
    git().args(["add", "--all"]).run()?;
    git().args(["commit", "--quiet", "--message", "Snapshot"]).run()?;

    let _directory = shell.push_dir(user::of_repository(context, scratch, &repository)?);
    user::run_attacker(shell)
}

fn install_command(context: &Context, unpacked: &Unpacked) -> Result<()> {
    let shell = &context.shell;
    let _directory = shell.push_dir(unpacked.workspace());
    let installed = unpacked.scratch.join("installed");
    // The copied lock file also has what only the checkout needs, and `--locked` wants it exact.
    cmd!(shell, "cargo update --quiet --workspace").run()?;
    cmd!(shell, "cargo install --quiet --debug --locked --path bt-cli --root {installed}").run_silently()?;
    let tree = unpacked.scratch.join("tree.bt");
    shell.write_file(&tree, "Sequence [Succeed,Wait( 1s )]\n")?;
    cmd!(shell, "{installed}/bin/bt fmt {tree}").run()?;
    compare::same_text(
        "Sequence[Succeed, Wait(1s)]\n",
        &shell.read_file(tree)?,
        "the installed bt did not format a tree",
    )
}
