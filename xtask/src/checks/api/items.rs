//! A library's public items.

use std::collections::HashSet;

use anyhow::Result;
use regex_lite::{Captures, Regex};

use crate::context::Context;
use crate::rustdoc;

/// Of the traits that the compiler implements, `Send` and `Sync` are listed where they hold.
const UNLISTED_IMPL: &str =
    r"^impl.* (!core::[\w:]+|core::[\w:]+::(Freeze|Unpin|UnsafeUnpin|(Ref)?UnwindSafe|StructuralPartialEq)) for ";

pub fn list(context: &Context, library: &str) -> Result<Vec<String>> {
    let own_crate = library.replace('-', "_");
    let in_prelude = Regex::new(&format!(r"\b{own_crate}::(prelude::\w+)"))?;
    let unlisted_impl = Regex::new(UNLISTED_IMPL)?;
    let path = Regex::new(r"\b\w+(::\w+)+")?;
    let mut lines = Vec::new();
    for item in promised_items(context, library)? {
        // The prelude's items are described where they are defined.
        if let Some(export) = in_prelude.captures(&item) {
            lines.push(format!("pub use {}", &export[1]));
        } else if !unlisted_impl.is_match(&item) {
            lines.push(path.replace_all(&item, |path: &Captures| short_path(&path[0], &own_crate)).into_owned());
        }
    }
    Ok(lines)
}

fn promised_items(context: &Context, library: &str) -> Result<Vec<String>> {
    let json = rustdoc::json_path(context, library);
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let mut trait_impls = HashSet::new();
    let mut hidden_impls = HashSet::new();
    for item in api.items() {
        let line = item.to_string();
        if let Some((head, _)) = line.split_once(" for ").filter(|_| line.starts_with("impl")) {
            trait_impls.insert(item.id());
            // The derives implement hidden traits, which are no promise.
            if head.rsplit(' ').next().is_some_and(|name| name.contains("__private")) {
                hidden_impls.insert(item.id());
            }
        }
    }
    let mut lines = Vec::new();
    for item in api.items() {
        let line = item.to_string();
        let is_in = |impls: &HashSet<_>| item.parent_id().is_some_and(|parent| impls.contains(&parent));
        // The trait says which methods its impls have.
        let is_implied = line.contains(" fn ") && is_in(&trait_impls);
        let is_hidden = hidden_impls.contains(&item.id()) || is_in(&hidden_impls);
        if !is_implied && !is_hidden {
            lines.push(line);
        }
    }
    Ok(lines)
}

/// Another crate's path shows its private modules, which it may rename.
fn short_path(path: &str, own_crate: &str) -> String {
    let segments: Vec<_> = path.split("::").collect();
    match segments[..] {
        [root, ..] if root == own_crate => segments[1..].join("::"),
        ["core" | "alloc" | "std", module @ ("fmt" | "io"), .., name @ ("Error" | "Result" | "Write")] => {
            format!("{module}::{name}")
        }
        ["core" | "alloc" | "std", .., name] => name.to_owned(),
        // A root with a capital is a type, as in `Self::Item`.
        [root, .., name] if !root.contains(char::is_uppercase) => format!("{root}::{name}"),
        _ => path.to_owned(),
    }
}
