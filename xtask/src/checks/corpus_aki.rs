//! Runs AkiBTDSL's own patrol scripts unchanged, and converts each there and back.
//!
//! They are not ours to copy, so this needs them in `../shared`.

use anyhow::{Context as _, Result, bail};
use xshell::cmd;

use super::conversion::convert_back;
use crate::command::CommandExt;
use crate::context::Context;
use crate::{compare, files};

const README: &str = "../shared/sources/akibtdsl-readme.txt";
const CORPUS: &str = "../shared/corpus/AkiBTDSL";

pub fn check(context: &Context) -> Result<()> {
    let shell = &context.shell;
    if let Some(missing) = [README, CORPUS].into_iter().find(|path| !shell.path_exists(path)) {
        return context.skips.record(&format!("AkiBTDSL's own scripts: there is no {missing}"));
    }
    let built = context.build_command_and_examples(&["patrol"])?;
    let scratch = shell.create_temp_dir()?;
    let readme_script = scratch.path().join("readme.txt");
    shell.write_file(&readme_script, script_in_readme(&shell.read_file(README)?)?)?;

    for script in [vec![readme_script], files::matching(&context.root.join(CORPUS), "*/AkiBTCode.txt")?].concat() {
        println!("-- {}", script.display());
        let walk = cmd!(shell, "{built}/examples/patrol {script}").read_exactly()?;
        let converted = cmd!(shell, "{built}/bt convert --to bt {script}").read_exactly()?;
        let written_back = convert_back(shell, &built, &converted, "aki", scratch.path())?;
        let walk_again = cmd!(shell, "{built}/examples/patrol {written_back}").read_exactly()?;
        compare::same_text(&walk, &walk_again, "the script that was written back acts otherwise")?;
    }
    Ok(())
}

/// From the first declaration to the line that closes the last bracket.
fn script_in_readme(readme: &str) -> Result<&str> {
    let start = readme.find("\nVector3 destination").with_context(|| format!("{README} has no script"))? + 1;
    let mut end = start;
    for line in readme[start..].split_inclusive('\n') {
        end += line.len();
        let script = &readme[start..end];
        if line.contains(']') && script.matches('[').count() == script.matches(']').count() {
            return Ok(script);
        }
    }
    bail!("the script in {README} does not end")
}
