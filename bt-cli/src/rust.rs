//! The trees in the `bt!` blocks of a Rust file. Their expressions are Rust's, so their types are not checked.

mod declarations;
pub mod merged;

use std::path::Path;

use bt_formats::layout::blocks;
use bt_lang::analysis::Program;
use bt_lang::ast::Body;
use bt_lang::include::Includer;
use bt_lang::manifest::Manifest;
use bt_lang::source::Sources;
use bt_lang::token::Token;
use bt_lang::{Errors, lex, parse};

use crate::failure::Failure;
use crate::input::Inputs;
use crate::names;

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
        blocks.include(path, root, inputs)?;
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

    fn include(&mut self, path: &Path, root: Option<&Path>, inputs: &mut Inputs) -> Result<(), Failure> {
        let path = std::path::absolute(path).map_err(|cause| Failure::file(path, cause))?;
        let folders = || path.ancestors().skip(1);
        let root = root.or_else(|| folders().find(|folder| folder.join("Cargo.toml").is_file()).or(folders().next()));
        let root = root.unwrap_or(&path);
        // Messages name an included file by a path that leads to it from here.
        let here = std::env::current_dir().unwrap_or_default();
        let manifest = root.strip_prefix(here).unwrap_or(root).join("Cargo.toml");
        let mut read = |included: &Path| inputs.included(root, included);
        let mut includer = Includer::new(&mut self.sources, &mut read);
        self.bodies.iter_mut().for_each(|body| includer.expand(body, &manifest, &mut self.errors));
        Ok(())
    }

    /// What the file and a dictionary say of the names in the blocks.
    pub fn program(&self, manifest: Option<&Manifest>) -> Program {
        let mut program = Program::of(manifest);
        declarations::declare(&self.tokens, &mut program);
        program
    }
}
