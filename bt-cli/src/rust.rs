//! The trees in the `bt!` blocks of a Rust file. Their expressions are Rust's, so their types are not checked.

use std::collections::HashSet;
use std::path::Path;

use bt_formats::layout::blocks;
use bt_lang::ast::{Body, Item, ItemKind};
use bt_lang::include::Includer;
use bt_lang::source::Sources;
use bt_lang::token::{self, Token};
use bt_lang::{Errors, cfg, lex, lower, parse};

use crate::failure::Failure;
use crate::input::Inputs;
use crate::names;
use crate::reader::Tree;

/// The file's trees, and the names of the conditions that it declares.
///
/// As in the macro, an `include` is relative to the crate's folder. `root` may name that.
pub fn read(path: &Path, root: Option<&Path>, inputs: &mut Inputs) -> Result<(Tree, Vec<String>), Failure> {
    let text = inputs.text(path)?;
    let mut sources = Sources::default();
    let mut errors = Errors::default();
    let file = sources.add(names::name(path), text.as_str());
    let tokens = lex::lex(&text, file, &mut errors).unwrap_or_default().tokens;
    let bodies = blocks(&tokens).into_iter().map(|inside| {
        let opening = tokens[inside.start - 1].span;
        hand_constants_down(parse::tokens(&tokens[inside], opening, &mut errors))
    });
    let Some(mut body) = merge(bodies) else {
        Failure::if_any(errors, &sources)?;
        return Err(Failure::file(path, "it has no `bt!` block"));
    };
    let path = std::path::absolute(path).map_err(|cause| Failure::file(path, cause))?;
    let folders = || path.ancestors().skip(1);
    let root = root.or_else(|| folders().find(|folder| folder.join("Cargo.toml").is_file()).or(folders().next()));
    let root = root.unwrap_or(&path);
    let mut read = |included: &Path| inputs.included(root, &root.join(included));
    Includer::new(&mut sources, &mut read).expand(&mut body, Path::new(""), &mut errors);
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
    Ok((Tree { body, sources }, conditions(&tokens)))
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

/// What follows `#[derive(Condition)]` or `#[condition]`.
fn conditions(tokens: &[Token]) -> Vec<String> {
    let mut names = Vec::new();
    let mut is_marked = false;
    for (at, pair) in tokens.windows(2).enumerate() {
        if pair[0].is("#") && pair[1].is("[") {
            let attribute = &tokens[at..token::skip(tokens, at + 1)];
            is_marked |= attribute.iter().any(|word| word.is("Condition") || word.is("condition"));
        } else if (pair[0].is("struct") || pair[0].is("fn")) && std::mem::take(&mut is_marked) {
            names.push(pair[1].name().to_owned());
        }
    }
    names
}
