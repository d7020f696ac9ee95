//! Puts each subtree's root in the place of the node that names its file, as the editor's build does.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use bt_lang::include::{Reader, tidy};
use bt_lang::limits::{MAX_BYTES, MAX_INCLUDE_DEPTH, MAX_INCLUDES};
use bt_lang::source::{self, Sources};
use bt_lang::token::Span;
use bt_lang::{Error, Errors};

use super::document::{Document, Element, check_size};
use super::folder::Folder;
use super::spellings::Defaults;

pub(super) struct Workspace<'a> {
    /// The main file's folder.
    folder: PathBuf,
    read: Reader<'a>,
    sources: &'a mut Sources,
    errors: &'a mut Errors,
    defaults: &'a Defaults,
    /// The files that hold declared trees, which are called and not put in place.
    declared: Folder,
    documents: HashMap<PathBuf, Result<Rc<Document>, Error>>,
    /// The files that lead to the current node, outermost first.
    open: Vec<(PathBuf, Rc<Document>)>,
    /// The size of the files read, and of the expanded tree.
    bytes_read: usize,
    bytes: usize,
    nodes: usize,
    /// Each declared variable's description.
    pub variables: BTreeMap<String, String>,
    /// The tree text that subtrees declare, each with the place that names it.
    pub items: Vec<(String, Span)>,
}

/// The root of one file, with its subtrees in place.
pub(super) struct Shown {
    /// The declared tree that it is the root of, or `None` for the root of the text.
    pub tree: Option<String>,
    pub root: Element,
    pub document: Rc<Document>,
}

impl<'a> Workspace<'a> {
    pub fn new(
        main: &Path,
        defaults: &'a Defaults,
        read: Reader<'a>,
        sources: &'a mut Sources,
        errors: &'a mut Errors,
    ) -> Self {
        Self {
            folder: tidy(main.parent().unwrap_or(Path::new(""))),
            read,
            sources,
            errors,
            defaults,
            declared: Folder::default(),
            documents: HashMap::new(),
            open: Vec::new(),
            bytes_read: 0,
            bytes: 0,
            nodes: 0,
            variables: BTreeMap::new(),
            items: Vec::new(),
        }
    }

    /// The tree of `opened`. If that is a file of a folder that we wrote, all of the folder's, with the main one first.
    pub fn expand(&mut self, opened: Rc<Document>) -> Result<Vec<Shown>, Error> {
        let main = match (&opened.notes.main_file, &opened.notes.files) {
            (Some(name), None) => self.beside(name, 0, opened.root.span)?,
            _ => opened,
        };
        self.declared = Folder::new(&main.notes);
        let mut shown = vec![self.show(main.notes.tree.clone(), PathBuf::new(), main.clone())?];
        for (tree, name) in main.notes.files.iter().flatten() {
            if main.notes.tree.as_ref() != Some(tree) {
                let document = self.beside(name, shown.len(), main.root.span)?;
                // The main file stays open, so that its overrides apply.
                shown.push(self.show(Some(tree.clone()), file_name(name), document)?);
                self.open.pop();
            }
        }
        super::folder::check_overrides(&shown[1..])?;
        Ok(shown)
    }

    fn show(&mut self, tree: Option<String>, name: PathBuf, document: Rc<Document>) -> Result<Shown, Error> {
        self.open.push((name, document.clone()));
        self.declare(&document);
        // Declarations only describe variables, so a tree runs without the files that it imports.
        for import in document.imports.iter().take(MAX_INCLUDE_DEPTH) {
            self.document(import, document.root.span).ok();
        }
        let mut root = self.element(&document.root, 0, false)?;
        root.disabled = false;
        if !document.desc.is_empty() {
            root.desc = [document.desc.as_str(), &root.desc].join("\n\n").trim_matches('\n').into();
        }
        Ok(Shown { tree, root, document })
    }

    fn declare(&mut self, document: &Document) {
        for (name, desc) in &document.variables {
            self.variables.entry(name.clone()).or_insert_with(|| desc.clone());
        }
    }

    /// An `Err` is a limit that has been passed. Other mistakes are recorded, unless the node is `disabled`.
    fn element(&mut self, written: &Element, depth: usize, disabled: bool) -> Result<Element, Error> {
        let mut element = self.patched(written, depth)?;
        if self.declared.make_call(&mut element, &written.children, self.errors) {
            return Ok(element);
        }
        let disabled = disabled || (element.disabled && depth > 0);
        let Some(path) = &written.path else {
            for child in &written.children {
                element.children.push(self.element(child, depth + 1, disabled)?);
            }
            return Ok(element);
        };
        let document = match self.enter(path, written.span) {
            Ok(document) => document,
            Err(_) if disabled => return Ok(element),
            Err(error) => {
                self.errors.push(error);
                return Ok(element);
            }
        };
        let root = self.element(&document.root, depth, disabled)?;
        self.open.pop();
        let desc = if element.desc.is_empty() { root.desc } else { element.desc };
        let label = element.label.or(root.label);
        let allows = [element.allows, root.allows].concat();
        Ok(Element { desc, label, allows, disabled: element.disabled, ..root })
    }

    /// The node without its children, with the overrides of the files that lead to its own. The outermost is last.
    #[inline(never)]
    fn patched(&mut self, written: &Element, depth: usize) -> Result<Element, Error> {
        let Element { head, stable_id, desc, path, label, .. } = written;
        let mut element = Element {
            head: head.clone(),
            stable_id: None,
            desc: desc.clone(),
            path: path.clone(),
            children: Vec::new(),
            spelling: None,
            label: label.clone(),
            allows: written.allows.clone(),
            ..*written
        };
        let patches = self.open.iter().rev().skip(1).filter_map(|(_, file)| file.overrides.get(stable_id.as_ref()?));
        patches.for_each(|patch| patch.apply(&mut element));
        element.spelling =
            self.open.last().and_then(|(_, file)| file.spellings.restore(&mut element.head, self.defaults));
        self.nodes += 1;
        self.bytes +=
            element.head.signature().len() + element.desc.len() + element.spelling.as_ref().map_or(0, String::len);
        self.bytes += element.allows.iter().map(String::len).sum::<usize>();
        check_size(written.span, depth, self.nodes)?;
        if self.bytes > MAX_BYTES {
            let cause = format!("with its subtrees, this tree passes the limit of {} MiB", MAX_BYTES >> 20);
            return Err(Error::new(written.span, cause));
        }
        Ok(element)
    }

    fn enter(&mut self, path: &str, span: Span) -> Result<Rc<Document>, Error> {
        let name = file_name(path);
        if self.open.iter().any(|(open, _)| *open == name) {
            return Err(unreadable(path, span, "it contains itself"));
        }
        if self.open.len() > MAX_INCLUDE_DEPTH {
            return Err(unreadable(path, span, &format!("subtrees nest deeper than the limit of {MAX_INCLUDE_DEPTH}")));
        }
        let document = self.document(path, span)?;
        self.open.push((name, document.clone()));
        Ok(document)
    }

    fn document(&mut self, path: &str, span: Span) -> Result<Rc<Document>, Error> {
        let name = file_name(path);
        if let Some(known) = self.documents.get(&name) {
            return known.clone();
        }
        self.check_room(self.documents.len()).map_err(|cause| unreadable(path, span, &cause))?;
        let found = self.find(&name).map_err(|cause| {
            unreadable(path, span, &cause).help("a path is relative to the workspace, which must be the root folder")
        });
        let document = found.and_then(|(found, text)| self.parse(&found, &text));
        if let Ok(document) = &document {
            self.declare(document);
            self.items.push((document.notes.items.clone(), span));
        }
        self.documents.insert(name, document.clone());
        document
    }

    fn check_room(&self, files: usize) -> Result<(), String> {
        if files >= MAX_INCLUDES || self.bytes_read > MAX_BYTES {
            return Err(format!("a tree uses at most {MAX_INCLUDES} files, of {} MiB in all", MAX_BYTES >> 20));
        }
        Ok(())
    }

    fn parse(&mut self, path: &Path, text: &str) -> Result<Rc<Document>, Error> {
        self.bytes_read += text.len();
        Document::parse(text, self.sources.add(path.to_string_lossy(), text), self.defaults).map(Rc::new)
    }

    /// Another file of a folder that we wrote, which has `files` before it.
    fn beside(&mut self, name: &str, files: usize, span: Span) -> Result<Rc<Document>, Error> {
        let path = tidy(&self.folder.join(file_name(name)));
        let text = self.check_room(files).and_then(|()| (self.read)(&path)).map_err(|cause| {
            let error = Error::new(span, format!("cannot use `{name}`, which was written with this file: {cause}"));
            error.help("keep the files of the folder together, under their names")
        })?;
        self.parse(&path, &source::normalize(&text))
    }

    /// No tree says where its workspace is, so each folder around the main file is tried, from the outermost in.
    /// The reader refuses whatever lies outside its root folder.
    fn find(&mut self, name: &Path) -> Result<(PathBuf, String), String> {
        let levels = self.folder.components().count().max(name.components().count().saturating_sub(1));
        let mut cause = String::new();
        for up in (0..=levels.min(MAX_INCLUDE_DEPTH)).rev() {
            let path = tidy(&self.folder.join("../".repeat(up)).join(name));
            match (self.read)(&path) {
                Ok(text) => return Ok((path, source::normalize(&text))),
                Err(latest) => cause = latest,
            }
        }
        Err(cause)
    }
}

pub(super) fn file_name(path: &str) -> PathBuf {
    tidy(Path::new(&path.replace('\\', "/")))
}

fn unreadable(path: &str, span: Span, cause: &str) -> Error {
    Error::new(span, format!("cannot use the subtree `{path}`: {cause}"))
}
