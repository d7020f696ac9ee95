//! Converts every public behavior3 tree there and back, runs behavior3-ts's examples, and has behavior3js's refused by name.
//!
//! They are not ours to copy, so this needs them in `../shared`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use xshell::{Shell, cmd};

use super::conversion::convert_back;
use crate::command::CommandExt;
use crate::context::Context;
use crate::{compare, files};

const CORPUS: &str = "../shared/corpus";
const PROJECTS: [&str; 3] = ["behavior3-ts", "behavior3editor", "vscode-behavior3"];

/// How the path of each file that is not a valid tree ends, and the cause that `bt` must give.
const REFUSALS: [(&str, &str); 5] = [
    ("/2020/workspace.json", "this is not a behavior3 tree"),
    ("/2020/node-config.json", "this is not a behavior3 tree"),
    ("/head/vars/test-vars.json", "(Listen): it takes 1 child, but has 0"),
    ("subtree2.json", "(Cmp): it needs one of the arguments"),
    ("/head/workdir/monster.json", "(Cmp): it needs one of the arguments"),
];

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    let built = context.build_command_and_examples(&["editor"])?;
    let scratch = shell.create_temp_dir()?;
    check_own_example(context, &built, scratch.path())?;

    if !shell.path_exists(format!("{CORPUS}/behavior3-ts")) {
        return context.skips.record(&format!("the public behavior3 trees: there is no {CORPUS}/behavior3-ts"));
    }
    let corpus = context.root.join(CORPUS).canonicalize()?;
    convert_all(shell, &built, &corpus, scratch.path())?;
    check_games(context, &built, &corpus, scratch.path())?;
    check_classic(context, &built, &corpus)?;

    for setting in files::matching(&corpus, "**/node-config.*")? {
        cmd!(shell, "{built}/bt dictionary {setting}").ignore_stdout().run()?;
    }
    let head = corpus.join("behavior3-ts/head");
    cmd!(shell, "{built}/bt check --dictionary {head}/node-config.b3-setting {head}/hero.json {head}/monster.json")
        .run()?;
    let examples = cmd!(shell, "cargo test --locked --quiet --test behavior3 -- --ignored --nocapture");
    Ok(examples.env("BT_BEHAVIOR3_EXAMPLES", corpus.join("behavior3-ts")).run()?)
}

/// The text that the editor example compiles must be the conversion of the file that it loads.
fn check_own_example(context: &Context, built: &Path, scratch: &Path) -> Result<()> {
    let shell = &context.shell;
    let tree = "examples/editor/shopkeeper.json";
    let dictionary = scratch.join("dictionary.json");
    shell.write_file(&dictionary, cmd!(shell, "{built}/examples/editor dictionary").read_exactly()?)?;
    let converted = cmd!(shell, "{built}/bt convert --to bt --dictionary {dictionary} {tree}").read_exactly()?;
    compare::generated_file(context, "examples/editor/shopkeeper.bt", &converted)?;

    let setting = scratch.join("node-config.b3-setting");
    shell.write_file(&setting, cmd!(shell, "{built}/bt dictionary --to behavior3 {dictionary}").read_exactly()?)?;
    Ok(cmd!(shell, "{built}/bt check --dictionary {setting} {tree}").run()?)
}

fn convert_all(shell: &Shell, built: &Path, corpus: &Path, scratch: &Path) -> Result<()> {
    let mut converted_count = 0;
    let mut refused_count = 0;
    for project in PROJECTS {
        for file in files::matching(&corpus.join(project), "**/*.json")? {
            let name = file.strip_prefix(corpus)?.to_string_lossy();
            // Each version of a project is one workspace of the editor.
            let workspace: PathBuf = name.split('/').take(2).collect();
            let run = cmd!(shell, "{built}/bt convert --to bt --root {corpus}/{workspace} {file}")
                .ignore_status()
                .output()?;
            let errors = String::from_utf8_lossy(&run.stderr);
            match REFUSALS.iter().find(|(ending, _)| name.ends_with(ending)) {
                Some((_, cause)) if !run.status.success() && errors.contains(cause) => refused_count += 1,
                Some((_, cause)) => bail!("{name} was not refused with: {cause}\n{errors}"),
                None => {
                    ensure!(run.status.success(), "{name} was refused\n{errors}");
                    let text = String::from_utf8(run.stdout)?;
                    convert_back(shell, built, &text, "behavior3", scratch).with_context(|| name.to_string())?;
                    converted_count += 1;
                }
            }
        }
    }
    println!("{converted_count} trees converted there and back, and {refused_count} files refused with their cause");
    ensure!(converted_count > 0, "the corpus has no tree");
    Ok(())
}

/// Each game's trees must open with its setting file, and without.
fn check_games(context: &Context, built: &Path, corpus: &Path, scratch: &Path) -> Result<()> {
    let shell = &context.shell;
    if !shell.path_exists(corpus.join("games")) {
        return context.skips.record(&format!("the trees of public games: there is no {CORPUS}/games"));
    }
    let trees = files::matching(corpus, "games/*/*/*.json")?;
    for tree in &trees {
        let setting = tree.with_file_name("node-config.b3-setting");
        cmd!(shell, "{built}/bt check {tree}").quiet().ignore_stderr().run()?;
        let text = cmd!(shell, "{built}/bt convert --to bt --dictionary {setting} {tree}").read_exactly()?;
        convert_back(shell, built, &text, "behavior3", scratch).with_context(|| tree.display().to_string())?;
    }
    println!("{} trees of games converted there and back", trees.len());
    Ok(())
}

fn check_classic(context: &Context, built: &Path, corpus: &Path) -> Result<()> {
    let shell = &context.shell;
    if !shell.path_exists(corpus.join("classic")) {
        return context.skips.record(&format!("the trees of behavior3js: there is no {CORPUS}/classic"));
    }
    let trees = files::matching(corpus, "classic/*/*/*")?;
    for tree in &trees {
        let run = cmd!(shell, "{built}/bt check {tree}").ignore_status().output()?;
        let errors = String::from_utf8_lossy(&run.stderr);
        let is_named = !run.status.success() && errors.contains("older behavior3js editor");
        ensure!(is_named, "{} was not refused as behavior3js's\n{errors}", tree.display());
    }
    println!("{} files of behavior3js refused by that name", trees.len());
    Ok(())
}
