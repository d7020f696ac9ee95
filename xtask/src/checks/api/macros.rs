//! The words that the macros read, from their parsers' source, and the patterns of the declarative ones.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result, ensure};
use regex_lite::Regex;
use serde_json::Value;

use super::PUBLIC_LIBRARIES;
use crate::context::Context;
use crate::files;
use crate::rustdoc;

pub fn list(context: &Context) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    let keywords = words_in(context, "bt-lang/src/parse", r#"\.(?:at|eat|is)\(("\w+")\)"#)?;
    let keywords: BTreeSet<_> = keywords.into_iter().map(|found| found.word).collect();
    lines.extend(keywords.iter().map(|word| format!("bt! keyword {word}")));

    let units = words_in(context, "bt-lang/src", r#"("\w+"), (?:1|[\d_]+_000)\)(?:, \(|\];)"#)?;
    lines.extend(units.iter().map(|found| format!("bt! duration unit {}", found.word)));

    let options = words_in(context, "bt-macros/src", r"Options::read\([^;\[]*\[([^\]]*)\]")?;
    lines.extend(options.iter().map(|found| format!("#[bt({})] in {}", found.word, found.file_stem)));

    // `dictionary!` hands these to hidden macros, which rustdoc leaves out.
    let sections = words_in(context, "bt-script/src", r"(?m)^ *\(.* (\w+) \$list:tt")?;
    lines.extend(sections.iter().map(|found| format!("dictionary! section {}", found.word)));
    let abilities = words_in(context, "bt-script/src", r"(?m)^ *\((\w+), \$cx:ty\) =>")?;
    lines.extend(abilities.iter().map(|found| format!("dictionary! context {}", found.word)));

    for library in PUBLIC_LIBRARIES {
        lines.extend(patterns(context, library)?);
    }
    Ok(lines)
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Found {
    file_stem: String,
    word: String,
}

/// What the first group of `pattern` holds, wherever it matches: one bare word, or lower-case words in quotes.
fn words_in(context: &Context, folder: &str, pattern: &str) -> Result<BTreeSet<Found>> {
    let place = Regex::new(pattern)?;
    let word = Regex::new(r#"^\w+$|"[a-z_]+""#)?;
    let mut found = BTreeSet::new();
    for file in files::matching(&context.root.join(folder), "**/*.rs")? {
        for captures in place.captures_iter(&context.shell.read_file(&file)?) {
            let words = word.find_iter(&captures[1]).map(|word| word.as_str().trim_matches('"').to_owned());
            found.extend(words.map(|word| Found { file_stem: files::stem(&file), word }));
        }
    }
    ensure!(!found.is_empty(), "nothing in {folder} matches {pattern}; update {}", file!());
    Ok(found)
}

fn patterns(context: &Context, library: &str) -> Result<Vec<String>> {
    let json: Value = serde_json::from_str(&context.shell.read_file(rustdoc::json_path(context, library))?)?;
    let items = json["index"].as_object().context("rustdoc's JSON has no index")?.values();
    let macros: BTreeSet<_> =
        items.filter_map(|item| Some((item["name"].as_str()?, item["inner"]["macro"].as_str()?))).collect();
    let mut lines = Vec::new();
    for (name, definition) in macros {
        // The first line is `macro_rules! name {`. Others with no word in them only hold brackets.
        let rules = definition.lines().skip(1).map(|line| line.trim().trim_end_matches(" => { ... };"));
        let worded_rules = rules.filter(|rule| rule.contains(|letter: char| letter.is_alphanumeric() || letter == '_'));
        lines.extend(worded_rules.map(|rule| format!("{name}! {rule}")));
    }
    Ok(lines)
}
