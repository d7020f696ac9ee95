//! The manual's links lead somewhere, and none of its Rust goes uncompiled.

use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The project's files with this extension, but for links and what is built.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let path = entry.path();
        let kind = entry.file_type().unwrap();
        let name = entry.file_name();
        if kind.is_dir() && !["target", ".git", "node_modules"].iter().any(|skipped| name == *skipped) {
            found.extend(files(&path, extension));
        } else if kind.is_file() && path.extension().is_some_and(|own| own == extension) {
            found.push(path.canonicalize().unwrap());
        }
    }
    found
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

/// A page without its blocks of code.
fn prose(page: &Path) -> String {
    read(page).split("```").step_by(2).collect()
}

/// The text between each `open` and the next `close`.
fn between<'a>(text: &'a str, open: &'a str, close: char) -> impl Iterator<Item = &'a str> {
    text.split(open).skip(1).filter_map(move |rest| Some(rest.split_once(close)?.0))
}

/// As GitHub makes it from a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
}

#[test]
fn every_link_within_the_project_leads_to_a_file_and_a_heading() {
    let mut checked = 0;
    let mut broken = Vec::new();
    for page in files(Path::new(ROOT), "md") {
        let outside_code: String = prose(&page).split('`').step_by(2).collect();
        for link in between(&outside_code, "](", ')').filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = || prose(&target).lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            if !target.exists() || !(heading.is_empty() || has_heading()) {
                broken.push(format!("{}: {link}", page.display()));
            }
            checked += 1;
        }
    }
    assert!(checked > 50 && broken.is_empty(), "of {checked} links, these are broken: {broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = read(&Path::new(ROOT).join("README.md"));
    for page in files(&Path::new(ROOT).join("docs"), "md") {
        let link = format!("(docs/{}", page.file_name().unwrap().display());
        assert!(readme.contains(&link), "no link to {}", page.display());
    }
}

#[test]
fn every_page_with_rust_is_compiled() {
    let mut compiled = vec![Path::new(ROOT).join("docs/tutorial.md").canonicalize().unwrap()];
    for source in files(Path::new(ROOT), "rs") {
        let text = read(&source);
        let included = between(&text, "doc = include_str!(\"", '"');
        compiled.extend(included.filter_map(|page| source.with_file_name(page).canonicalize().ok()));
    }
    for page in files(Path::new(ROOT), "md") {
        let text = read(&page);
        assert!(!text.contains("```rust\n") || compiled.contains(&page), "no doctest runs {}", page.display());
        // That page's one listing is held to the macro's output.
        let may_skip = page.ends_with("docs/performance.md");
        assert!(may_skip || !text.contains("```rust,ignore"), "{} has Rust that is skipped", page.display());
    }
}
