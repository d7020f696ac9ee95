//! Turns the case files, the tutorial and some random trees and expressions into Rust, so that they go through the real macro.

mod cases;
mod expressions;
#[path = "../../random/grower.rs"]
mod grower;
#[path = "../../random/shapes.rs"]
mod shapes;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Done = Result<(), Box<dyn Error>>;

/// Each costs rustc about a fifth of a second.
const COMPILED_RANDOM_TREES: usize = 48;
const TREES_WITH_SHORT_DEADLINES: usize = 16;

fn main() -> Done {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    cases::write(Path::new("tests/cases"), &out)?;
    tutorial(Path::new("docs/tutorial.md"), &out)?;
    let seed = seed()?;
    expressions::write(seed, &out)?;
    random_trees(seed, &out)
}

/// Joins the page's blocks as its reader does.
fn tutorial(page: &Path, out: &Path) -> Done {
    println!("cargo::rerun-if-changed={}", page.display());
    let page = fs::read_to_string(page)?.replace("\r\n", "\n");
    let blocks = |language| page.split("```").filter_map(|block| block.strip_prefix(language)).collect::<String>();
    let tree = out.join("villager.bt");
    fs::write(&tree, blocks("bt\n"))?;
    Ok(fs::write(out.join("tutorial.rs"), blocks("rust\n").replace("\"villager.bt\"", &format!("{tree:?}")))?)
}

fn seed() -> Result<u64, String> {
    println!("cargo::rerun-if-env-changed=BT_SEED");
    match env::var("BT_SEED") {
        Ok(text) => text.parse().map_err(|error| format!("BT_SEED is not a number: {error}")),
        Err(_) => Ok(0),
    }
}

fn random_trees(seed: u64, out: &Path) -> Done {
    let mut trees = String::new();
    let mut table = String::new();
    for (number, tree) in grower::trees(seed).take(COMPILED_RANDOM_TREES).enumerate() {
        // As with the cases, clippy has nothing to find in generated code.
        let gate = if number == 0 { "" } else { "#[cfg(not(clippy))]" };
        let declaration = format!("#[derive(Clone)] tree Random{number} for Keys in Stage {{ {tree} }}");
        writeln!(trees, "{gate} bt! {{ {declaration} }}")?;
        writeln!(table, "{gate} || Box::new(Random{number}::new()),")?;
    }
    let code = format!("{trees}\npub const SEED: u64 = {seed};\npub const COMPILED: &[NewSubject] = &[\n{table}];\n");
    Ok(fs::write(out.join("random.rs"), code + &with_short_deadlines(seed)?)?)
}

fn with_short_deadlines(seed: u64) -> Result<String, std::fmt::Error> {
    let has_deadlines =
        |tree: &String| ["Wait(", "Delay(", "Timeout(", "Cooldown("].iter().any(|name| tree.contains(name));
    let mut trees = String::new();
    let mut table = String::new();
    for (number, tree) in grower::trees(seed).filter(has_deadlines).take(TREES_WITH_SHORT_DEADLINES).enumerate() {
        let declaration = format!("#[derive(Clone)] tree Short{number} for Keys in Stage {{ {tree} }}");
        writeln!(trees, "#[cfg(not(clippy))] bt! {{ #[bt(deadline_unit = 1us)] {declaration} }}")?;
        writeln!(table, "#[cfg(not(clippy))] ({tree:?}, || Box::new(Short{number}::new())),")?;
    }
    Ok(format!("{trees}\nconst SHORT_DEADLINES: &[(&str, NewSubject)] = &[\n{table}];\n"))
}
