//! One file with its includes in place, and what each name in them stands for.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bt_lang::ast::Body;
use bt_lang::include::Includer;
use bt_lang::source::Sources;
use bt_lang::token::Span;
use bt_lang::{Errors, parse};

use super::symbols::{Mention, Names};
use super::text::Text;
use super::workspace::{Program, Workspace};

/// The number that the spans of a unit's own file carry.
pub const OWN_FILE: u32 = 1;

pub struct Unit {
    pub path: PathBuf,
    pub text: Rc<Text>,
    pub program: Rc<Program>,
    pub sources: Sources,
    pub body: Body,
    /// For each included file, its number and the `include` that named it.
    pub included: Vec<(u32, Span)>,
    pub names: Names,
    /// Whether all of it could be read, so that no mention is missing.
    pub is_whole: bool,
}

impl Unit {
    /// With a `cursor`, the names also say what is in sight at that byte.
    pub fn read(workspace: &Workspace, path: &Path, cursor: Option<usize>) -> Option<Self> {
        let text = workspace.text(path)?;
        let program = workspace.program(path);
        let mut sources = Sources::default();
        let mut errors = Errors::default();
        let file = sources.add(path.to_string_lossy(), text.content.as_str());
        let mut body = parse::text(&text.content, file, &mut errors);
        let mut read = |included: &Path| workspace.included(path, included);
        let mut includer = Includer::new(&mut sources, &mut read);
        includer.keeps_every_root = true;
        includer.expand(&mut body, path, &mut errors);
        let included = includer.included;
        // A root that only marks a mistake would hide which tree is the main one.
        body.root.take_if(|root| root.broken && root.children.is_empty() && root.args.is_empty());
        let names = Names::of(&body, &sources, &included, program.manifest(), cursor);
        Some(Self { path: path.into(), text, program, sources, body, included, names, is_whole: errors.is_empty() })
    }

    /// The name of its own file that is at `offset`, or else ends there.
    pub fn mention_at(&self, offset: usize) -> Option<Mention> {
        let cursor = Span::new(OWN_FILE, offset..offset);
        let touched = self.names.mentions.iter().filter(|mention| mention.span.touches(cursor));
        touched.max_by_key(|mention| mention.span.start).copied()
    }

    pub fn path_of(&self, file: u32) -> &Path {
        self.sources.file(file).map_or(&self.path, |file| Path::new(&file.name))
    }

    /// The bytes of the `include` in its own file through which the file at `path` is read.
    pub fn include_of(&self, path: &Path) -> Option<Range<usize>> {
        let naming = |file: u32| self.included.iter().find(|(own, _)| *own == file).map(|(_, span)| *span);
        let (_, innermost) = self.included.iter().find(|(file, _)| self.path_of(*file) == path)?;
        std::iter::successors(Some(*innermost), |span| naming(span.file)).last().map(Span::range)
    }
}
