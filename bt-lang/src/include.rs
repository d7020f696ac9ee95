//! Splices included files into the bodies that name them.

use std::path::{Component, Path, PathBuf};

use crate::ast::{Body, Extent, ItemKind, Name, Node};
use crate::limits::{MAX_BYTES, MAX_INCLUDE_DEPTH, MAX_INCLUDES};
use crate::source::Sources;
use crate::token::Span;
use crate::{Error, Errors, parse};

/// Gives the text of the file at a path, or the reason why not.
pub type Reader<'a> = &'a mut dyn FnMut(&Path) -> Result<String, String>;

/// Reads files for `include`. A path is relative to the file that names it.
pub struct Includer<'a> {
    sources: &'a mut Sources,
    read: Reader<'a>,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    bytes: usize,
    /// For each file read, its number and the `include` that named it.
    pub included: Vec<(u32, Span)>,
    /// Whether a root that clashes with another, or is broken, stays in the body. An editor looks for names in it.
    pub keeps_every_root: bool,
}

impl<'a> Includer<'a> {
    /// An includer that adds what it reads to `sources`.
    pub fn new(sources: &'a mut Sources, read: Reader<'a>) -> Self {
        Self { sources, read, open: Vec::new(), bytes: 0, included: Vec::new(), keeps_every_root: false }
    }

    /// Replaces every `include` in `body`, which was read from `file`.
    pub fn expand(&mut self, body: &mut Body, file: &Path, errors: &mut Errors) {
        self.open.push(tidy(file));
        self.splice(body, errors);
        self.open.pop();
    }

    fn splice(&mut self, body: &mut Body, errors: &mut Errors) {
        for mut item in std::mem::take(&mut body.items) {
            match &mut item.kind {
                ItemKind::Include(name) => {
                    let included = self.load(name, errors).unwrap_or_else(|error| {
                        errors.push(error);
                        let root = Node { broken: true, extent: Extent(name.span), ..Node::default() };
                        Body { root: Some(root), ..Body::default() }
                    });
                    body.items.extend(included.items);
                    match (&mut body.root, included.root) {
                        (_, None) => {}
                        (Some(first), Some(second)) if self.keeps_every_root => first.children.push(second),
                        (Some(first), Some(second)) if !first.broken && !second.broken => {
                            let error = Error::new(name.span, format!("`{}` brings a second root node", name.text));
                            errors.push(error.help("include it in a `tree` of its own, and run that with `Subtree`"));
                        }
                        // Its nodes may use what could not be declared, and rustc would report each.
                        (_, Some(root)) if root.broken && !self.keeps_every_root => {
                            body.root = Some(Node { children: Vec::new(), ..root });
                        }
                        (_, root) => body.root = root,
                    }
                    continue;
                }
                ItemKind::Tree(tree) => self.splice(&mut tree.body, errors),
                _ => {}
            }
            body.items.push(item);
        }
    }

    fn load(&mut self, name: &Name, errors: &mut Errors) -> Result<Body, Error> {
        let folder = self.open.last().and_then(|file| file.parent()).unwrap_or(Path::new(""));
        let path = tidy(&folder.join(&name.text));
        let refuse = |cause: String| Error::new(name.span, format!("cannot include `{}`: {cause}", name.text));
        if self.open.contains(&path) {
            return Err(refuse("it includes itself".into()));
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(refuse(format!("includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}")));
        }
        if self.included.len() == MAX_INCLUDES || errors.is_full() {
            return Err(refuse(format!("a tree includes at most {MAX_INCLUDES} files")));
        }
        if self.bytes <= MAX_BYTES {
            let text = (self.read)(&path).map_err(refuse)?;
            self.bytes += text.len();
            if self.bytes <= MAX_BYTES {
                let file = self.sources.add(path.to_string_lossy(), text.as_str());
                self.included.push((file, name.span));
                let mut body = parse::text(&text, file, errors);
                self.expand(&mut body, &path, errors);
                return Ok(body);
            }
        }
        Err(refuse(format!("the included files pass the limit of {} MiB", MAX_BYTES >> 20)))
    }
}

/// `path` without `.`, and without each `..` that follows a folder's name.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
            other => tidy.push(other),
        }
    }
    tidy
}
