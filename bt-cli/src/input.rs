//! Files and standard input, as text and as checked trees.

use std::io::Read;
use std::path::{Path, PathBuf};

use bt_formats::{Format, aki};
use bt_lang::ast::Body;
use bt_lang::limits::MAX_BYTES;
use bt_lang::manifest::Manifest;
use bt_lang::source::{self, Sources};
use bt_lang::{Errors, lower};
use bt_script::__private::{read_body, read_inside};
use bt_script::Loader;

use crate::dictionary::Dictionary;
use crate::failure::Failure;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

/// What messages call the file.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".into() } else { path.to_string_lossy().into() }
}

/// Enough of standard input to tell whether it passes the limit.
pub fn stdin() -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    std::io::stdin().take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn text(path: &Path) -> Result<String, Failure> {
    let text = match is_stdin(path) {
        true => stdin().map_err(|error| error.to_string()).and_then(|bytes| source::decode(&bytes)),
        false => source::read(path),
    };
    text.map_err(|cause| Failure::file(path, cause))
}

/// The options of every subcommand that reads trees.
#[derive(clap::Args)]
pub struct Options {
    /// The program's dictionary, an AkiBTDSL TypeDictionary or a behavior3 setting file. Without one, unknown nodes pass
    #[arg(short, long, value_name = "JSON")]
    dictionary: Option<PathBuf>,
    /// The folder that included files must lie in [default: the file's own]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
}

impl Options {
    pub fn reader(self) -> Result<Reader, Failure> {
        Ok(Reader { dictionary: self.dictionary.as_deref().map(Dictionary::load).transpose()?, root: self.root })
    }
}

pub struct Reader {
    dictionary: Option<Dictionary>,
    root: Option<PathBuf>,
}

/// A tree without mistakes, with its includes in place.
pub struct Tree {
    pub body: Body,
    pub sources: Sources,
}

impl Reader {
    pub fn manifest(&self) -> Option<&Manifest> {
        self.dictionary.as_ref().map(Dictionary::data)
    }

    /// Reads a tree of any format, and checks it as far as the dictionary allows.
    pub fn tree(&self, path: &Path) -> Result<Tree, Failure> {
        if is_rust(path) {
            return Err(Failure::file(path, "this is Rust; `cargo check` checks its `bt!` blocks"));
        }
        let text = text(path)?;
        let names_only = self.dictionary.as_ref().filter(|dictionary| !dictionary.is_typed);
        // The loader goes first, since it keeps includes in their folder. AkiBTDSL has none.
        if names_only.is_none() || bt_formats::detect(&text) != Format::Aki {
            self.check_types(path, &text)?;
        }
        let (mut sources, mut errors) = (Sources::default(), Errors::default());
        let base = self.root.as_deref().filter(|_| is_stdin(path)).unwrap_or(Path::new(""));
        // behavior3's reader looks for a subtree in several folders, and must find the file that was checked.
        let root = self.root.clone().unwrap_or_else(|| Path::new(".").join(path).with_file_name(""));
        let mut read = |included: &Path| read_inside(&root, &base.join(included));
        let body = read_body(Path::new(&name(path)), &text, self.manifest(), &mut read, &mut sources, &mut errors);
        if let Some(dictionary) = names_only {
            let mut main = body.clone();
            lower::inline_main_tree(&mut main, None);
            aki::check_names(&lower::tree(&main, None, &mut errors), dictionary.data(), &mut errors);
        }
        Failure::if_any(errors, &sources)?;
        Ok(Tree { body, sources })
    }

    fn check_types(&self, path: &Path, text: &str) -> Result<(), bt_script::Error> {
        let typed = self.dictionary.iter().filter(|dictionary| dictionary.is_typed);
        let loader = typed.fold(Loader::new(), |loader, dictionary| loader.manifest(dictionary.manifest.clone()));
        let loader = self.root.iter().fold(loader, Loader::root);
        // A pipe cannot be read a second time.
        if path.is_file() && !is_stdin(path) { loader.check(path) } else { loader.check_text(&name(path), text) }
    }
}
