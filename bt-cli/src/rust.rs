//! The trees in the `bt!` blocks of a Rust file. Their expressions are Rust's, so their types are not checked.

mod declarations;

use std::collections::HashSet;
use std::path::Path;

use bt_formats::layout::blocks;
use bt_lang::analysis::Program;
use bt_lang::ast::{Body, Item, ItemKind};
use bt_lang::include::Includer;
use bt_lang::manifest::{Kind, Manifest};
use bt_lang::source::Sources;
use bt_lang::token::Token;
use bt_lang::{Errors, cfg, lex, lower, parse};

use crate::failure::Failure;
use crate::input::Inputs;
use crate::names;
use crate::reader::Tree;

pub const NO_BLOCK: &str = "it has no `bt!` block";

/// A Rust file's blocks as they are written, with their includes in place.
pub struct Blocks {
    pub bodies: Vec<Body>,
    /// How many more there are, which hold a macro's `$` variables.
    pub templates: usize,
    pub sources: Sources,
    pub errors: Errors,
    tokens: Vec<Token>,
}

impl Blocks {
    /// As in the macro, an `include` is relative to the crate's folder. `root` may name that.
    pub fn read(path: &Path, root: Option<&Path>, inputs: &mut Inputs) -> Result<Self, Failure> {
        let mut blocks = Self::parse(path, inputs)?;
        include(&mut blocks.bodies, path, root, inputs, &mut blocks.sources, &mut blocks.errors)?;
        Ok(blocks)
    }

    fn parse(path: &Path, inputs: &mut Inputs) -> Result<Self, Failure> {
        let text = inputs.text(path)?;
        let mut sources = Sources::default();
        let mut errors = Errors::default();
        let file = sources.add(names::name(path), text.as_str());
        let tokens = lex::lex(&text, file, &mut errors).unwrap_or_default().tokens;
        let bodies = blocks(&tokens).into_iter().map(|inside| {
            let opening = tokens[inside.start - 1].span;
            parse::tokens(&tokens[inside], opening, &mut errors)
        });
        let bodies: Vec<Body> = bodies.collect();
        let calls = (0..tokens.len()).filter(|&at| declarations::is_block(&tokens[at..])).count();
        Ok(Self { templates: calls.saturating_sub(bodies.len()), bodies, sources, errors, tokens })
    }

    /// What the file and a dictionary say of the names in the blocks.
    pub fn program(&self, manifest: Option<&Manifest>) -> Program {
        let mut program = Program::of(manifest);
        declarations::declare(&self.tokens, &mut program);
        program
    }
}

fn include(
    bodies: &mut [Body],
    path: &Path,
    root: Option<&Path>,
    inputs: &mut Inputs,
    sources: &mut Sources,
    errors: &mut Errors,
) -> Result<(), Failure> {
    let path = std::path::absolute(path).map_err(|cause| Failure::file(path, cause))?;
    let folders = || path.ancestors().skip(1);
    let root = root.or_else(|| folders().find(|folder| folder.join("Cargo.toml").is_file()).or(folders().next()));
    let root = root.unwrap_or(&path);
    // Messages name an included file by a path that leads to it from here.
    let here = std::env::current_dir().unwrap_or_default();
    let manifest = root.strip_prefix(here).unwrap_or(root).join("Cargo.toml");
    let mut read = |included: &Path| inputs.included(root, included);
    let mut includer = Includer::new(sources, &mut read);
    bodies.iter_mut().for_each(|body| includer.expand(body, &manifest, errors));
    Ok(())
}

/// The file's trees as one body, and the names of the conditions that it declares.
pub fn read(path: &Path, root: Option<&Path>, inputs: &mut Inputs) -> Result<(Tree, Vec<String>), Failure> {
    let Blocks { bodies, mut sources, mut errors, tokens, .. } = Blocks::parse(path, inputs)?;
    let Some(mut body) = merge(bodies.into_iter().map(hand_constants_down)) else {
        Failure::if_any(errors, &sources)?;
        return Err(Failure::file(path, NO_BLOCK));
    };
    include(std::slice::from_mut(&mut body), path, root, inputs, &mut sources, &mut errors)?;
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
