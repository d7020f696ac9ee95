//! All the blocks of a Rust file as one body, in which a picture can follow a tree from one block into another.

use std::collections::HashSet;
use std::path::Path;

use bt_lang::ast::{Body, Item, ItemKind};
use bt_lang::manifest::Kind;
use bt_lang::{cfg, lower};

use super::{Blocks, NO_BLOCK, declarations};
use crate::failure::Failure;
use crate::input::Inputs;
use crate::reader::Tree;

/// The file's trees as one body, and the names of the conditions that it declares.
pub fn read(path: &Path, root: Option<&Path>, inputs: &mut Inputs) -> Result<(Tree, Vec<String>), Failure> {
    let mut blocks = Blocks::parse(path, inputs)?;
    blocks.bodies = Vec::from_iter(merge(blocks.bodies.into_iter().map(hand_constants_down)));
    blocks.include(path, root, inputs)?;
    let Blocks { mut bodies, sources, mut errors, tokens, .. } = blocks;
    let Some(mut body) = bodies.pop() else {
        Failure::if_any(errors, &sources)?;
        return Err(Failure::file(path, NO_BLOCK));
    };
    // Any tree may be asked for, whichever builds have it.
    for item in &mut body.items {
        if let ItemKind::Tree(tree) = &mut item.kind {
            tree.attributes.clear();
        }
    }
    cfg::configure(&mut body, &mut cfg::holds_with_every_option, &mut errors);
    for item in &mut body.items {
        if let ItemKind::Tree(tree) = &mut item.kind {
            lower::inline_main_tree(&mut tree.body, Some(tree.name.as_str()));
        }
    }
    Failure::if_any(errors, &sources)?;
    let conditions = declarations::items(&tokens).into_iter().filter(|(_, kind)| *kind == Some(Kind::Condition));
    Ok((Tree { body, sources }, conditions.map(|(name, _)| name.to_owned()).collect()))
}

/// Moves a block's constants into the trees below them, as the trees of other blocks must not see them.
fn hand_constants_down(mut block: Body) -> Body {
    if block.is_bare_tree() {
        return block;
    }
    let mut constants = Vec::new();
    block.items.retain_mut(|item| {
        match &mut item.kind {
            ItemKind::Const(_) => constants.push(item.clone()),
            ItemKind::Tree(tree) => drop(tree.body.items.splice(0..0, constants.iter().cloned())),
            _ => {}
        }
        !matches!(item.kind, ItemKind::Const(_))
    });
    block
}

/// The first block, with the named trees of the others. Of two trees with one name, the first stays.
fn merge(mut bodies: impl Iterator<Item = Body>) -> Option<Body> {
    let mut merged = bodies.next()?;
    let mut names: HashSet<String> = merged.trees().map(|tree| tree.name.text.clone()).collect();
    let is_new_tree = |item: &Item| matches!(&item.kind, ItemKind::Tree(tree) if names.insert(tree.name.text.clone()));
    merged.items.extend(bodies.flat_map(|body| body.items).filter(is_new_tree));
    Some(merged)
}
