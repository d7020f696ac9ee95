//! The routines that a tree must not bring into an image.

use std::path::Path;

use anyhow::{Result, ensure};
use regex_lite::Regex;
use xshell::{Shell, cmd};

const UNWANTED: [(&str, &str); 3] = [
    ("panic", "panic|unwind"),
    ("formatting", "fmt"),
    ("float", "__aeabi_(c?[fd](add|sub|rsub|mul|div|neg|cmp|2)|u?[il]2[fd])|__[a-z]+[sd]f[0-9sd]|float|libm"),
];

pub fn check(shell: &Shell, images: &Path, tree_image: &str) -> Result<()> {
    let tree_functions = functions(shell, &images.join(tree_image))?;
    let tainted_functions = functions(shell, &images.join("tainted"))?;
    for (kind, pattern) in UNWANTED {
        let pattern = Regex::new(pattern)?;
        let linked: Vec<_> = tree_functions.iter().filter(|name| pattern.is_match(name)).collect();
        ensure!(linked.is_empty(), "the tree links {kind} routines: {linked:?}");
        // That image has each kind on purpose, to show that the pattern can find it.
        let finds_known_routine = tainted_functions.iter().any(|name| pattern.is_match(name));
        ensure!(finds_known_routine, "the check of symbols misses {kind} routines");
    }
    Ok(())
}

/// For images whose executor links a way to panic: the tree adds no routine of any kind to its twin's.
pub fn check_beside(shell: &Shell, images: &Path, tree_image: &str, hand_image: &str) -> Result<()> {
    let hand_functions = functions(shell, &images.join(hand_image))?;
    let mut added = functions(shell, &images.join(tree_image))?;
    added.retain(|name| !hand_functions.contains(name));
    for (kind, pattern) in UNWANTED {
        let pattern = Regex::new(pattern)?;
        let linked: Vec<_> = added.iter().filter(|name| pattern.is_match(name)).collect();
        ensure!(linked.is_empty(), "{tree_image} links {kind} routines that {hand_image} does not: {linked:?}");
    }
    Ok(())
}

fn functions(shell: &Shell, image: &Path) -> Result<Vec<String>> {
    let table = cmd!(shell, "readelf --syms --wide {image}").read()?;
    let function_name = |row: &str| match row.split_whitespace().collect::<Vec<_>>()[..] {
        [_number, _address, _size, "FUNC", _binding, _visibility, _section, name, ..] => Some(name.to_owned()),
        _ => None,
    };
    Ok(table.lines().filter_map(function_name).collect())
}
