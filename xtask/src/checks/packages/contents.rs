//! What the manifest and the files of an unpacked crate must hold.

use std::fs;
use std::path::Path;

use anyhow::Result;
use regex_lite::Regex;
use toml::{Table, Value};

use crate::files;

const REQUIRED_FIELDS: [&str; 6] = ["description", "license", "readme", "rust-version", "keywords", "categories"];

pub fn faults(folder: &Path) -> Result<Vec<String>> {
    let manifest: Table = fs::read_to_string(folder.join("Cargo.toml"))?.parse()?;
    let mut faults = manifest_faults(&Value::Table(manifest));
    for name in ["LICENSE-APACHE", "LICENSE-MIT"] {
        // A link that git checked out as text holds only a path.
        if !fs::metadata(folder.join(name)).is_ok_and(|file| file.is_file() && file.len() >= 1000) {
            faults.push(format!("it has no {name}"));
        }
    }
    faults.extend(missing_includes(&folder.canonicalize()?)?);
    Ok(faults)
}

fn manifest_faults(manifest: &Value) -> Vec<String> {
    let at = |path: &str| path.split('.').try_fold(manifest, |table, key| table.get(key));
    let mut faults = Vec::new();
    for field in REQUIRED_FIELDS {
        if at(&format!("package.{field}")).is_none_or(is_empty) {
            faults.push(format!("its manifest has no `{field}`"));
        }
    }
    let pin = format!("={}", at("package.version").and_then(Value::as_str).unwrap_or_default());
    for (name, dependency) in at("dependencies").and_then(Value::as_table).into_iter().flatten() {
        if name.starts_with("bt-") && dependency.get("version").and_then(Value::as_str) != Some(&pin) {
            faults.push(format!("{name} is not pinned with `=`"));
        }
    }
    if !at("features").is_none_or(is_empty) && at("package.metadata.docs.rs.all-features").is_none_or(is_empty) {
        faults.push("docs.rs would leave out its features".to_owned());
    }
    faults
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Table(entries) => entries.is_empty(),
        other => other.as_bool() == Some(false),
    }
}

fn missing_includes(folder: &Path) -> Result<Vec<String>> {
    // After a slash or a quote it is in a comment or a string.
    let include = Regex::new(r#"^[^/"]*include_(?:str|bytes)!\("([^"]+)"\)"#)?;
    let mut faults = Vec::new();
    for source in files::matching(folder, "**/*.rs")? {
        let text = fs::read_to_string(&source)?;
        for found in text.lines().filter(|line| line.contains("include_")).filter_map(|line| include.captures(line)) {
            let name = &found[1];
            if !source.with_file_name(name).canonicalize().is_ok_and(|file| file.is_file() && file.starts_with(folder))
            {
                faults.push(format!(
                    "{} includes {name}, which is not in the package",
                    source.strip_prefix(folder)?.display()
                ));
            }
        }
    }
    Ok(faults)
}

#[cfg(test)]
mod tests {
    use xshell::Shell;

    #[test]
    fn each_kind_of_fault_is_found() {
        let shell = Shell::new().unwrap();
        let scratch = shell.create_temp_dir().unwrap();
        shell.change_dir(scratch.path());
        let manifest = r#"
            features = { extra = [] }
            dependencies = { bt-core = { version = "0.1.0" }, bt-lang = { version = "=0.1.0" } }
            [package]
            version = "0.1.0"
            description = "A crate"
            license = "MIT"
            rust-version = "1.88"
            keywords = []
            categories = ["games"]
        "#;
        shell.write_file("outside.md", "").unwrap();
        shell.write_file("crate/Cargo.toml", manifest).unwrap();
        shell.write_file("crate/LICENSE-APACHE", "words ".repeat(200)).unwrap();
        shell.write_file("crate/LICENSE-MIT", "../LICENSE-MIT").unwrap();
        shell.write_file("crate/src/lib.rs", "include_str!(\"lib.rs\");\ninclude_str!(\"../../outside.md\");").unwrap();
        let expected = [
            "its manifest has no `readme`",
            "its manifest has no `keywords`",
            "bt-core is not pinned with `=`",
            "docs.rs would leave out its features",
            "it has no LICENSE-MIT",
            "src/lib.rs includes ../../outside.md, which is not in the package",
        ];
        assert_eq!(super::faults(&scratch.path().join("crate")).unwrap(), expected);
    }
}
