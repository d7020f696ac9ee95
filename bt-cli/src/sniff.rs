//! Tells a tree, sound or not, from the other files in a folder.
//!
//! `bt_formats::detect` takes any text for a tree of some format, so each format needs a further sign.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bt_formats::{Format, aki};
use bt_lang::limits::MAX_BYTES;
use bt_lang::{Errors, catalogue, parse, source};
use serde_json::Value;

use crate::names::{has_extension, is_rust};

/// Enough of a file to tell that it is a picture, a sound or the like.
const HEAD_BYTES: u64 = 1024;

pub fn is_tree(path: &Path) -> bool {
    // Opening a named pipe would wait for a writer.
    if path.exists() && !path.is_file() || is_rust(path) {
        return false;
    }
    if has_extension(path, "bt") || has_extension(path, "aki") {
        return true;
    }
    let Ok(Some(text)) = text(path) else { return false };
    match bt_formats::detect(&text) {
        Format::Behavior3 => is_behavior3_tree(&text),
        Format::Aki => is_aki_tree(&text),
        Format::Bt => is_bt_tree(&text),
    }
}

/// As much as can be made of a file that is not binary. A tree that is too large or in another encoding is still one.
fn text(path: &Path) -> io::Result<Option<String>> {
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    file.by_ref().take(HEAD_BYTES).read_to_end(&mut bytes)?;
    let is_utf16 = matches!(bytes[..], [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    if bytes.contains(&0) && !is_utf16 {
        return Ok(None);
    }
    file.take(MAX_BYTES as u64 - HEAD_BYTES).read_to_end(&mut bytes)?;
    Ok(Some(source::decode(&bytes).unwrap_or_else(|_| source::normalize(&String::from_utf8_lossy(&bytes)))))
}

fn is_behavior3_tree(text: &str) -> bool {
    // The first value alone, so that a log with one value to a line is not taken for a damaged tree.
    let Some(Ok(json)) = serde_json::Deserializer::from_str(text).into_iter::<Value>().next() else {
        // It has comments or a mistake.
        let starts_an_object =
            |rest: &str| rest.trim_start().strip_prefix(':').is_some_and(|rest| rest.trim_start().starts_with('{'));
        return text.split("\"root\"").skip(1).any(starts_an_object);
    };
    let has_root_node = ["name", "id", "children"].iter().any(|field| json["root"].get(field).is_some());
    // The older editor's trees cannot be read, and checking one says so.
    let is_classic = |tree: &Value| tree["root"].is_string() && tree["nodes"].is_object();
    has_root_node || [&json, &json["trees"][0], &json["data"]["trees"][0]].into_iter().any(is_classic)
}

/// A line of prose or of a program can look like a declaration, so text with a mistake must also begin as a tree does.
fn is_aki_tree(text: &str) -> bool {
    let is_code = |line: &&str| !line.is_empty() && !line.starts_with(['/', '*']);
    let first_line = text.lines().map(str::trim).find(is_code).unwrap_or_default();
    let after_name = first_line.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
    let begins_with_a_node = after_name.len() < first_line.len() && after_name.trim_start().starts_with(['(', '（']);
    begins_with_a_node || bt_formats::detect(first_line) == Format::Aki || {
        let mut errors = Errors::default();
        aki::read(text, 0, None, &mut errors);
        errors.is_empty()
    }
}

/// Any one word is a sound tree, so this asks for more: a named tree, or a root that is built in and has children.
fn is_bt_tree(text: &str) -> bool {
    let mut errors = Errors::default();
    let body = parse::text(text, 0, &mut errors);
    let has_known_root = body
        .root
        .as_ref()
        .is_some_and(|root| !root.children.is_empty() && catalogue::find(&root.path.text()).is_some());
    has_known_root || (errors.is_empty() && body.trees().next().is_some())
}
