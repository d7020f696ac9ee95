//! Turns the case files and the tutorial into Rust, so that their trees go through the real macro.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

type Done = Result<(), Box<dyn Error>>;

fn main() -> Done {
    // The firmware's cases are a package further down.
    let (package, out) = (env::current_dir()?, env::var("OUT_DIR")?);
    let root = package.ancestors().find(|folder| folder.join("tests/cases").is_dir()).ok_or("no tests/cases")?;
    cases(&root.join("tests/cases"), Path::new(&out))?;
    tutorial(&root.join("docs/tutorial.md"), Path::new(&out))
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

fn cases(folder: &Path, out: &Path) -> Done {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    let (mut trees, mut table) = (String::new(), String::new());
    for (file_number, file) in files.iter().enumerate() {
        for (line_number, line) in
            fs::read_to_string(file)?.lines().enumerate().filter(|(_, line)| !line.trim().is_empty())
        {
            let case: serde_json::Value = serde_json::from_str(line)
                .map_err(|error| format!("{}:{}: {error}", file.display(), line_number + 1))?;
            // Any other tree is an editor's file, which only the loader reads.
            if let Some(tree) = case["tree"].as_str() {
                let name = format!("Case{file_number}Line{}", line_number + 1);
                // Generated code allows every lint, so clippy would only spend a minute on checking its types again.
                let gate = if trees.is_empty() { "" } else { "#[cfg(not(clippy))]" };
                writeln!(trees, "{gate} bt! {{ #[derive(Clone)] tree {name} for () in Stage {{ {tree} }} }}")?;
                writeln!(table, "{gate} ({line:?}, || Box::new({name}::new())),")?;
            }
        }
    }
    let code = format!("{trees}\nconst COMPILED: &[(&str, NewSubject)] = &[\n{table}];\n");
    Ok(fs::write(out.join("cases.rs"), code)?)
}
