//! The files as the editor has them, and the dictionary and root folder of each.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use bt_lang::manifest::Manifest;
use bt_lang::source;
use bt_script::__private::read_inside;
use bt_script::Loader;
use lsp_types::Uri;

use super::text::Text;
use super::uri;
use crate::dictionary::Dictionary;
use crate::failure::Failure;

const DICTIONARY_NAME: &str = "bt-dictionary.json";

/// The command's options, as absolute paths.
#[derive(Clone)]
pub struct Settings {
    pub dictionary: Option<PathBuf>,
    pub root: Option<PathBuf>,
}

/// A file that is open in the editor.
#[derive(Clone)]
pub struct Document {
    /// As the editor spells it.
    pub uri: Uri,
    pub version: i32,
    pub text: Rc<Text>,
}

/// What tells one state of a file from the next.
#[derive(Clone)]
pub enum Stamp {
    Open(Rc<Text>),
    Saved(Option<SystemTime>, u64),
    Absent,
}

impl PartialEq for Stamp {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Open(one), Self::Open(other)) => Rc::ptr_eq(one, other),
            (Self::Saved(time, length), Self::Saved(other_time, other_length)) => {
                (time, length) == (other_time, other_length)
            }
            (Self::Absent, Self::Absent) => true,
            _ => false,
        }
    }
}

/// What is known of the program that runs a file.
#[derive(Default)]
pub struct Program {
    /// The dictionary's file, and what it lists.
    pub dictionary: Option<(PathBuf, Dictionary)>,
    /// Why a dictionary is there and cannot be used.
    pub fault: Option<String>,
    pub loader: Loader,
}

impl Program {
    fn load(path: &Path) -> Self {
        // Reading a pipe would never end.
        let loaded = if path.is_file() { Dictionary::load(path) } else { Err(Failure::file(path, "it is no file")) };
        match loaded {
            Ok(dictionary) => {
                Self { loader: dictionary.loader(), dictionary: Some((path.into(), dictionary)), fault: None }
            }
            Err(failure) => {
                let cause = match failure {
                    Failure::Mistakes(error) => error.diagnostics().first().map(|first| match first.line {
                        0 => first.message.clone(),
                        line => format!("line {line}: {}", first.message),
                    }),
                    Failure::File { cause, .. } => Some(cause),
                    Failure::Shown => None,
                };
                let fault = format!("the dictionary `{}` is not used: {}", path.display(), cause.unwrap_or_default());
                Self { fault: Some(fault), ..Self::default() }
            }
        }
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.dictionary.as_ref().map(|(_, dictionary)| dictionary.data())
    }
}

#[derive(Clone)]
pub struct Workspace {
    settings: Settings,
    pub folders: Vec<PathBuf>,
    pub documents: BTreeMap<PathBuf, Document>,
    /// By the path of the dictionary.
    programs: RefCell<HashMap<PathBuf, (Stamp, Rc<Program>)>>,
}

impl Workspace {
    pub fn new(settings: Settings) -> Self {
        Self { settings, folders: Vec::new(), documents: BTreeMap::new(), programs: RefCell::default() }
    }

    /// This workspace as it would be if the files had these texts.
    pub fn with_texts(&self, texts: impl IntoIterator<Item = (PathBuf, String)>) -> Self {
        let mut edited = self.clone();
        for (path, text) in texts {
            let document = Document { uri: self.uri(&path), version: 0, text: Rc::new(Text::new(&text)) };
            edited.documents.insert(path, document);
        }
        edited
    }

    pub fn uri(&self, path: &Path) -> Uri {
        self.documents.get(path).map_or_else(|| uri::from_path(path), |document| document.uri.clone())
    }

    /// The text of a file that the editor, or a search of its folders, has named.
    pub fn text(&self, path: &Path) -> Option<Rc<Text>> {
        match self.documents.get(path) {
            Some(document) => Some(document.text.clone()),
            None if path.is_file() => source::read(path).ok().map(|text| Rc::new(Text::new(&text))),
            None => None,
        }
    }

    /// The text of a file that `main` includes, directly or not.
    pub fn included(&self, main: &Path, path: &Path) -> Result<String, String> {
        let root = self.root(main).ok_or("the file that names it has not been saved, and so has no folder")?;
        match self.documents.get(path).filter(|_| path.starts_with(root)) {
            Some(document) => Ok(document.text.content.clone()),
            None => read_inside(root, path),
        }
    }

    /// The folder that the includes of `file` must lie in.
    pub fn root<'a>(&'a self, file: &'a Path) -> Option<&'a Path> {
        let own = file.parent().filter(|_| file.is_absolute())?;
        let outermost = self.folders.iter().filter(|folder| file.starts_with(folder)).min();
        Some(self.settings.root.as_ref().or(outermost).map_or(own, PathBuf::as_path))
    }

    pub fn stamp(&self, path: &Path) -> Stamp {
        self.documents.get(path).map_or_else(|| stamp_on_disk(path), |document| Stamp::Open(document.text.clone()))
    }

    /// The program of `file`, from a dictionary that is read again whenever it has changed.
    pub fn program(&self, file: &Path) -> Rc<Program> {
        let folder = if file.is_absolute() { file.parent() } else { self.folders.first().map(PathBuf::as_path) };
        let mut nearby = folder.into_iter().flat_map(Path::ancestors).map(|folder| folder.join(DICTIONARY_NAME));
        let path = self.settings.dictionary.clone().or_else(|| nearby.find(|path| path.exists())).unwrap_or_default();
        let stamp = stamp_on_disk(&path);
        let mut programs = self.programs.borrow_mut();
        if let Some((_, program)) = programs.get(&path).filter(|(known, _)| *known == stamp) {
            return program.clone();
        }
        let program = Rc::new(if path.as_os_str().is_empty() { Program::default() } else { Program::load(&path) });
        programs.insert(path, (stamp, program.clone()));
        program
    }
}

fn stamp_on_disk(path: &Path) -> Stamp {
    path.metadata().map_or(Stamp::Absent, |file| Stamp::Saved(file.modified().ok(), file.len()))
}
