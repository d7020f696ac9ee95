//! Tree files of any format, read and checked.

use std::path::{Path, PathBuf};

use bt_formats::behavior3::{self, Remark};
use bt_formats::{Format, aki};
use bt_lang::ast::Body;
use bt_lang::manifest::Manifest;
use bt_lang::source::Sources;
use bt_lang::{Errors, lower};
use bt_script::__private::read_body;
use bt_script::Loader;

use crate::dictionary::Dictionary;
use crate::failure::Failure;
use crate::input::Inputs;
use crate::names::{is_rust, is_standard, name};

/// The options of every subcommand that reads trees.
#[derive(clap::Args)]
pub struct Options {
    /// The program's dictionary, an AkiBTDSL TypeDictionary or a behavior3 setting file. Without one, unknown nodes pass
    #[arg(short, long, value_name = "FILE")]
    dictionary: Option<PathBuf>,
    /// The folder that included files must lie in [default: the file's own]
    #[arg(long, value_name = "FOLDER")]
    root: Option<PathBuf>,
}

impl Options {
    pub fn reader(self) -> Result<Reader, Failure> {
        let dictionary = self.dictionary.as_deref().map(Dictionary::load).transpose()?;
        Ok(Reader { dictionary, root: self.root, inputs: Inputs(self.dictionary.into_iter().collect()) })
    }
}

pub struct Reader {
    dictionary: Option<Dictionary>,
    pub root: Option<PathBuf>,
    pub inputs: Inputs,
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
    pub fn tree(&mut self, path: &Path) -> Result<Tree, Failure> {
        self.tree_and_remarks(path).map(|(tree, _)| tree)
    }

    /// As [`tree`](Self::tree), with the warnings that only a behavior3 file can have. They lie in the tree's `sources`.
    pub fn tree_and_remarks(&mut self, path: &Path) -> Result<(Tree, Vec<Remark>), Failure> {
        if is_rust(path) {
            return Err(Failure::file(path, "this is Rust; `cargo check` checks its `bt!` blocks"));
        }
        let text = self.inputs.text(path)?;
        let names_only = self.dictionary.as_ref().filter(|dictionary| !dictionary.is_typed);
        // The loader goes first, since it keeps includes in their folder. AkiBTDSL has none.
        let format = bt_formats::detect(&text);
        if names_only.is_none() || format != Format::Aki {
            let explain = |error| other_kind(&text).map_or(Failure::Mistakes(error), |kind| Failure::file(path, kind));
            self.check_types(path, &text).map_err(explain)?;
        }
        let mut sources = Sources::default();
        let mut errors = Errors::default();
        let base = self.root.as_deref().filter(|_| is_standard(path)).unwrap_or(Path::new(""));
        // behavior3's reader looks for a subtree in several folders, and must find the file that was checked.
        let root = self.root.clone().unwrap_or_else(|| Path::new(".").join(path).with_file_name(""));
        let mut read = |included: &Path| self.inputs.included(&root, &base.join(included));
        let manifest = self.dictionary.as_ref().map(Dictionary::data);
        let (body, remarks) = if format == Format::Behavior3 {
            let file = sources.add(name(path), text);
            behavior3::read_with_remarks(file, manifest, &mut read, &mut sources, &mut errors)
        } else {
            (read_body(Path::new(&name(path)), &text, manifest, &mut read, &mut sources, &mut errors), Vec::new())
        };
        if let Some(dictionary) = names_only {
            let mut main = body.clone();
            lower::inline_main_tree(&mut main, None);
            aki::check_names(&lower::tree(&main, None, &mut errors), dictionary.data(), &mut errors);
        }
        Failure::if_any(errors, &sources)?;
        Ok((Tree { body, sources }, remarks))
    }

    fn check_types(&self, path: &Path, text: &str) -> Result<(), bt_script::Error> {
        let loader = self.dictionary.as_ref().map_or_else(Loader::new, Dictionary::loader);
        let loader = self.root.iter().fold(loader, Loader::root);
        // A pipe cannot be read a second time.
        if path.is_file() && !is_standard(path) {
            loader.check_file(path)
        } else {
            loader.check_text(&name(path), text)
        }
    }
}

/// What `text` is, if it is one of our files but no tree.
fn other_kind(text: &str) -> Option<&'static str> {
    let json: serde_json::Value = text.parse().ok()?;
    if json["format"] == "bt-recording" {
        Some("this is a recording; `bt view` shows it")
    } else {
        json.get("bt_dictionary").map(|_| "this is a dictionary; name it after `--dictionary`, or to `bt dictionary`")
    }
}
