//! A tree to an editor's file, or to a folder of them.
//!
//! A node becomes one of behavior3's where that can hold its arguments, and otherwise one named `bt::..`.

mod args;
mod built_in;
mod file;
mod listed;

use std::collections::{BTreeMap, HashMap, HashSet};

use bt_lang::ast::{Body, Name, Node};
use bt_lang::limits::MAX_INCLUDES;
use bt_lang::manifest::Manifest;
use bt_lang::{Error, Errors, print};

use super::declared;
use super::own::Notes;
pub(super) use args::constant;
use file::Module;

/// The text of the editor's file for `body`, a tree called `name`.
///
/// Declarations travel in the file's `custom` field. If `body` has no root, the editor shows its main tree, or else its first.
pub fn write(body: &Body, name: &str, manifest: Option<&Manifest>, errors: &mut Errors) -> String {
    let mut rest = body.clone();
    let Some((tree, root)) = errors.keep(take_main_root(&mut rest)) else { return String::new() };
    let notes = Notes { tree, items: print::body(&rest), ..Notes::default() };
    Module::new(body, manifest, &BTreeMap::new()).file(name, &root, notes)
}

/// As [`write()`], but each declared tree has a file of its own, which the editor shows wherever the tree is called.
///
/// Gives each file's name and text. The first is the main one, `name.json`. Reading any of them gives all of `body`.
pub fn write_folder(
    body: &Body,
    name: &str,
    manifest: Option<&Manifest>,
    errors: &mut Errors,
) -> Vec<(String, String)> {
    let mut rest = body.clone();
    let Some((tree, root)) = errors.keep(take_main_root(&mut rest)) else { return Vec::new() };
    let others = take_roots(&mut rest, tree.as_deref());
    if others.len() >= MAX_INCLUDES {
        errors.push(Error::new(body.extent.0, format!("a folder holds at most {MAX_INCLUDES} trees")));
        return Vec::new();
    }
    let main_file = format!("{name}.json");
    let mut taken = HashSet::from([name.to_lowercase()]);
    let stems: Vec<String> = others.iter().map(|(tree, _)| free_stem(tree.as_str(), &mut taken)).collect();
    let mut files: BTreeMap<String, String> = tree.iter().map(|tree| (tree.clone(), main_file.clone())).collect();
    files.extend(others.iter().zip(&stems).map(|((tree, _), stem)| (tree.text.clone(), format!("{stem}.json"))));

    let module = Module::new(body, manifest, &files);
    let member = || Notes { main_file: Some(main_file.clone()), ..Notes::default() };
    let notes = Notes { tree, items: print::body(&rest), files: Some(files.clone()), ..member() };
    let mut written = vec![(main_file.clone(), module.file(name, &root, notes))];
    for ((_, root), stem) in others.iter().zip(&stems) {
        written.push((format!("{stem}.json"), module.file(stem, root, member())));
    }
    written
}

/// The root that the main file shows, and the declared tree that it was taken from, if any.
fn take_main_root(body: &mut Body) -> Result<(Option<String>, Node), Error> {
    if let Some(root) = body.root.take() {
        return Ok((None, root));
    }
    let main = bt_lang::lower::main_tree(body, None).or_else(|| body.trees().find(|tree| tree.body.root.is_some()));
    let name = main.map(|tree| tree.name.text.clone());
    let root = name.as_ref().and_then(|name| declared::tree_mut(body, name)?.body.root.take());
    let root = root.ok_or_else(|| Error::new(body.extent.0, "this file has no root node for the editor to show"))?;
    Ok((name, root))
}

/// The root of each tree but `main`. A tree that is declared again with the same root shares the first one's file.
fn take_roots(body: &mut Body, main: Option<&str>) -> Vec<(Name, Node)> {
    let mut roots: Vec<(Name, Node)> = Vec::new();
    let mut positions = HashMap::new();
    declared::visit_trees(body, &mut |tree| {
        if Some(tree.name.text.as_str()) == main || tree.body.root.is_none() {
            return;
        }
        match roots.get(*positions.entry(tree.name.text.clone()).or_insert(roots.len())) {
            Some((_, first)) => drop(tree.body.root.take_if(|root| root == first)),
            None => roots.extend(tree.body.root.take().map(|root| (tree.name.clone(), root))),
        }
    });
    roots
}

/// A file's name that none of `taken` has. Windows and macOS ignore letter case, and Windows has names for devices.
fn free_stem(tree: &str, taken: &mut HashSet<String>) -> String {
    let lower = tree.to_lowercase();
    let is_port = lower.len() == 4 && ["com", "lpt"].contains(&lower.trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_device = is_port || ["con", "prn", "aux", "nul"].contains(&lower.as_str());
    let plain = (!is_device).then(|| tree.to_owned());
    let mut stems = plain.into_iter().chain((2..).map(|number| format!("{tree}-{number}")));
    stems.find(|stem| taken.insert(stem.to_lowercase())).unwrap_or_default()
}
