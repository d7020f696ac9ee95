//! Turns the case files into Rust. The firmware's cases are built from them too.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::Path;

/// Writes `cases.rs` into `out`. The test that includes it defines `NewSubject`, and the function `subject`.
pub fn write(folder: &Path, out: &Path) -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    let mut trees = String::new();
    let mut table = String::new();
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
                writeln!(table, "{gate} ({line:?}, || subject({name}::new())),")?;
            }
        }
    }
    let code = format!("{trees}\nconst COMPILED: &[(&str, NewSubject)] = &[\n{table}];\n");
    Ok(fs::write(out.join("cases.rs"), code)?)
}
